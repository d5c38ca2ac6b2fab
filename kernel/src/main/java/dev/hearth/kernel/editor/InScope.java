package dev.hearth.kernel.editor;

import dev.hearth.result.Column;
import dev.hearth.result.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The names that a place in a statement can use. It reads tokens, since a statement that is being
 * typed does not parse, and leaves it to Spark to say which columns each source has.
 */
final class InScope {
  private static final int MAX_SOURCES = 32;
  private static final int MAX_LEVELS = 32;

  /**
   * A table, view, file, subquery or table function.
   *
   * @param name its alias, or else the last part of its name
   * @param query SQL that has its columns
   */
  record Source(String name, String query) {}

  private final Tokens tokens;
  private final int place;
  private final Map<String, String> commonTables = new LinkedHashMap<>();
  private final List<Source> sources = new ArrayList<>();
  private final List<String> aliases = new ArrayList<>();
  private boolean inFromList;

  /** What is in scope at the token of this index. */
  InScope(Tokens tokens, int place) {
    this.tokens = tokens;
    this.place = place;
    List<Integer> levels = new ArrayList<>(List.of(tokens.opener(place)));
    while (levels.get(0) >= 0 && levels.size() < MAX_LEVELS) {
      levels.add(0, tokens.opener(levels.get(0)));
    }
    for (int opening : levels) {
      readCommonTables(opening);
      List<Source> outer = List.copyOf(sources);
      sources.clear();
      readQuery(opening);
      sources.addAll(outer);
    }
  }

  /** Innermost first. */
  List<Source> sources() {
    return sources;
  }

  Set<String> commonTables() {
    return commonTables.keySet();
  }

  /** The names that the query gives with {@code AS}. */
  List<String> aliases() {
    return aliases;
  }

  /** Whether a comma just before the place separates tables. */
  boolean inFromList() {
    return inFromList;
  }

  /** Whether a table's name follows this token. */
  boolean leadsToTable(int index) {
    if (tokens.is(index, "FROM")) {
      return !tokens.is(index - 1, "DISTINCT")
          && !tokens.is(
              tokens.opener(index) - 1, "EXTRACT", "TRIM", "SUBSTRING", "SUBSTR", "OVERLAY");
    }
    return !tokens.is(index - 1, ".")
        && (tokens.is(index, "JOIN", "INTO", "TABLE", "OVERWRITE")
            || (tokens.is(index, "USING") && tokens.is(0, "MERGE"))
            || (index == 0 && tokens.is(0, "UPDATE", "OPTIMIZE", "VACUUM")));
  }

  private void readCommonTables(int opening) {
    int end = tokens.closer(opening);
    for (int i = opening + 1; i < end; i = tokens.next(i)) {
      if (tokens.is(i - 1, "WITH", "RECURSIVE", ",") && tokens.isName(i)) {
        int as = tokens.is(i + 1, "(") ? tokens.next(i + 1) : i + 1;
        if (tokens.is(as, "AS") && tokens.is(as + 1, "(") && tokens.closer(as + 1) < place) {
          commonTables.put(tokens.name(i), tokens.text(i, tokens.next(as + 1)));
        }
      }
    }
  }

  /** Reads the branch of a union that the place is in. */
  private void readQuery(int opening) {
    int end = tokens.closer(opening);
    boolean inFrom = false;
    inFromList = false;
    for (int i = opening + 1; i < end; i = tokens.next(i)) {
      if (i != place
          && tokens.is(i, "UNION", "INTERSECT", "MINUS", "EXCEPT")
          && !tokens.is(i - 1, "*")) {
        if (i > place) {
          return;
        }
        sources.clear();
        inFrom = false;
      } else if (leadsToTable(i) || (inFrom && tokens.is(i, ","))) {
        inFrom |= tokens.is(i, "FROM");
        readSource(i + 1);
      } else if (tokens.is(
          i, "SELECT", "WHERE", "BY", "HAVING", "WINDOW", "SET", "VALUES", "VIEW")) {
        inFrom = false;
      } else if (tokens.is(i, "AS") && !inFrom && tokens.isName(i + 1) && i + 1 < place) {
        aliases.add(tokens.name(i + 1));
      }
      inFromList = i < place ? inFrom : inFromList;
    }
  }

  private void readSource(int start) {
    int end = start;
    String name = "";
    if (tokens.isName(start) && !tokens.is(start, "VALUES", "LATERAL", "SELECT", "TABLE")) {
      do {
        name = tokens.name(end);
        end += 2;
      } while (tokens.is(end - 1, ".") && tokens.isName(end));
      end--;
    }
    if (tokens.is(end, "(") && !tokens.is(start - 1, "INTO", "TABLE", "OVERWRITE")) {
      end = tokens.next(end);
    }
    if (end > start && tokens.is(end, "WITH") && tokens.is(end + 1, "(")) {
      end = tokens.next(end + 1);
    }
    boolean holdsPlace =
        start <= place && (place < end || (end > start && tokens.closer(start) == end));
    if (end == start || holdsPlace || sources.size() == MAX_SOURCES) {
      return;
    }
    int alias = tokens.is(end, "AS") ? end + 1 : end;
    if (tokens.isName(alias) && !Keywords.endsTable(tokens.get(alias))) {
      name = tokens.name(alias);
      end = tokens.is(alias + 1, "(") ? tokens.next(alias + 1) : end;
    }
    sources.add(new Source(name, select(tokens.text(start, end))));
  }

  /** A query of everything in a source, after the statement's common tables. */
  String select(String source) {
    return (commonTables.isEmpty() ? "" : "WITH " + String.join(", ", commonTables.values()) + " ")
        + "SELECT * FROM "
        + source;
  }

  /** The columns of an alias, or the fields of a struct, that these names lead to. */
  List<Column> members(List<String> path, Lookup lookup) {
    for (int skipped = 0; skipped < Math.min(path.size(), 3); skipped++) {
      for (Source source : sources) {
        if (source.name().equalsIgnoreCase(path.get(skipped))) {
          List<Column> columns = lookup.columns(List.of(source.query()));
          return fields(columns, path.subList(skipped + 1, path.size()));
        }
      }
    }
    return fields(lookup.columns(sources.stream().map(Source::query).toList()), path);
  }

  private static List<Column> fields(List<Column> columns, List<String> path) {
    List<Column> found = columns;
    for (String name : path) {
      found =
          found.stream()
              .filter(column -> column.name().equalsIgnoreCase(name))
              .map(Column::type)
              .map(type -> type.kind() == ColumnType.Kind.ARRAY ? type.child(0) : type)
              .filter(type -> type.kind() == ColumnType.Kind.STRUCT)
              .findFirst()
              .map(ColumnType::children)
              .orElse(List.of());
    }
    return found;
  }
}
