package dev.hearth.plan;

/**
 * Something in a plan that is often slow or wrong.
 *
 * @param message what was found, and where
 * @param advice what to try
 */
public record Finding(Kind kind, String message, String advice) {
  /** What can be found, from the likeliest to mean a wrong result. */
  public enum Kind {
    /** Found only by {@link ExplainMode#ANALYZE}. */
    JOIN_MULTIPLIES_ROWS,
    /** Every row of one side is paired with every row of the other. */
    CARTESIAN_JOIN,
    /** Every pair of rows is tested against a condition. */
    NESTED_LOOP_JOIN,
    NO_PARTITION_FILTER,
    UNPARTITIONED_WINDOW
  }

  @Override
  public String toString() {
    return "[" + kind + "] " + message + " " + advice;
  }
}
