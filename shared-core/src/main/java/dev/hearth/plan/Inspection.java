package dev.hearth.plan;

import dev.hearth.plan.Finding.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks through a plan, and its run if there was one, for what is often slow or wrong. */
final class Inspection {
  private static final Set<String> PAIRING = Set.of("CartesianProduct", "BroadcastNestedLoopJoin");
  private static final Set<String> LIMITS =
      Set.of("CollectLimit", "GlobalLimit", "LocalLimit", "TakeOrderedAndProject");

  /** A window over a LIMIT of up to this many rows is no burden for one task. */
  private static final long FEW_ROWS = 100_000;

  private final PlanText text;
  private final Predicate<PlannedOperator> isOneInlineRow;
  private final @Nullable MeasuredPlan run;
  private final boolean isWhole;
  private final List<Finding> findings = new ArrayList<>();
  private final Set<PlannedOperator> seen = new HashSet<>();

  /**
   * @param isOneInlineRow tells of a {@code LocalTableScan} what the physical plan does not
   * @param isWhole whether the run, if there was one, came to its end
   */
  Inspection(
      PlanText text,
      Predicate<PlannedOperator> isOneInlineRow,
      @Nullable MeasuredPlan run,
      boolean isWhole) {
    this.isWhole = isWhole;
    this.text = text;
    this.isOneInlineRow = isOneInlineRow;
    this.run = run;
  }

  /** The findings, those that suggest a wrong result first. */
  List<Finding> of(List<PlannedOperator> roots) {
    roots.forEach(root -> visit(root, /* stopsEarly= */ false));
    if (run != null) {
      for (MeasuredOperator operator : run.operators()) {
        multiplication(operator, run.plan(operator));
      }
    }
    return findings.stream().distinct().sorted(Comparator.comparing(Finding::kind)).toList();
  }

  private void visit(PlannedOperator node, boolean stopsEarly) {
    if (!seen.add(node)) {
      return;
    }
    if (PAIRING.contains(node.name()) && node.children().size() == 2) {
      pairing(node);
    } else if (node.name().equals("Window")) {
      window(node);
    } else if (!stopsEarly) {
      scan(node);
    }
    // A plain LIMIT ends a scan after its first rows.
    boolean passesOn = stopsEarly && node.name().matches("Project|ColumnarToRow|Union");
    node.children()
        .forEach(child -> visit(child, passesOn || node.name().matches("(Collect|Local)Limit")));
  }

  private void scan(PlannedOperator node) {
    ScanPartitioning partitions = ScanPartitioning.of(node);
    if (partitions.areAllRead()) {
      String columns = text.phrase(String.join(", ", partitions.columns()));
      findings.add(
          new Finding(
              Kind.NO_PARTITION_FILTER,
              "Every partition of %s is read.".formatted(text.phrase(node.source())),
              "Unless all are needed, filter on %s in WHERE.".formatted(columns)));
    }
  }

  private void pairing(PlannedOperator join) {
    String condition = join.joinCondition();
    boolean onlyAsksForAny =
        condition.isEmpty() && join.detail("Join type").matches("Left(Semi|Anti)|Exist.*");
    // Of a past run on a remote server, only the operator's name is known.
    boolean isUnknown =
        !join.name().equals("CartesianProduct") && join.detail("Join type").isEmpty();
    if (isUnknown || onlyAsksForAny || join.children().stream().anyMatch(side -> isOneRow(side))) {
      return;
    }
    String sides = side(join.children().get(0)) + " and " + side(join.children().get(1));
    if (condition.isEmpty()) {
      findings.add(
          new Finding(
              Kind.CARTESIAN_JOIN,
              "A cartesian join pairs all rows of " + sides + ".",
              "Unless every pair is wanted, add a join condition with =."));
      return;
    }
    boolean notIn = join.detail("Join type").equals("LeftAnti") && condition.contains("OR isnull(");
    findings.add(
        new Finding(
            Kind.NESTED_LOOP_JOIN,
            "A nested-loop join tests %s on every pair of rows of %s."
                .formatted(text.phrase(condition), sides),
            notIn
                ? "Write NOT IN as NOT EXISTS, if its columns hold no NULL."
                : "Add an equality between the sides, such as a shared key or a bucket of the"
                    + " range, or split an OR into a UNION of joins."));
  }

