package dev.hearth.error;

/** An argument, a file or a setting is wrong, or past a limit. */
public final class InputException extends HearthException {
  private static final long serialVersionUID = 1;

  public InputException(Failure failure) {
    super(failure, null);
  }

  public InputException(String message) {
    this(Failure.of("INVALID_INPUT", message));
  }

  public InputException(String message, Throwable cause) {
    super(Failure.of("INVALID_INPUT", message), cause);
  }
}
