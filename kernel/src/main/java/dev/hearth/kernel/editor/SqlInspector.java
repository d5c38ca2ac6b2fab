package dev.hearth.kernel.editor;

import static java.util.stream.Collectors.joining;

import dev.hearth.kernel.display.Replies;
import dev.hearth.kernel.display.Wording;
import dev.hearth.result.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Shift-Tab in SQL: a table's columns, a column's type, or a function's usage. */
final class SqlInspector {
  private static final int MAX_COLUMNS = 1000;

  private SqlInspector() {}

  static Optional<String> inspect(String sql, int cursor, Lookup lookup) {
    Tokens tokens = new Tokens(sql, cursor);
    int at = tokens.countBefore(cursor + 1) - 1;
    if (!tokens.isName(at) && tokens.get(at - 1).end() == cursor) {
      at--;
    }
    int opening = tokens.opener(tokens.countBefore(cursor));
    boolean onName = tokens.isName(at) && cursor <= tokens.get(at).end();
    return (onName ? name(tokens, at, lookup) : Optional.<String>empty())
        .or(
            () ->
                tokens.isName(opening - 1)
                    ? function(tokens.name(opening - 1), lookup)
                    : Optional.empty());
  }

  private static Optional<String> name(Tokens tokens, int at, Lookup lookup) {
    int first = tokens.startOfName(at);
    InScope scope = new InScope(tokens, first);
    String name = tokens.name(at);
    if (tokens.is(at + 1, "(") && !tokens.is(first - 1, "INTO", "TABLE")) {
      return function(name, lookup);
    }
    int last = at;
    while (tokens.is(last + 1, ".") && tokens.isName(last + 2)) {
      last += 2;
    }
    String whole = tokens.text(first, last + 1);
    Supplier<Optional<String>> table =
        () -> table(whole, lookup.columns(List.of(scope.select(whole))));
    if (scope.leadsToTable(first - 1)) {
      return table.get();
    }
    return scope.members(tokens.parts(first, at), lookup).stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .map(column -> columns(List.of(column)))
        .or(() -> table(name, scope.members(tokens.parts(first, at + 1), lookup)))
        .or(table)
        .or(() -> function(name, lookup));
  }

  private static Optional<String> table(String name, List<Column> columns) {
    return columns.isEmpty()
        ? Optional.empty()
        : Optional.of(
            name + ": " + Wording.count(columns.size(), "column") + "\n\n" + columns(columns));
  }

  private static String columns(List<Column> columns) {
    Map<String, String> lines = new LinkedHashMap<>();
    for (Column column : columns.subList(0, Math.min(MAX_COLUMNS, columns.size()))) {
      lines.put(
          column.name(),
          column.type().text()
              + (column.nullable() ? "" : " not null")
              + (column.comment() == null ? "" : "  -- " + column.comment()));
    }
    return Replies.pairs(lines).text();
  }

  private static Optional<String> function(String name, Lookup lookup) {
    return lookup
        .function(name)
        .map(
            help ->
                Stream.of(help.usage(), help.arguments(), help.examples())
                    .filter(part -> !part.isEmpty())
                    .collect(joining("\n\n")))
        .filter(text -> !text.isEmpty());
  }
}
