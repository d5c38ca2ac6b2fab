package dev.hearth.profile;

import dev.hearth.result.ColumnType;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column or a nested field, with what the scan reads from it.
 *
 * @param value its values; null where they are not compared, as for a struct
 * @param length its lengths; for a type with neither, anything that is NULL where the field is
 */
record Field(
    String name, ColumnType type, Level level, @Nullable Input value, @Nullable Input length) {
  /** SQL for what is measured. */
  record Input(String sql, Measure measure) {}

  /**
   * What there is one value of a field for: a row, or an entry of a collection.
   *
   * @param collection SQL for an array, in terms of the level outside
   */
  record Level(int id, @Nullable Level outside, String collection) {
    static final Level ROW = new Level(0, null, "");

    /** The name of one entry. */
    String variable() {
      return "e" + id;
    }

    /** Turns SQL for an array for each entry into SQL for one array for the whole row. */
    String perRow(String perEntry) {
      return outside == null
          ? perEntry
          : outside.perRow(
              "coalesce(flatten(transform(%s, %s -> %s)), array())"
                  .formatted(collection, variable(), perEntry));
    }
  }

  static Field of(String name, ColumnType type, Level level, String sql) {
    UnaryOperator<String> call = function -> function + "(" + sql + ")";

    Input value =
        switch (type.kind()) {
          case TINYINT, SMALLINT, INT, BIGINT ->
              new Input(call.apply("bigint"), Measure.of(ColumnType.BIGINT));
          // Adding zero makes -0.0 and 0.0 one value, as they are to GROUP BY.
          case FLOAT, DOUBLE -> new Input(sql + " + 0F", Measure.of(type));
          // The cast drops a collation, so that text is compared byte by byte.
          case STRING, CALENDAR_INTERVAL -> text("CAST(" + sql + " AS STRING)");
          case BINARY -> text("replace(" + call.apply("base64") + ", concat(chr(13), chr(10)))");
          case VARIANT -> text(call.apply("to_json"));
          case VOID, ARRAY, MAP, STRUCT, SPATIAL -> null;
          default -> new Input(sql, Measure.of(type));
        };
    String length =
        switch (type.kind()) {
          case STRING, BINARY -> call.apply("length");
          case ARRAY, MAP -> "IF(%1$s IS NULL, NULL, size(%1$s))".formatted(sql);
          default -> value == null ? "IF(" + sql + " IS NULL, NULL, 0)" : null;
        };
    return new Field(
        name,
        type,
        level,
        value,
        length == null ? null : new Input("bigint(" + length + ")", Measure.LENGTH));
  }

  private static Input text(String sql) {
    return new Input(Excerpt.sql(sql), Measure.of(ColumnType.STRING));
  }

  List<Input> inputs() {
    return Stream.of(value, length).filter(Objects::nonNull).toList();
  }

  boolean hasLength() {
    return switch (type.kind()) {
      case STRING, BINARY, ARRAY, MAP -> true;
      default -> false;
    };
  }

  /** Whether the order of what is measured is the order of the type. */
  boolean hasRange() {
    return switch (type.kind()) {
      case BINARY, VARIANT, CALENDAR_INTERVAL -> false;
      default -> value != null;
    };
  }
}
