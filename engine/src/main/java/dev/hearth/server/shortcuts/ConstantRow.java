package dev.hearth.server.shortcuts;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.CommandResult;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Answers without a job where the rows are known already: a query that the optimizer has folded to
 * constants, and a command such as {@code EXPLAIN}, which has no figures to report.
 */
final class ConstantRow extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    List<SparkPlan> plans = List.of();
    if (plan instanceof ReturnAnswer answer && Shortcut.CONSTANT_ROW.isOn()) {
      if (answer.child() instanceof Project project && project.child() instanceof OneRowRelation) {
        plans = scan(project);
      } else if (answer.child() instanceof CommandResult result
          && result.commandPhysicalPlan().children().isEmpty()
          && result.commandPhysicalPlan().metrics().isEmpty()) {
        plans = scan(result, result.rows());
      }
    }
    return asScala(plans).toSeq();
  }

  private static List<SparkPlan> scan(Project project) {
    List<@Nullable Object> values = new ArrayList<>();
    for (NamedExpression column : asJava(project.projectList())) {
      if (!(column instanceof Alias alias && alias.child() instanceof Literal literal)) {
        return List.of();
      }
      values.add(literal.value());
    }
    List<InternalRow> rows = List.of(new GenericInternalRow(values.toArray()));
    return scan(project, asScala(rows).toSeq());
  }

  private static List<SparkPlan> scan(LogicalPlan plan, Seq<InternalRow> rows) {
    Shortcut.CONSTANT_ROW.count();
    return List.of(new LocalTableScanExec(plan.output(), rows, Option.empty()));
  }
}
