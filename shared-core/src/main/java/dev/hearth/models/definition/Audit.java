package dev.hearth.models.definition;

import static java.util.stream.Collectors.joining;

import dev.hearth.format.Identifier;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * One check of a batch's rows.
 *
 * @param label how a failure names it
 * @param faults an aggregate in SQL that counts the rows that break it
 */
public record Audit(String label, String faults) {
  private static final List<String> NAMES =
      List.of(
          "not_null",
          "unique_values",
          "unique_combination_of_columns",
          "accepted_values",
          "forall");

  /** The checks that one item of {@code audits} stands for. */
  static List<Audit> parse(Phrase call) {
    String name = call.slice(0, 1).choice(NAMES);
    return switch (name) {
      case "not_null" -> eachColumn(call, column -> "count_if(" + column + " IS NULL)");
      case "unique_values" ->
          eachColumn(call, column -> "count(" + column + ") - count(DISTINCT " + column + ")");
      case "unique_combination_of_columns" ->
          List.of(unique(name, arguments(call, "columns").get(0).list(Phrase::column)));
      case "accepted_values" -> {
        List<Phrase> arguments = arguments(call, "column", "is_in");
        String column = arguments.get(0).column();
        String values = String.join(", ", arguments.get(1).list(Phrase::text));
        yield List.of(
            new Audit(
                name + "(" + column + ")",
                "count_if(%s NOT IN (%s))".formatted(new Identifier(column).text(), values)));
      }
      default ->
          arguments(call, "criteria")
              .get(0)
              .list(
                  rule ->
                      new Audit(
                          "forall(" + rule.text() + ")", "count_if(NOT (" + rule.text() + "))"));
    };
  }

  /** No two rows have the same values in these columns. NULL counts as a value. */
  static Audit unique(String name, List<String> columns) {
    return new Audit(
        name + "(" + String.join(", ", columns) + ")",
        columns.stream()
            .map(column -> new Identifier(column).text())
            .collect(joining(", ", "count(*) - count(DISTINCT struct(", "))")));
  }

  private static List<Audit> eachColumn(Phrase call, UnaryOperator<String> faults) {
    return arguments(call, "columns").get(0).list(Phrase::column).stream()
        .map(
            column ->
                new Audit(
                    call.word() + "(" + column + ")", faults.apply(new Identifier(column).text())))
        .toList();
  }

  private static List<Phrase> arguments(Phrase call, String... names) {
    Map<String, Phrase> given = call.properties(List.of(names));
    if (given.size() < names.length) {
      throw call.error(call.word() + " needs " + String.join(" := … and ", names) + " := ….");
    }
    return List.of(names).stream().<Phrase>map(given::get).toList();
  }
}
