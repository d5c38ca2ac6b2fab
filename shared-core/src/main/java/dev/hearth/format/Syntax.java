package dev.hearth.format;

import dev.hearth.error.Failure;
import dev.hearth.error.InputException;
import dev.hearth.error.Position;

/** What a format is called and how it looks, so that each refusal has a cause and an example. */
record Syntax(String noun, String example) {
  private static final int EXCERPT = 60;

  InputException refuse(String cause) {
    return new InputException(failure(cause));
  }

  InputException refuse(String cause, Position place) {
    return new InputException(failure(cause).at(place));
  }

  /** Reads a whole number, 0 or more, that fits an {@code int}. */
  int count(String what, String digits) {
    if (!digits.isEmpty() && digits.chars().allMatch(c -> c >= '0' && c <= '9')) {
      try {
        return Integer.parseInt(digits);
      } catch (NumberFormatException e) {
        throw refuse(what + " is too large");
      }
    }
    throw refuse(what + " must be a whole number");
  }

  /** A piece of the input, short enough for a message. Never pass what may hold a secret. */
  static String show(String piece) {
    return piece.codePointCount(0, piece.length()) <= EXCERPT
        ? '"' + piece + '"'
        : '"' + piece.substring(0, piece.offsetByCodePoints(0, EXCERPT)) + "...\"";
  }

  private Failure failure(String cause) {
    return Failure.of("INVALID_INPUT", "Invalid " + noun + ": " + cause + ".")
        .withAdvice("Example: " + example);
  }
}
