package dev.hearth.error;

/** The statement is not valid SQL, or Spark could not run it. */
public final class StatementException extends HearthException {
  private static final long serialVersionUID = 1;

  public StatementException(Failure failure) {
    super(failure, null);
  }
}
