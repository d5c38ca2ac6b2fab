package dev.hearth.plan;

/** What an explanation shows. Only {@link #ANALYZE} runs the statement. */
public enum ExplainMode {
  /** An outline of the physical plan, then each operator's details. */
  FORMATTED,
  /** The physical plan, one line an operator. */
  SIMPLE,
  /** The parsed, analyzed, optimized and physical plans. */
  EXTENDED,
  /** The Java code that Spark generates. */
  CODEGEN,
  /** The optimized plan with Spark's estimates of size, and the physical plan. */
  COST,
  /** Runs a query, and gives rows and time for each operator. */
  ANALYZE
}