  private String side(PlannedOperator node) {
    PlannedOperator leaf = node;
    while (!leaf.children().isEmpty()) {
      leaf = leaf.children().get(0);
    }
    return text.phrase(leaf.source()) + rows(node).map(rows -> " (" + rows + " rows)").orElse("");
  }

  private void window(PlannedOperator window) {
    String arguments = window.detail("Arguments");
    // A window is defined by its partition's expressions, then its order, then its frame.
    List<String> definition = Brackets.items(Brackets.after("windowspecdefinition(", arguments));
    boolean partitioned =
        definition.stream()
            .anyMatch(
                part ->
                    part.contains("#")
                        && !part.matches("specifiedwindowframe.*|.* NULLS (FIRST|LAST)"));
    if (definition.isEmpty() || partitioned || isOneRow(window) || isLimited(window)) {
      return;
    }
    // Comet lists the operator's columns first.
    String function =
        arguments
            .substring(1, arguments.indexOf("windowspecdefinition("))
            .replaceFirst("^.*], \\[", "");
    findings.add(
        new Finding(
            Kind.UNPARTITIONED_WINDOW,
            "The window for %s has no PARTITION BY, so one task gets all %srows."
                .formatted(text.phrase(function), rows(window).map(rows -> rows + " ").orElse("")),
            "If they are many, add PARTITION BY, aggregate first, or join to a one-row total."));
  }

  private static boolean isLimited(PlannedOperator node) {
    return limit(node) <= FEW_ROWS || (addsNoRows(node) && isLimited(node.children().get(0)));
  }

  /** Whether it gives at most one row. */
  private boolean isOneRow(PlannedOperator node) {
    Optional<Long> counted = rows(node);
    if (counted.isPresent()) {
      return counted.get() <= 1;
    }
    String name = node.name();
    if (limit(node) <= 1
        || name.equals("Scan OneRowRelation")
        || (name.endsWith("Aggregate") && node.list("Keys").isEmpty())
        || node.detail("Arguments").startsWith("Range (0, 1,")) {
      return true;
    }
    if (name.equals("LocalTableScan")) {
      return isOneInlineRow.test(node);
    }
    boolean joins = name.contains("Join") || PAIRING.contains(name);
    return (joins || addsNoRows(node))
        && node.children().stream().allMatch(child -> isOneRow(child));
  }

  private static boolean addsNoRows(PlannedOperator node) {
    return node.children().size() == 1 && !node.name().matches("Generate|Expand|.*(Map|UDTF).*");
  }

  /** The most rows that a limit lets through; no bound for any other operator. */
  private static long limit(PlannedOperator node) {
    String first = node.detail("Arguments").split(",", 2)[0];
    return LIMITS.contains(node.name()) && first.matches("\\d{1,10}")
        ? Long.parseLong(first)
        : Long.MAX_VALUE;
  }

  private Optional<Long> rows(PlannedOperator node) {
    return Optional.ofNullable(run)
        .flatMap(ran -> ran.measured(node))
        .map(MeasuredOperator::rows)
        // Spark counts only the rows of tasks that have ended well.
        .filter(count -> count > 0 || isWhole);
  }

  /**
   * If either side's keys are unique, an inner join gives no more rows than the larger side has,
   * and an outer join no more than both together. More proves that keys repeat on both sides.
   */
  private void multiplication(MeasuredOperator join, PlannedOperator plan) {
    if (!join.kind().matches("(SortMerge|\\w*Hash)Join.*") || join.children().size() != 2) {
      return;
    }
    Long out = join.rows();
    Long left = join.children().get(0).rows();
    Long right = join.children().get(1).rows();
    if (out == null || left == null || right == null) {
      return;
    }
    boolean inner = plan.detail("Join type").matches("Inner|Cross");
    long bound = inner ? Math.max(left, right) : left + right;
    if (out > (join.isEstimated() ? 2 * bound : bound)) {
      String on = plan.joinedOn().isEmpty() ? "" : " on " + text.phrase(plan.joinedOn());
      findings.add(
          new Finding(
              Kind.JOIN_MULTIPLIES_ROWS,
              "The join%s multiplies rows: %d and %d give %d, so keys repeat on both sides."
                  .formatted(on, left, right, out),
              "Add the missing key column, or deduplicate or aggregate one side first. GROUP BY"
                  + " the key HAVING count(*) > 1 shows the repeats."));
    }
  }
}
