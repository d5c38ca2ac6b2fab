package dev.hearth.error;

/** The engine could not be started, or the server could not be reached. */
public final class ConnectionException extends HearthException {
  private static final long serialVersionUID = 1;

  public ConnectionException(Failure failure) {
    super(failure, null);
  }

  public ConnectionException(String message) {
    this(Failure.of("CONNECTION_FAILED", message));
  }

  public ConnectionException(String message, Throwable cause) {
    super(Failure.of("CONNECTION_FAILED", message), cause);
  }
}
