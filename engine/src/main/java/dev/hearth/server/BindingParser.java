package dev.hearth.server;

import io.delta.sql.parser.DeltaSqlParser;
import org.apache.spark.sql.catalyst.parser.*;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkSqlParser;

/** Binds parameters, which Delta's parser drops. */
final class BindingParser extends DeltaSqlParser {
  private final SparkSqlParser spark = new SparkSqlParser();

  BindingParser(ParserInterface delegate) {
    super(delegate);
  }

  @Override
  public LogicalPlan parsePlan(String sql) {
    try {
      return delegate().parsePlan(sql);
    } catch (ParseException e) {
      throw BindingParser.<RuntimeException>sneak(e);
    }
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> T sneak(Throwable e) throws T {
    throw (T) e;
  }

  @Override
  public LogicalPlan parsePlanWithParameters(String sql, ParameterContext parameters)
      throws ParseException {
    boolean none =
        parameters instanceof NamedParameterContext n
            ? n.params().isEmpty()
            : parameters instanceof PositionalParameterContext p
                ? p.params().isEmpty()
                : ((HybridParameterContext) parameters).args().isEmpty();
    return none ? delegate().parsePlan(sql) : spark.parsePlanWithParameters(sql, parameters);
  }
}
