package dev.hearth.history;

import dev.hearth.config.Settings;
import dev.hearth.error.InputException;
import dev.hearth.query.Runner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * What the session's clients ran, in any process. It is read from files under {@code HEARTH_HOME},
 * so it needs no server, and outlives a restart or a reset.
 */
public final class History {
  private final Runner runner;

  public History(Runner runner) {
    this.runner = runner;
  }

  /** The latest runs, newest first, with those that have not ended. */
  public List<Run> recent(int most) {
    if (most < 0) {
      throw new InputException("A limit cannot be negative.");
    }
    List<Run> runs = new ArrayList<>(all());
    Collections.reverse(runs);
    return List.copyOf(runs.subList(0, Math.min(most, runs.size())));
  }

  /** What is running now, oldest first. A result that is still being read counts. */
  public List<Run> running() {
    return all().stream().filter(run -> run.outcome() == Run.Outcome.RUNNING).toList();
  }

  private List<Run> all() {
    Settings settings = runner.session().settings();
    Path folder = settings.stateFolder();
    try {
      return new Journal(folder).runs(settings.sessionName());
    } catch (IOException e) {
      throw new InputException(
          "Cannot read the history (%s). It is safe to delete the history files in %s."
              .formatted(e, folder),
          e);
    }
  }
}
