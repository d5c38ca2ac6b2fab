package dev.hearth.server.shortcuts;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;
import static scala.jdk.javaapi.OptionConverters.toJava;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Runs the smaller side of a join before the larger one starts. Spark shuffles both at once, and
 * only then finds that the smaller could have been broadcast, and the larger left where it was. One
 * machine has no idle workers that would gain from starting both.
 */
public final class SmallSideFirst {
  /** Spark's method that turns a plan's exchanges into stages, and says whether all are done. */
  static final String STAGING = "createNonResultQueryStages";

  /** A shuffle of less is not worth a wait for the keys that might filter it. */
  private static final double LARGE_BYTES = 16 << 20;

  private SmallSideFirst() {}

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    patches.prepend(
        AdaptiveSparkPlanExec.class,
        STAGING,
        1,
        """
        { int side = SmallSideFirst.side($0, $1);
          if (side >= 0) {
            org.apache.spark.sql.execution.SparkPlan first = SmallSideFirst.measured($1, side);
            org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec$CreateStageResult made =
                createNonResultQueryStages(first);
            scala.collection.immutable.Seq added = SmallSideFirst.added(first, made.newPlan());
            if (!made.allChildStagesMaterialized() || added.nonEmpty()) {
              return made.copy(SmallSideFirst.with($1, side, made.newPlan()), false, added);
            }
        } }""");
  }

  /** The index of the child for which the other has to wait, or -1. */
  public static int side(AdaptiveSparkPlanExec query, SparkPlan join) {
    List<SparkPlan> sides = asJava(join.children());
    if (sides.size() != 2
        || !join.logicalLink().exists(link -> link instanceof Join)
        || !Shortcut.SMALL_SIDE_FIRST.isOn()
        || !isFor(query)) {
      return -1;
    }
    int first = bytes(sides.get(0)) <= bytes(sides.get(1)) ? 0 : 1;
    boolean canWait = sides.get(1 - first).exists(node -> node instanceof Exchange);
    if (sides.stream().anyMatch(SmallSideFirst::isBroadcast)) {
      first = isBroadcast(sides.get(0)) ? 0 : 1;
      canWait =
          Shortcut.KEY_FILTERS.isOn()
              && KeyFilters.canFilter((BaseJoinExec) join, 1 - first)
              && sides.get(1 - first).exists(SmallSideFirst::isLargeShuffle);
    }
    if (!canWait || !measured(join, first).exists(SmallSideFirst::isToRun)) {
      return -1;
    }
    Shortcut.SMALL_SIDE_FIRST.count();
    return first;
  }

  /** Drawn numbers depend on how the rows are spread, which another kind of join changes. */
  static boolean isFor(AdaptiveSparkPlanExec query) {
    return query.conf().autoBroadcastJoinThreshold() >= 0
        && !query.inputPlan().exists(node -> node.expressions().exists(SmallSideFirst::isDrawn));
  }

  /** Not the conditions with which {@code explain} wraps a query, as no id is below 0. */
  private static boolean isDrawn(Expression expression) {
    return !expression.deterministic()
        && !((expression instanceof LessThan || expression instanceof GreaterThanOrEqual)
            && expression.children().head() instanceof MonotonicallyIncreasingID
            && expression.children().last() instanceof Literal zero
            && Long.valueOf(0).equals(zero.value()));
  }

  private static boolean isLargeShuffle(SparkPlan node) {
    return node instanceof ShuffleExchangeExec shuffle
        && !(shuffle.outputPartitioning() instanceof SinglePartition$)
        && bytes(shuffle) > LARGE_BYTES;
  }

  /** Spark learns sizes only from shuffles, so a side that filters its groups is given one. */
  public static SparkPlan measured(SparkPlan join, int side) {
    SparkPlan plan = join.children().apply(side);
    return filtersGroups(plan) && plan.outputPartitioning() instanceof HashPartitioning same
        ? with(
            plan,
            0,
            new ShuffleExchangeExec(
                same, plan.children().head(), ENSURE_REQUIREMENTS$.MODULE$, Option.empty()))
        : plan;
  }

  /** With those that are done already, since Spark plans anew only after it has waited for one. */
  public static Seq<SparkPlan> added(SparkPlan before, SparkPlan after) {
    List<SparkPlan> added = new ArrayList<>();
    for (SparkPlan leaf : asJava(after.collectLeaves())) {
      if (leaf instanceof QueryStageExec stage
          && !before.exists(old -> old instanceof QueryStageExec it && it.id() == stage.id())) {
        added.add(stage);
      }
    }
    return asScala(added).toSeq();
  }

  public static SparkPlan with(SparkPlan parent, int index, SparkPlan child) {
    List<SparkPlan> children = new ArrayList<>(asJava(parent.children()));
    children.set(index, child);
    return parent.withNewChildren(asScala(children).toSeq());
  }

  private static boolean isBroadcast(SparkPlan side) {
    return side instanceof BroadcastExchangeLike || side instanceof BroadcastQueryStageExec;
  }

  private static boolean isToRun(SparkPlan node) {
    return node instanceof Exchange
        || (node instanceof QueryStageExec stage && !stage.isMaterialized());
  }

  /** As in {@code IN (… HAVING …)}. Only below a sort, which restores any order that is needed. */
  private static boolean filtersGroups(SparkPlan side) {
    if (!(side instanceof SortExec sort)) {
      return false;
    }
    SparkPlan top = sort.child() instanceof ProjectExec project ? project.child() : sort.child();
    return top instanceof FilterExec filter
        && filter.child() instanceof HashAggregateExec
        && filter.isLikelySelective(filter.condition());
  }

  /** A guess: its largest table, or finished shuffle. */
  private static double bytes(SparkPlan side) {
    return filtersGroups(side)
        ? 0
        : asJava(side.collectLeaves()).stream()
            .flatMap(SmallSideFirst::sizes)
            .mapToDouble(size -> size.sizeInBytes().toDouble())
            .max()
            .orElse(0);
  }

  private static Stream<Statistics> sizes(SparkPlan leaf) {
    if (leaf instanceof QueryStageExec stage) {
      return isBroadcast(stage) ? Stream.empty() : toJava(stage.computeStats()).stream();
    }
    return toJava(leaf.logicalLink()).stream()
        .flatMap(link -> asJava(link.collectLeaves()).stream())
        .map(LogicalPlan::stats);
  }
}
