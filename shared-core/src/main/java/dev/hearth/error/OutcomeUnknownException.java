package dev.hearth.error;

/**
 * The connection was lost during a write, which may or may not have been committed. It is never
 * retried: look at the target before running it again.
 */
public final class OutcomeUnknownException extends HearthException {
  private static final long serialVersionUID = 1;

  public OutcomeUnknownException(Failure failure) {
    super(failure, null);
  }
}
