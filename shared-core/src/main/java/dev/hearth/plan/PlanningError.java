package dev.hearth.plan;

import dev.hearth.error.Failure;
import dev.hearth.error.Position;
import dev.hearth.sql.SqlToken;
import dev.hearth.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The failure that {@code EXPLAIN} prints in place of a plan. */
final class PlanningError {
  private static final Pattern START =
      Pattern.compile(
          "(?:Error occurred during query planning:\\s*|(?:== Physical Plan ==\\s*)?[\\w.$]+"
              + "Exception: )(?:\\[([A-Z_][A-Z0-9_.]+)] )?");
  private static final Pattern END =
      Pattern.compile("\\s*SQLSTATE: (\\w{5})|;? line \\d+ pos \\d+|\\s*== SQL|;\\n");
  private static final Pattern PLACE =
      Pattern.compile("line (\\d{1,9})(?: pos (\\d{1,9})|, position (\\d{1,9}))");
  private static final Pattern NAME = Pattern.compile("`([^`]+)`");

  private PlanningError() {}

  /** The failure in what this {@code EXPLAIN} statement printed, if there is one. */
  static Optional<Failure> in(String printed, Statement explain) {
    Matcher start = START.matcher(printed);
    if (!start.lookingAt()) {
      return Optional.empty();
    }
    String rest = printed.substring(start.end());
    Matcher end = END.matcher(rest);
    boolean ends = end.find();
    String message = (ends ? rest.substring(0, end.start()) : rest).strip();
    return Optional.of(
        new Failure(
            start.group(1) == null ? "SPARK_ERROR" : start.group(1),
            message,
            ends ? end.group(1) : null,
            Map.of(),
            place(rest, message, explain),
            null));
  }

  private static @Nullable Position place(String printed, String message, Statement explain) {
    Matcher place = PLACE.matcher(printed);
    if (!place.find()) {
      return null;
    }
    int line = Math.max(1, Integer.parseInt(place.group(1)));
    int column =
        place.group(2) != null
            ? Integer.parseInt(place.group(2)) + 1
            : Math.max(1, Integer.parseInt(place.group(3)));
    Position told = new Position(explain.source(), line, column);
    int lineStart = new Position(explain.source(), line, 1).offset();
    boolean shifted =
        explain.paths().stream()
            .anyMatch(
                path -> lineStart <= path.span().start() && path.span().start() < told.offset());
    if (!shifted) {
      return told;
    }
    // Spark counted in a line whose paths had been made absolute, so look for the name instead.
    Matcher name = NAME.matcher(message);
    String wanted = name.find() ? name.group(1) : "";
    return SqlToken.list(explain.source()).stream()
        .filter(token -> token.start() >= lineStart)
        .filter(token -> token.is(wanted) || token.is("`" + wanted + "`"))
        .findFirst()
        .map(token -> Position.at(explain.source(), token.start()))
        .orElse(null);
  }
}
