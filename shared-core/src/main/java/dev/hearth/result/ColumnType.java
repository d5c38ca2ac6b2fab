package dev.hearth.result;

import static java.util.stream.Collectors.joining;

import dev.hearth.format.Identifier;
import java.util.List;
import java.util.Locale;

/**
 * A Spark data type.
 *
 * @param text the type as SQL writes it, such as {@code decimal(10,2)} or {@code array<int>}
 * @param children a struct's fields, an array's element, or a map's key and value
 */
public record ColumnType(Kind kind, String text, List<Column> children) {
  public static final ColumnType STRING = of(Kind.STRING);
  public static final ColumnType BIGINT = of(Kind.BIGINT);
  public static final ColumnType DOUBLE = of(Kind.DOUBLE);
  public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);

  /** The families of types. {@link Row} says which Java class holds the values of each. */
  public enum Kind {
    VOID,
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    BINARY,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    YEAR_MONTH_INTERVAL,
    DAY_TIME_INTERVAL,
    CALENDAR_INTERVAL,
    ARRAY,
    MAP,
    STRUCT,
    VARIANT,
    /** A geometry or geography: a struct of {@code srid} and {@code wkb}. */
    SPATIAL
  }

  public ColumnType {
    children = List.copyOf(children);
  }

  /** A type that takes no arguments, and whose name is its kind's. */
  public static ColumnType of(Kind kind) {
    return of(kind, kind.name().toLowerCase(Locale.ROOT));
  }

  public static ColumnType of(Kind kind, String text) {
    return new ColumnType(kind, text, List.of());
  }

  public static ColumnType array(ColumnType element, boolean holdsNulls) {
    return new ColumnType(
        Kind.ARRAY,
        "array<" + element.text + ">",
        List.of(new Column("element", element, holdsNulls, null)));
  }

  public static ColumnType map(ColumnType key, ColumnType value, boolean holdsNulls) {
    return new ColumnType(
        Kind.MAP,
        "map<" + key.text + "," + value.text + ">",
        List.of(new Column("key", key, false, null), new Column("value", value, holdsNulls, null)));
  }

  public static ColumnType struct(List<Column> fields) {
    String text =
        fields.stream()
            .map(field -> fieldName(field.name()) + ":" + field.type().text)
            .collect(joining(",", "struct<", ">"));
    return new ColumnType(Kind.STRUCT, text, fields);
  }

  private static String fieldName(String name) {
    return name.isEmpty() ? "``" : new Identifier(name).textIfNeeded();
  }

  /** The type of the child at this index. */
  public ColumnType child(int index) {
    return children.get(index).type();
  }

  public boolean isNumeric() {
    return switch (kind) {
      case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL -> true;
      default -> false;
    };
  }

  /** Whether a value is written as a JSON array or object. */
  public boolean isNested() {
    return switch (kind) {
      case ARRAY, MAP, STRUCT, VARIANT, SPATIAL -> true;
      default -> false;
    };
  }

  @Override
  public String toString() {
    return text;
  }
}
