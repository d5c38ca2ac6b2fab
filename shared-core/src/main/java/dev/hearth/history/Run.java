package dev.hearth.history;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement.
 *
 * @param client who ran it: {@code agent}, {@code notebook}, {@code shell} or {@code java}
 * @param sql its start, with secrets masked. Bound values are never kept.
 * @param error the error class, if it did not end well
 * @param rows how many rows the server sent; null until it has ended
 * @param time how long it took, or has run so far; null if its client died
 * @param tag what {@code Hearth.interrupt} takes to stop it
 */
public record Run(
    String client,
    String sql,
    Instant started,
    Outcome outcome,
    @Nullable String error,
    @Nullable Long rows,
    @Nullable Duration time,
    String tag) {
  public enum Outcome {
    RUNNING,
    OK,
    FAILED,
    /** It needed more access than its client had, and never ran. */
    REFUSED,
    /** Cancelled, timed out, or closed before its last row. */
    CANCELLED,
    /** Its client died or lost the connection, so a write may or may not have happened. */
    UNKNOWN;

    static Outcome of(String errorClass) {
      return switch (errorClass) {
        case "" -> OK;
        case "ACCESS_DENIED" -> REFUSED;
        case "CANCELLED", "TIMED_OUT" -> CANCELLED;
        case "OUTCOME_UNKNOWN" -> UNKNOWN;
        default -> FAILED;
      };
    }
  }
}
