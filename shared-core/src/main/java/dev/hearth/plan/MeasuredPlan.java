package dev.hearth.plan;

import static java.util.stream.Collectors.joining;

import dev.hearth.engine.Measured.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** One plan that ran: its operators' measurements, each with what is known of the operator. */
final class MeasuredPlan {
  /** Operators that adaptive execution, or being inside another query, may add or remove. */
  private static final Pattern MOVABLE =
      Pattern.compile(MeasuredOperator.GLUE + "|Project|Sort|Coalesce|\\w*Exchange|\\w+Limit");

  private final MeasuredOperator root;
  private final long rows;
  private final List<PlannedOperator> planned;
  private final List<MeasuredOperator> operators = new ArrayList<>();
  private final Map<MeasuredOperator, PlannedOperator> plans = new HashMap<>();

  /**
   * @param planned for {@code analyze}, what {@code EXPLAIN} says of the query inside its wrapping,
   *     which has the caller's values too; else empty
   */
  MeasuredPlan(List<Step> steps, List<PlannedOperator> planned) {
    this.planned = planned;
    MeasuredOperator top = MeasuredOperator.tree(steps);
    long counted = 0;
    boolean wrapped = !planned.isEmpty() || Analysis.isWrapping(top);
    // Spark drops the wrapping once it knows that there are no rows.
    for (String wrapping : wrapped ? Analysis.WRAPPING : List.<String>of()) {
      if (top.kind().equals(wrapping) && top.children().size() == 1) {
        counted = Math.max(counted, Objects.requireNonNullElse(top.rows(), 0L));
        top = top.children().get(0);
      }
    }
    this.root = top;
    this.rows = counted;
    if (wrapped) {
      root.gave(rows);
    }
    collect(root);
    planned.stream().findFirst().ifPresent(plan -> match(root, plan));
    operators.stream().filter(MeasuredPlan::isReused).forEach(this::countReused);
  }

  private void collect(MeasuredOperator operator) {
    operators.add(operator);
    operator.below().forEach(this::collect);
  }

  /** Metrics name an operator and no more; its keys and conditions are in the plan. */
  private void match(MeasuredOperator ran, PlannedOperator plan) {
    if (isReused(ran) || family(ran.kind()).equals(family(plan.name()))) {
      plans.put(ran, plan);
      for (int i = 0; i < Math.min(ran.children().size(), plan.children().size()); i++) {
        match(ran.children().get(i), plan.children().get(i));
      }
    } else if (isMovable(plan)) {
      match(ran, plan.children().get(0));
    } else if (MOVABLE.matcher(ran.kind()).matches() && ran.children().size() == 1) {
      match(ran.children().get(0), plan);
    }
  }

  private static String family(String name) {
    return name.replaceFirst("^(SortMerge|\\w*Hash)Join.*", "Join")
        .replaceFirst("^\\w+Aggregate$", "Aggregate");
  }

  private static boolean isMovable(PlannedOperator plan) {
    return MOVABLE.matcher(plan.name()).matches() && plan.children().size() == 1;
  }

  private static boolean isReused(MeasuredOperator operator) {
    return operator.name().equals("ReusedExchange");
  }

  /** A reused exchange has no metrics, but gave the rows of the one that does the same work. */
  private void countReused(MeasuredOperator reused) {
    if (!original(reused).equals(reused)) {
      reused.gave(original(reused).rows());
      return;
    }
    Optional<String> work = work(reused);
    List<Long> counts =
        operators.stream()
            .filter(other -> other.isExchange() && !isReused(other))
            .filter(other -> work.isPresent() && work(other).equals(work))
            .map(MeasuredOperator::rows)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    reused.gave(counts.size() == 1 ? counts.get(0) : null);
  }

  private Optional<String> work(MeasuredOperator operator) {
    return Optional.ofNullable(plans.get(operator))
        .map(MeasuredPlan::work)
        .or(() -> operator.children().stream().findFirst().flatMap(this::work));
  }

