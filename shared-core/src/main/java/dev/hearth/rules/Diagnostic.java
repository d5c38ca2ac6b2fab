package dev.hearth.rules;

/** Something wrong or doubtful in a pack. Lines and columns count from 1, in code points. */
public record Diagnostic(Severity severity, int line, int column, String message) {
  /** A pack with an error does not run; one with a warning does. */
  public enum Severity {
    ERROR,
    WARNING
  }

  public boolean blocks() {
    return severity == Severity.ERROR;
  }
}
