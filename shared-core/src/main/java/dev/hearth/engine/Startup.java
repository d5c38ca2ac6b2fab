package dev.hearth.engine;

import static dev.hearth.engine.EngineFolder.ALIVE;
import static dev.hearth.engine.EngineFolder.ALREADY_RUNNING;

import dev.hearth.config.Settings;
import dev.hearth.error.ConnectionException;
import dev.hearth.error.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Waits for an engine to be ready, and launches one whenever none is on its way. */
record Startup(Settings settings, EngineFolder folder, EngineProcess process, StartTurn turn) {
  private static final int LAST_LINES = 4;

  /** The statuses of a JVM that aborted or met a bad address, as a damaged archive makes it. */
  private static final List<Integer> CRASHES = List.of(134, 135, 138, 139);

  /** What the engine published. */
  Map<String, String> await() throws IOException, InterruptedException {
    while (true) {
      Map<String, String> published = process.published();
      if (!published.isEmpty()) {
        return published;
      }
      if (process.holds(ALIVE)) {
        turn.pause();
      } else {
        launch();
      }
    }
  }

  private void launch() throws IOException, InterruptedException {
    Launch launch = new Launch(settings, folder);
    Process shell = launch.start();
    try {
      while (shell.isAlive()) {
        if (!process.published().isEmpty()) {
          return;
        }
        turn.pause();
      }
    } finally {
      shell.destroy();
    }
    int status = shell.exitValue();
    if (CRASHES.contains(status) && Files.deleteIfExists(launch.archive())) {
      return;
    }
    if (status != ALREADY_RUNNING) {
      throw new ConnectionException(
          Failure.of("ENGINE_START_FAILED", "The engine could not start: " + cause(status))
              .withAdvice("Its log is " + folder.log()));
    }
  }

  private String cause(int status) throws IOException {
    Optional<String> stated = process.startFailure();
    if (stated.isPresent()) {
      return stated.get();
    }
    List<String> lines = process.log();
    return "it exited with status %d. %s"
        .formatted(
            status,
            String.join(" ", lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size())));
  }
}
