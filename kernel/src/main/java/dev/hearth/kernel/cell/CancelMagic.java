package dev.hearth.kernel.cell;

import dev.hearth.error.InputException;
import dev.hearth.history.Run;
import dev.hearth.kernel.display.Display;
import dev.hearth.kernel.display.Replies;
import dev.hearth.operation.Argument;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code %cancel}: stops what other clients of the session are running. */
final class CancelMagic {
  record Arguments(
      @Argument(
              value = "A client such as agent, a tag, or all. Needed if several run",
              positional = true)
          @Nullable String which) {}

  record Listed(String client, String sql, String tag) {}

  static final Magic MAGIC =
      Magic.of(
          "cancel",
          "Stop a statement that the agent or another client is running.",
          Arguments.class,
          CancelMagic::run);

  private CancelMagic() {}

  private static void run(Cell cell, Arguments arguments) {
    String which = arguments.which();
    List<Run> running = cell.hearth().history().running();
    List<Run> chosen =
        running.stream()
            .filter(
                run ->
                    which == null
                        ? running.size() == 1
                        : List.of("all", run.client(), run.tag()).contains(which))
            .toList();
    if (running.isEmpty()) {
      cell.show(Display.remark("Nothing is running."));
    } else if (chosen.isEmpty()) {
      cell.show(list("running", running));
      throw new InputException("Say which to stop: give its client, its tag, or all.");
    } else {
      List<Run> stopped =
          chosen.stream().filter(run -> cell.hearth().interrupt(run.tag()) > 0).toList();
      cell.show(
          stopped.isEmpty()
              ? Display.remark("Spark had nothing left to stop.")
              : list("stopped", stopped));
    }
  }

  private static Display list(String title, List<Run> runs) {
    List<Listed> listed =
        runs.stream().map(run -> new Listed(run.client(), run.sql(), run.tag())).toList();
    return Replies.fields(Map.of(title, listed)).display();
  }
}
