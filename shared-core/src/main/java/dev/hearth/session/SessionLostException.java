package dev.hearth.session;

/** The server no longer has the session. It refused the request, so nothing was run. */
final class SessionLostException extends RuntimeException {
  private static final long serialVersionUID = 1;

  SessionLostException() {
    super(null, null, false, false);
  }
}
