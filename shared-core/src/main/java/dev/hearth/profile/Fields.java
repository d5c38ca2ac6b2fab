package dev.hearth.profile;

import static java.util.stream.Collectors.joining;

import dev.hearth.error.InputException;
import dev.hearth.format.Identifier;
import dev.hearth.profile.Field.Level;
import dev.hearth.result.Column;
import dev.hearth.result.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Lists the columns of a result, each followed by all that is nested in it. */
final class Fields {
  private static final int MOST_FIELDS = 3000;

  private final List<Field> fields = new ArrayList<>();

  private Fields() {}

  static List<Field> of(List<Column> columns) {
    Fields found = new Fields();
    for (int i = 0; i < columns.size(); i++) {
      ColumnType type = columns.get(i).type();
      found.add(columns.get(i).name(), type, Level.ROW, alias(i), false);
    }
    return found.fields;
  }

  /** Columns are known by their places, since names may repeat or hold anything. */
  static String alias(int index) {
    return "c" + index;
  }

  private void add(String name, ColumnType type, Level level, String sql, boolean renamed) {
    if (fields.size() == MOST_FIELDS) {
      throw new InputException(
          "A profile takes at most %d columns and nested fields. Give sql that selects fewer."
              .formatted(MOST_FIELDS));
    }
    fields.add(Field.of(name, type, level, sql));
    switch (type.kind()) {
      case STRUCT -> addMembers(name, type, level, sql, renamed);
      case ARRAY -> addEntries(name + "[]", type.child(0), level, sql, renamed);
      case MAP -> {
        addEntries(name + "[key]", type.child(0), level, "map_keys(" + sql + ")", renamed);
        addEntries(name + "[value]", type.child(1), level, "map_values(" + sql + ")", renamed);
      }
      case VARIANT -> {
        add(name + "[type]", ColumnType.STRING, level, "schema_of_variant(" + sql + ")", false);
        String keys = "map_keys(try_cast(" + sql + " AS MAP<STRING, VARIANT>))";
        addEntries(name + "[key]", ColumnType.STRING, level, keys, false);
      }
      default -> {}
    }
  }

  private void addEntries(
      String name, ColumnType type, Level outside, String array, boolean renamed) {
    Level level = new Level(fields.size(), outside, array);
    add(name, type, level, level.variable(), renamed);
  }

  private void addMembers(String name, ColumnType type, Level level, String sql, boolean renamed) {
    boolean byPlace = renamed || !hasPlainNames(type);
    String struct = byPlace && !renamed ? "CAST(%s AS %s)".formatted(sql, renamed(type)) : sql;
    for (int i = 0; i < type.children().size(); i++) {
      Column member = type.children().get(i);
      String reference = byPlace ? alias(i) : new Identifier(member.name()).text();
      add(name + "." + member.name(), member.type(), level, struct + "." + reference, byPlace);
    }
  }

  /** Whether SQL can name each member: none is empty, repeated, or open to substitution. */
  private static boolean hasPlainNames(ColumnType struct) {
    return struct.children().stream()
            .map(member -> member.name().toLowerCase(Locale.ROOT))
            .filter(name -> !name.isEmpty() && !name.contains("${"))
            .distinct()
            .count()
        == struct.children().size();
  }

  /** The type, with the members of each struct in it named by their places. */
  private static String renamed(ColumnType type) {
    return switch (type.kind()) {
      case STRUCT ->
          IntStream.range(0, type.children().size())
              .mapToObj(i -> alias(i) + ": " + renamed(type.child(i)))
              .collect(joining(", ", "struct<", " >"));
      case ARRAY -> "array<" + renamed(type.child(0)) + " >";
      case MAP -> "map<" + renamed(type.child(0)) + ", " + renamed(type.child(1)) + " >";
      default -> type.text();
    };
  }
}
