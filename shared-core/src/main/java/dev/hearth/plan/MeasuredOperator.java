package dev.hearth.plan;

import dev.hearth.engine.Measured.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An operator of a plan that ran, with what it measured. */
final class MeasuredOperator {
  /** Nodes that only tie a plan together. */
  static final Pattern GLUE =
      Pattern.compile(
          "AdaptiveSparkPlan|\\w+QueryStage|WholeStageCodegen.*|InputAdapter|\\w*ColumnarToRow"
              + "|\\w*RowToColumnar|AQEShuffleRead");

  private static final Set<String> KEEP_EVERY_ROW =
      Set.of("Project", "Sort", "Window", "Coalesce", "Union");

  /** Timers that include the work of the operators below. */
  private static final Set<String> INCLUSIVE = Set.of("pipelineTime", "collectTime");

  private final Step operator;
  private final List<MeasuredOperator> children = new ArrayList<>();
  private final List<MeasuredOperator> subqueries = new ArrayList<>();
  private final Set<Long> glue = new HashSet<>();
  private @Nullable PlannedOperator described;
  private @Nullable Long pipelineMillis;
  private @Nullable Long rows;
  private boolean estimated;

  private MeasuredOperator(Step operator) {
    this.operator = operator;
  }

  /** The tree of operators that the server listed, parents first, without the glue. */
  static MeasuredOperator tree(List<Step> operators) {
    MeasuredOperator root = new MeasuredOperator(operators.get(0));
    Deque<MeasuredOperator> path = new ArrayDeque<>(List.of(root));
    for (Step operator : operators.subList(1, operators.size())) {
      while (path.size() > 1 && !path.element().isParentOf(operator)) {
        path.pop();
      }
      MeasuredOperator node = new MeasuredOperator(operator);
      (node.isSubquery() ? path.element().subqueries : path.element().children).add(node);
      path.push(node);
    }
    return root.withoutGlue();
  }

  /** Query stages are numbered apart from operators, so an id alone may mean either. */
  private boolean isParentOf(Step child) {
    return operator.id() == child.parent()
        && (children.isEmpty() || !name().endsWith("QueryStage"));
  }

  private MeasuredOperator withoutGlue() {
    children.replaceAll(MeasuredOperator::withoutGlue);
    subqueries.replaceAll(MeasuredOperator::withoutGlue);
    if (GLUE.matcher(name()).matches() && children.size() == 1) {
      MeasuredOperator child = children.get(0);
      child.glue.add(id());
      if (operator.nanos().containsKey("pipelineTime")) {
        child.pipelineMillis = operator.nanos().get("pipelineTime") / 1_000_000;
      }
      return child;
    }
    count();
    return this;
  }

  private void count() {
    if (isShuffle()) {
      long written = metric("shuffleRecordsWritten");
      rows = written;
      Long offered = children.isEmpty() ? null : children.get(0).rows();
      if (offered != null && written > 0 && offered > written) {
        // For a total order, Spark runs the stage below once more to sample it.
        children.get(0).scale((double) written / offered, offered % written != 0);
      }
    } else {
      rows = operator.counts().getOrDefault("numOutputRows", operator.counts().get("output_rows"));
    }
  }

  private void scale(double factor, boolean uneven) {
    if (!isExchange()) {
      rows = rows == null ? null : Math.round(rows * factor);
      estimated = uneven;
      children.forEach(child -> child.scale(factor, uneven));
    }
  }

  String name() {
    return operator.name().strip();
  }

  /** The name of the operator of Spark's own that it is, or that it stands in for. */
  String kind() {
    return PlannedOperator.kind(name());
  }

  long id() {
    return operator.id();
  }

  /** The ids of the nodes between it and its parent, which run where its rows are used. */
  Set<Long> glue() {
    return glue;
  }

  /** What the engine told of it and of those below it. Connect tells only names. */
  PlannedOperator described() {
    if (described == null) {
      described =
          PlannedOperator.of(
              kind(),
              operator.details(),
              children.stream().map(MeasuredOperator::described).toList());
    }
    return described;
  }

  List<MeasuredOperator> subqueries() {
    return subqueries;
  }

  /** Its children, then its subqueries. */
  List<MeasuredOperator> below() {
    return Stream.concat(children.stream(), subqueries.stream()).toList();
  }

  boolean isSubquery() {
    return name().contains("Subquery") && !name().contains(" ");
  }

  boolean isShuffle() {
    return kind().equals("Exchange");
  }

  List<MeasuredOperator> children() {
    return children;
  }

  boolean isExchange() {
    return name().endsWith("Exchange");
  }

  /** How many rows it gave; null if Spark does not tell. */
  @Nullable Long rows() {
    if (rows != null || !KEEP_EVERY_ROW.contains(kind())) {
      return rows;
    }
    long sum = 0;
    for (MeasuredOperator child : children) {
      Long part = child.rows();
      if (part == null) {
        return null;
      }
      sum += part;
    }
    return sum;
  }

  /** Fills in a count that is known from elsewhere. */
  void gave(@Nullable Long known) {
    rows = known;
  }

  /** Whether the count of rows was worked out from partial repeats of the stage. */
  boolean isEstimated() {
    return estimated;
  }

  /** The time of the fused operators that this one heads, if it heads any. */
  @Nullable Long pipelineMillis() {
    return pipelineMillis;
  }

  /** The sum of its own timers; null if it has none. */
  @Nullable Long ownMillis() {
    return operator.nanos().entrySet().stream()
        .filter(timer -> !INCLUSIVE.contains(timer.getKey()))
        .map(Map.Entry::getValue)
        .reduce(Long::sum)
        .map(nanos -> Math.round(nanos / 1e6))
        .orElse(null);
  }

  /** One of Spark's metrics; 0 if the operator has not set it. */
  long metric(String key) {
    return operator.counts().getOrDefault(key, 0L);
  }

  long spilledBytes() {
    return Math.max(metric("spillSize"), metric("spilled_bytes"));
  }

  /** A write counts its files under the same key as a scan. */
  long filesRead() {
    return children.isEmpty() && name().contains("Scan")
        ? metric("numFiles") + metric("resultDataFiles")
        : 0;
  }

  long bytesOfFilesRead() {
    return metric("filesSize") + metric("totalDataFileSize");
  }

  /** 0 also where the source does not tell. */
  long filesSkipped() {
    return metric("skippedDataFiles") + Math.max(0, metric(Step.ALL_FILES) - filesRead());
  }
}
