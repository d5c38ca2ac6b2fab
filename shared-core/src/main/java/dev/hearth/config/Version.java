package dev.hearth.config;

import java.util.Objects;

/** Hearth's own version. */
public final class Version {
  /** From the jar's manifest; classes outside a jar have none. */
  public static final String TEXT =
      Objects.toString(Version.class.getPackage().getImplementationVersion(), "unpackaged");

  private Version() {}
}
