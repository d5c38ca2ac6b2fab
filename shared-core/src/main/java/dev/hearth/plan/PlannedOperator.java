package dev.hearth.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An operator of a physical plan, as {@code EXPLAIN FORMATTED} describes it. */
final class PlannedOperator {
  private static final Pattern OUTLINE =
      Pattern.compile("([ :+-]*+)(?:\\* )?(\\w.*?) ?\\((\\d+)\\)(?:, Statistics.*)?");
  private static final Pattern HEADING =
      Pattern.compile("\\((\\d+)\\) .*?(?:\\[Reuses operator id: (\\d+)].*)?");
  private static final Pattern DETAIL = Pattern.compile("([A-Z][\\w ]*?) ?(?:\\[\\d+])?: (.*)");

  private final String name;
  private final int indent;
  private final Map<String, String> details = new HashMap<>();
  private final List<PlannedOperator> children = new ArrayList<>();

  private PlannedOperator(String name, int indent) {
    // The outline adds a join's type and build side to its name.
    this.name = kind(name.strip()).replaceFirst("^(\\w+Join|CartesianProduct)\\b.*", "$1");
    this.indent = indent;
  }

  /** The name of the operator of Spark's own that one of this name is, or stands in for. */
  static String kind(String name) {
    return name.replaceFirst("^Comet(?:Native|Columnar)?(.*?)(?:Exec)?$", "$1");
  }

  /** An operator as the engine described it when it ran. */
  static PlannedOperator of(
      String name, Map<String, String> details, List<PlannedOperator> children) {
    PlannedOperator operator = new PlannedOperator(name, 0);
    operator.details.putAll(details);
    operator.children.addAll(children);
    return operator;
  }

  /** The plan's root, then the root of each subquery. */
  static List<PlannedOperator> parse(String formatted) {
    List<PlannedOperator> roots = new ArrayList<>();
    Map<String, PlannedOperator> byNumber = new HashMap<>();
    Deque<PlannedOperator> path = new ArrayDeque<>();
    PlannedOperator described = null;
    boolean inOutline = false;
    for (String line : formatted.lines().toList()) {
      Matcher outline = OUTLINE.matcher(line);
      Matcher heading = HEADING.matcher(line);
      Matcher detail = DETAIL.matcher(line);
      if (line.equals("== Physical Plan ==") || line.startsWith("Subquery:")) {
        inOutline = true;
        path.clear();
      } else if (heading.matches()) {
        inOutline = false;
        described = byNumber.get(heading.group(1));
        PlannedOperator reused = byNumber.get(heading.group(2));
        if (described != null && reused != null) {
          described.children.add(reused);
        }
      } else if (inOutline && outline.matches()) {
        PlannedOperator node = new PlannedOperator(outline.group(2), outline.group(1).length());
        while (!path.isEmpty() && path.element().indent >= node.indent) {
          path.pop();
        }
        (path.isEmpty() ? roots : path.element().children).add(node);
        path.push(node);
        byNumber.putIfAbsent(outline.group(3), node);
      } else if (described != null && detail.matches()) {
        described.details.putIfAbsent(detail.group(1), detail.group(2));
        if (described.name.endsWith("Join") && detail.group(1).equals("Arguments")) {
          described.readJoin(detail.group(2));
        }
      }
    }
    return roots;
  }

  /** Comet lists without labels what Spark says of a join. */
  private void readJoin(String arguments) {
    for (String item : Brackets.items(arguments)) {
      if (item.startsWith("[")) {
        details.putIfAbsent(details.containsKey("Left keys") ? "Right keys" : "Left keys", item);
      } else if (!item.matches("Build(Left|Right)|true|false")) {
        details.putIfAbsent(
            details.containsKey("Join type") ? "Join condition" : "Join type", item);
      }
    }
  }

  String name() {
    return name;
  }

  boolean isAdaptive() {
    return name.equals("AdaptiveSparkPlan")
        || children().stream().anyMatch(PlannedOperator::isAdaptive);
  }

  /** This operator and all below it, parents first. */
  Stream<PlannedOperator> all() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(PlannedOperator::all));
  }

  /** The operators that feed this one. What filled a cache does not run again, and is left out. */
  List<PlannedOperator> children() {
    return name.equals("InMemoryRelation") ? List.of() : children;
  }

  /** A line of its description by its label, such as {@code Arguments}; empty if there is none. */
  String detail(String label) {
    return details.getOrDefault(label, "");
  }

  /** The items of a line that is a list in square brackets. */
  List<String> list(String label) {
    return Brackets.items(Brackets.after("[", detail(label)));
  }

  /** A join's condition beside its keys; empty if it has none. */
  String joinCondition() {
    String condition = detail("Join condition");
    return condition.equals("None") ? "" : condition;
  }

  /** What a join matches on. */
  String joinedOn() {
    List<String> left = list("Left keys");
    List<String> right = list("Right keys");
    List<String> terms = new ArrayList<>();
    for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
      terms.add(left.get(i) + " = " + right.get(i));
    }
    if (!joinCondition().isEmpty()) {
      terms.add(joinCondition());
    }
    return String.join(" AND ", terms);
  }

  /** The table or folder that a scan reads; for any other operator, its name. */
  String source() {
    String table = name.replaceFirst("^(Batch)?Scan (\\w+ )?(spark_catalog\\.)?", "");
    String folder = Brackets.after("[", detail("Location"));
    return name.matches("Scan \\w+") && !folder.isEmpty() ? folder : table;
  }
}
