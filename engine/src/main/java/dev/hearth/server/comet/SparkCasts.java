package dev.hearth.server.comet;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.AbstractDataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import scala.Option;

/**
 * Leaves to Spark the cast of a long decimal to a type narrower than {@code BIGINT}. Spark rounds
 * to a double on the way, and Comet does not. No setting turns off one kind of cast, so it is put
 * inside a call that Comet cannot make.
 */
public final class SparkCasts extends Rule<LogicalPlan> {
  private static final int DIGITS_OF_DOUBLE = 15;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.mapChildren(this::apply).mapExpressions(SparkCasts::kept);
  }

  private static Expression kept(Expression part) {
    Expression whole = part.mapChildren(SparkCasts::kept);
    if (!(whole instanceof Cast cast
        && cast.child().dataType() instanceof DecimalType from
        && from.precision() > DIGITS_OF_DOUBLE
        && cast.dataType() instanceof IntegralType
        && !(cast.dataType() instanceof LongType))) {
      return whole;
    }
    return new StaticInvoke(
        SparkCasts.class,
        cast.dataType(),
        "same",
        asScala(List.of(whole)).toSeq(),
        asScala(List.<AbstractDataType>of()).toSeq(),
        /* propagateNull= */ true,
        /* returnNullable= */ false,
        /* isDeterministic= */ true,
        Option.empty());
  }

  public static int same(int value) {
    return value;
  }

  public static short same(short value) {
    return value;
  }

  public static byte same(byte value) {
    return value;
  }
}
