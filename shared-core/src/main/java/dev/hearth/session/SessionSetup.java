package dev.hearth.session;

import dev.hearth.config.Settings;

/** Something that a session is given before anyone uses it, such as settings or functions. */
public interface SessionSetup {
  /**
   * Text that changes when {@link #apply} would do something else, and is empty when it would do
   * nothing. Every client asks for it as it connects, so it must be cheap.
   */
  String fingerprint(Settings settings);

  /** Prepares a new session, or a running one after some set-up's fingerprint changed. */
  void apply(Settings settings, Session session);
}
