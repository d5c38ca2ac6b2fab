package dev.hearth.server.shortcuts;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastDistribution;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.types.IntegralType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Once one side of a join has turned out to keep few rows, drops the rows of the other side that
 * have none of their keys, before these are grouped, shuffled or broadcast. The filter is a semi
 * join. {@link SmallSideFirst} has the other side wait for it.
 */
public final class KeyFilters {
  /** On a filter: the stage whose keys it has. */
  private static final TreeNodeTag<Integer> SOURCE = new TreeNodeTag<>("hearth.keyFilter");

  /** A stage is selective if it kept no more than one in so many of the rows that it read. */
  private static final int SELECTIVE = 4;

  private static final long MOST_BYTES = 32 << 20;

  private final ExchangeQueryStageExec source;
  private final Seq<Expression> sourceKeys;
  private final Seq<Expression> keys;

  private KeyFilters(
      ExchangeQueryStageExec source, Seq<Expression> sourceKeys, Seq<Expression> keys) {
    this.source = source;
    this.sourceKeys = sourceKeys;
    this.keys = keys;
  }

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    patches.prepend(
        AdaptiveSparkPlanExec.class, SmallSideFirst.STAGING, 1, "$1 = KeyFilters.added($0, $1);");
  }

  /** The node, with filters below it if it is a join that has the keys for them by now. */
  public static SparkPlan added(AdaptiveSparkPlanExec query, SparkPlan node) {
    if (!(node instanceof BaseJoinExec join) || node.getTagValue(SOURCE).isDefined()) {
      return node;
    }
    List<Seq<Expression>> keys = List.of(join.leftKeys(), join.rightKeys());
    for (int side = 0; side < 2; side++) {
      if (canFilter(join, side) && isFor(query)) {
        Seq<Expression> others = keys.get(1 - side);
        Optional<ExchangeQueryStageExec> source = source(node.children().apply(1 - side), others);
        if (source.isPresent()) {
          KeyFilters filters = new KeyFilters(source.get(), others, keys.get(side));
          return SmallSideFirst.with(node, side, filters.in(node.children().apply(side), false));
        }
      }
    }
    return node;
  }

  /** Whether this side has rows to exchange, and the join would drop those without a partner. */
  static boolean canFilter(BaseJoinExec join, int side) {
    JoinType type = join.joinType();
    return Shortcut.KEY_FILTERS.isOn()
        && (type instanceof InnerLike || type instanceof LeftSemi$ || keeps(type, 1 - side))
        // For NOT IN, a NULL counts, and so does whether there is any row.
        && !(join instanceof BroadcastHashJoinExec hashed && hashed.isNullAwareAntiJoin())
        && join.leftKeys().nonEmpty()
        && join.leftKeys().forall(KeyFilters::isColumn)
        && join.rightKeys().forall(KeyFilters::isColumn)
        && ((SparkPlan) join).children().apply(side).exists(node -> node instanceof Exchange);
  }

  /** Spark puts a stage wherever its part of the query recurs, and there the filter is wrong. */
  private static boolean isFor(AdaptiveSparkPlanExec query) {
    Set<ExprId> read = new HashSet<>();
    return SmallSideFirst.isFor(query)
        && query
            .inputPlan()
            .collectLeaves()
            .forall(
                leaf ->
                    leaf.output().nonEmpty()
                        && leaf.output().forall(column -> read.add(column.exprId())));
  }

  /** Such a key cannot fail on any row, and equal values have equal bytes. */
  private static boolean isColumn(Expression key) {
    return key instanceof Cast cast
        ? cast.child() instanceof Attribute column
            && cast.dataType() instanceof IntegralType
            && Cast.canUpCast(column.dataType(), cast.dataType())
        : key instanceof Attribute && UnsafeRowUtils.isBinaryStable(key.dataType());
  }

  /** Whether each row of this side gives its own rows, whatever the side's others are. */
  private static boolean keeps(JoinType type, int side) {
    boolean left =
        type instanceof LeftOuter$
            || type instanceof LeftSemi$
            || type instanceof LeftAnti$
            || type instanceof ExistenceJoin;
    return type instanceof InnerLike || (side == 0 ? left : type instanceof RightOuter$);
  }

  /** The child whose rows with one key make this node's rows with that key, or -1. */
  private static int origin(SparkPlan node, Seq<Expression> keys) {
    AttributeSet columns = AttributeSet$.MODULE$.apply(keys);
    for (int side = 0; side < node.children().size(); side++) {
      boolean passes =
          node instanceof ProjectExec
              || node instanceof FilterExec
              || node instanceof SortExec
              || node instanceof Exchange
              || (node instanceof BaseJoinExec join && keeps(join.joinType(), side))
              || (node instanceof BaseAggregateExec groups
                  && columns.forall(
                      column ->
                          groups
                              .groupingExpressions()
                              .exists(by -> ((Expression) by).semanticEquals(column))));
      if (passes && columns.subsetOf(node.children().apply(side).outputSet())) {
        return side;
      }
    }
    return -1;
  }

  /** A finished, selective stage that has all of this join side's keys. */
  private static Optional<ExchangeQueryStageExec> source(SparkPlan side, Seq<Expression> keys) {
    SparkPlan node = side;
    while (!(node instanceof Exchange) && origin(node, keys) >= 0) {
      node = node.children().apply(origin(node, keys));
    }
    // Another join's broadcast is a table of that join's keys.
    return node instanceof ExchangeQueryStageExec stage
            && stage.isMaterialized()
            && (!(stage instanceof BroadcastQueryStageExec) || side.children().isEmpty())
            && rows(stage) * SELECTIVE <= rowsRead(stage)
            && stage.getRuntimeStatistics().sizeInBytes().toDouble() <= MOST_BYTES
        ? Optional.of(stage)
        : Optional.empty();
  }

  private static double rows(QueryStageExec stage) {
    return stage.getRuntimeStatistics().rowCount().get().toDouble();
  }

  /** Those of its largest scan. */
  private static long rowsRead(SparkPlan node) {
    if (node instanceof QueryStageExec stage) {
      return rowsRead(stage.plan());
    } else if (node instanceof ReusedExchangeExec reused) {
      return rowsRead(reused.child());
    } else if (node.children().isEmpty()) {
      return node.metrics().get("numOutputRows").fold(() -> 0L, count -> count.value());
    }
    return asJava(node.children()).stream().mapToLong(KeyFilters::rowsRead).max().orElseThrow();
  }

  /** Filters as far down as the keys go, if an exchange is above that place. */
  private SparkPlan in(SparkPlan node, boolean isExchanged) {
    if (node.getTagValue(SOURCE).contains(source.id())) {
      return node;
    }
    int side = origin(node, keys);
    // A scan's own conditions come first.
    if (side < 0 || (node instanceof FilterExec scan && scan.child().children().isEmpty())) {
      return isExchanged && !(node instanceof QueryStageExec) ? filter(node) : node;
    }
    SparkPlan child = in(node.children().apply(side), isExchanged || node instanceof Exchange);
    return SmallSideFirst.with(node, side, child);
  }

  private SparkPlan filter(SparkPlan rows) {
    Shortcut.KEY_FILTERS.count();
    // As a reused exchange, the broadcast is no stage of its own to Spark.
    SparkPlan filter = semiJoin(rows, reused(broadcast(rows)));
    filter.setTagValue(SOURCE, source.id());
    return filter;
  }

  private Exchange broadcast(SparkPlan rows) {
    if (source instanceof BroadcastQueryStageExec stage) {
      return (Exchange) stage.broadcast();
    }
    List<NamedExpression> columns =
        List.copyOf(asJava(AttributeSet$.MODULE$.apply(sourceKeys).toSeq()));
    SparkPlan narrow = new ProjectExec(asScala(columns).toSeq(), source);
    BroadcastDistribution table =
        (BroadcastDistribution) semiJoin(rows, narrow).requiredChildDistribution().last();
    return new BroadcastExchangeExec(table.mode(), narrow);
  }

  private SparkPlan reused(Exchange table) {
    boolean isOwn = source instanceof BroadcastQueryStageExec;
    return new ReusedExchangeExec(isOwn ? source.output() : table.output(), table);
  }

  private SparkPlan semiJoin(SparkPlan rows, SparkPlan table) {
    return new BroadcastHashJoinExec(
        keys,
        sourceKeys,
        LeftSemi$.MODULE$,
        BuildRight$.MODULE$,
        Option.empty(),
        rows,
        table,
        /* isNullAwareAntiJoin= */ false,
        /* isSkewJoin= */ false);
  }
}
