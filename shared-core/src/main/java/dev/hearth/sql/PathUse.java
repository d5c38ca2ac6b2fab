package dev.hearth.sql;

/** What is done to the files at a path. */
public enum PathUse {
  READ,
  WRITE
}