  private static String work(PlannedOperator plan) {
    if (isMovable(plan) && !plan.name().endsWith("Limit")) {
      return work(plan.children().get(0));
    }
    String own = plan.source() + plan.detail("Condition") + plan.detail("PartitionFilters");
    return (own + plan.detail("Arguments") + plan.joinedOn()).replaceAll("#\\d+", "")
        + plan.children().stream().map(MeasuredPlan::work).collect(joining(",", "(", ")"));
  }

  MeasuredOperator root() {
    return root;
  }

  /** The rows of an analyzed query's result. */
  long rows() {
    return rows;
  }

  /** Whether adaptive execution replaced a part that it found to be empty. */
  boolean lostOperators() {
    return operators.stream().anyMatch(operator -> operator.name().equals("EmptyRelation"));
  }

  List<MeasuredOperator> operators() {
    return operators;
  }

  /** Whether Delta ran it to read a table's log, which no change to the statement can alter. */
  boolean isOfDeltaLog() {
    return planned.isEmpty()
        && operators.stream()
            .filter(operator -> operator.children().isEmpty())
            .map(leaf -> leaf.described().source())
            .anyMatch(
                source -> source.contains("/_delta_log") || source.startsWith("Delta Table "));
  }

  /** The root of the plan, then that of each subquery. */
  List<PlannedOperator> roots() {
    return planned.isEmpty()
        ? operators.stream()
            .filter(operator -> operator.equals(root) || operator.isSubquery())
            .map(MeasuredOperator::described)
            .toList()
        : planned;
  }

  PlannedOperator plan(MeasuredOperator operator) {
    return plans.getOrDefault(operator, operator.described());
  }

  Optional<MeasuredOperator> measured(PlannedOperator plan) {
    return operators.stream().filter(operator -> plan.equals(plan(operator))).findFirst();
  }

  /** For a reused exchange, the one that did its work if that is known; else the operator. */
  private MeasuredOperator original(MeasuredOperator operator) {
    long id = operator.metric(Step.REUSES);
    return id == 0
        ? operator
        : operators.stream().filter(other -> other.id() == id).findFirst().orElse(operator);
  }

  /** The scans and other leaves whose rows reach an operator. */
  List<MeasuredOperator> leaves(MeasuredOperator operator) {
    List<MeasuredOperator> children = original(operator).children();
    return children.isEmpty()
        ? List.of(operator)
        : children.stream().flatMap(child -> leaves(child).stream()).toList();
  }

  /** The tables and folders whose rows reach an operator, in words. */
  String sources(MeasuredOperator operator) {
    List<String> names =
        leaves(operator).stream().map(leaf -> plan(leaf).source()).distinct().toList();
    return names.size() <= 3
        ? String.join(" and ", names)
        : names.get(0) + " and " + (names.size() - 1) + " other sources";
  }

  /** An operator's name with its keys or its source, short enough for a sentence. */
  String label(MeasuredOperator operator) {
    PlannedOperator plan = plan(operator);
    String name = operator.name();
    if (operator.children().isEmpty()) {
      return name.contains("Scan") && !plan.source().equals(plan.name())
          ? "Scan " + plan.source()
          : name;
    }
    if (!plan.joinedOn().isEmpty()) {
      return name + " on " + plan.joinedOn();
    }
    List<String> keys = keys(operator);
    return keys.isEmpty() ? name : name + " by " + String.join(", ", keys);
  }

  /** What an aggregate, a window or a sort goes by. */
  List<String> keys(MeasuredOperator operator) {
    return switch (operator.kind()) {
      case "Sort" ->
          plan(operator).list("Arguments").stream()
              .map(key -> key.replaceFirst(" (ASC|DESC) NULLS \\w+$", ""))
              .toList();
      case "Window" -> operator.described().list("Partition by");
      default -> plan(operator).list("Keys");
    };
  }
}
