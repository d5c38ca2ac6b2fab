package dev.hearth.files;

/** What a write does when its target exists. */
public enum WriteMode {
  /** Fails, and changes nothing. */
  ERRORIFEXISTS,
  APPEND,
  /** Replaces the data, which stays whole unless the write succeeds. */
  OVERWRITE,
  /** Succeeds, and changes nothing. */
  IGNORE
}
