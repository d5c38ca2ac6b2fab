package dev.hearth.error;

/** The work was cancelled or timed out, and its job was stopped. */
public final class CancelledException extends HearthException {
  private static final long serialVersionUID = 1;

  public CancelledException(Failure failure) {
    super(failure, null);
  }
}
