package dev.hearth.error;

/** The caller's access level does not allow this. Nothing was run. */
public final class AccessDeniedException extends HearthException {
  private static final long serialVersionUID = 1;

  public AccessDeniedException(Failure failure) {
    super(failure, null);
  }
}
