package dev.hearth.profile;

import dev.hearth.result.Column;
import dev.hearth.result.ColumnType;
import dev.hearth.result.Row;
import dev.hearth.result.Table;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a table or a query holds.
 *
 * @param columns each column, followed by its nested fields
 */
public record Profile(long rows, List<ColumnProfile> columns) {
  private static final int LONGEST_TYPE = 60;
  private static final List<Column> HEADINGS =
      List.of(
          Column.of("column", ColumnType.STRING),
          Column.of("type", ColumnType.STRING),
          Column.of("count", ColumnType.BIGINT),
          Column.of("nulls", ColumnType.BIGINT),
          Column.of("distinct", ColumnType.BIGINT),
          Column.of("min", ColumnType.STRING),
          Column.of("max", ColumnType.STRING),
          Column.of("quartiles", ColumnType.array(ColumnType.STRING, false)),
          Column.of("top", ColumnType.map(ColumnType.STRING, ColumnType.BIGINT, false)),
          Column.of("length", ColumnType.array(ColumnType.BIGINT, false)),
          Column.of("approximate", ColumnType.array(ColumnType.STRING, false)));

  public Profile {
    columns = List.copyOf(columns);
  }

  /** One row for each column and nested field. */
  public Table table() {
    return new Table(HEADINGS, columns.stream().map(Profile::row).toList(), false);
  }

  private static Row row(ColumnProfile column) {
    String type = column.type().text();
    return Row.of(
        HEADINGS,
        Arrays.<@Nullable Object>asList(
            column.name(),
            // The rows that follow spell out what a long nested type holds.
            type.length() > LONGEST_TYPE ? lowerCase(column.type().kind()) : type,
            column.count(),
            column.nulls(),
            column.distinct(),
            column.min(),
            column.max(),
            unlessEmpty(column.quartiles()),
            column.top().isEmpty() ? null : column.top(),
            unlessEmpty(column.length()),
            unlessEmpty(column.approximate().stream().map(Profile::lowerCase).toList())));
  }

  private static @Nullable List<?> unlessEmpty(List<?> values) {
    return values.isEmpty() ? null : values;
  }

  private static String lowerCase(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
