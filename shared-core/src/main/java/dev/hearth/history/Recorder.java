package dev.hearth.history;

import dev.hearth.config.Settings;
import dev.hearth.error.HearthException;
import dev.hearth.error.Secrets;
import dev.hearth.query.Runner;
import dev.hearth.query.Step;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Writes one client's statements into the history. Failing to do so never fails a statement. */
public final class Recorder implements Step {
  private static final int MAX_SQL = 1000;
  private static final Ending UNRECORDED = (rows, failure) -> {};

  private final String client;
  private volatile @Nullable Journal journal;

  public Recorder(String client) {
    this.client = client;
  }

  @Override
  public Ending started(String what, String tag, Runner runner) {
    try {
      Settings settings = runner.session().settings();
      Journal known = journal;
      Journal used = known == null ? new Journal(settings.stateFolder()) : known;
      journal = used;
      long begun = System.nanoTime();
      used.start(
          new Event.Start(
              tag,
              ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()),
              settings.sessionName(),
              client,
              Secrets.excerpt(what, MAX_SQL)));
      // Only the error's class is kept: its message may quote a secret without its name.
      return (rows, failure) ->
          end(
              used,
              new Event.End(
                  tag,
                  TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - begun),
                  rows,
                  failure == null ? "" : failure.errorClass()));
    } catch (IOException | HearthException e) {
      // The next statement looks for the folder again, and makes it if it was deleted.
      journal = null;
      return UNRECORDED;
    }
  }

  private void end(Journal used, Event.End end) {
    try {
      used.end(end);
    } catch (IOException e) {
      journal = null;
    }
  }
}
