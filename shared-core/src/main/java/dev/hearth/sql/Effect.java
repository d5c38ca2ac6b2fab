package dev.hearth.sql;

/** What running a statement can change, from least to most. */
public enum Effect {
  /** Changes nothing. */
  READ,
  /** Changes only what ends with the session: temp views, variables, the current database. */
  SESSION,
  /** Changes tables, files, or state that the whole engine shares. */
  WRITE,
  /** Runs code, reaches out, or changes a setting that is not harmless. */
  ADMIN,
  /** The statement did not parse. */
  UNKNOWN;

  /** Whether tables, files and guarded settings are sure to stay as they are. */
  public boolean isHarmless() {
    return this == READ || this == SESSION;
  }

  Effect atLeast(Effect other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
