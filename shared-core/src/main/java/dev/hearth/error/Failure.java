package dev.hearth.error;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why an operation failed.
 *
 * @param errorClass Spark's error class, such as {@code TABLE_OR_VIEW_NOT_FOUND}, or one of
 *     Hearth's in the same style
 * @param parameters the values that Spark put into its message, by name
 * @param position where in the caller's own text the fault lies
 * @param advice what to try
 */
public record Failure(
    String errorClass,
    String message,
    @Nullable String sqlState,
    Map<String, String> parameters,
    @Nullable Position position,
    @Nullable String advice) {
  private static final int MAX_LENGTH = 940;
  private static final int MAX_ADVICE = 320;

  public Failure {
    parameters = Map.copyOf(parameters);
  }

  public static Failure of(String errorClass, String message) {
    return new Failure(errorClass, message, null, Map.of(), null, null);
  }

  /** An exception's own failure; one that Hearth did not mean is an {@code INTERNAL_ERROR}. */
  public static Failure of(Throwable error) {
    return error instanceof HearthException known
        ? known.failure()
        : of("INTERNAL_ERROR", error.toString());
  }

  public Failure at(@Nullable Position place) {
    return new Failure(errorClass, message, sqlState, parameters, place, advice);
  }

  public Failure withAdvice(String whatToTry) {
    return new Failure(errorClass, message, sqlState, parameters, position, whatToTry);
  }

  public Failure withMessage(String text) {
    return new Failure(errorClass, text, sqlState, parameters, position, advice);
  }

  /**
   * The class, the message, the line with a caret and the advice, in under 1,000 characters and
   * with secrets masked.
   */
  public String render() {
    StringBuilder tail = new StringBuilder();
    if (position != null) {
      Position masked =
          new Position(Secrets.blot(position.source()), position.line(), position.column());
      tail.append('\n').append(position).append(":\n").append(masked.caret());
    }
    if (advice != null) {
      tail.append('\n').append(shorten(Secrets.mask(advice), MAX_ADVICE));
    }
    String head = "[" + errorClass + "] " + Secrets.mask(message);
    return shorten(head, MAX_LENGTH - tail.length()) + tail;
  }

  private static String shorten(String text, int most) {
    if (text.length() <= most) {
      return text;
    }
    int end = Math.max(1, most - 3);
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
  }
}
