package dev.hearth.result;

import dev.hearth.error.InputException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a result, or one struct. It holds its own values, so it stays valid after its result
 * is closed.
 *
 * <p>Numbers, strings, booleans and binary are their usual Java classes, with {@code BigDecimal}
 * for decimals. A {@code timestamp} is an {@code OffsetDateTime} in the session's zone; {@code
 * timestamp_ntz}, {@code date} and {@code time} are {@code LocalDateTime}, {@code LocalDate} and
 * {@code LocalTime}; intervals are {@code Period}, {@code Duration} and {@link CalendarInterval}.
 * An array is a {@code List}, a map a {@code Map}, a struct a {@code Row}, and a variant a {@link
 * Variant}.
 */
public final class Row {
  private final List<Column> columns;
  private final @Nullable Object[] values;

  Row(List<Column> columns, @Nullable Object[] values) {
    this.columns = columns;
    this.values = values;
  }

  public static Row of(List<Column> columns, List<? extends @Nullable Object> values) {
    if (columns.size() != values.size()) {
      throw new IllegalArgumentException("a row needs one value for each column");
    }
    return new Row(columns, values.toArray());
  }

  public List<Column> columns() {
    return columns;
  }

  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  /** The value at this index, counted from 0. */
  public @Nullable Object get(int index) {
    return values[index];
  }

  /** The value of the one column with this name, in any letter case. */
  public @Nullable Object get(String column) {
    return values[indexOf(column)];
  }

  /** The value as {@code type}. A conversion that would change the value is an error. */
  public <T> @Nullable T get(int index, Class<T> type) {
    return Conversions.convert(values[index], type, columns.get(index).name());
  }

  public <T> @Nullable T get(String column, Class<T> type) {
    return get(indexOf(column), type);
  }

  /** The value's exact text, as {@link ValueText} writes it, or null for SQL's NULL. */
  public @Nullable String text(int index) {
    Object value = values[index];
    return value == null ? null : ValueText.of(columns.get(index).type(), value);
  }

  public @Nullable String text(String column) {
    return text(indexOf(column));
  }

  private int indexOf(String column) {
    List<String> names = columns.stream().map(Column::name).toList();
    List<String> found =
        names.contains(column)
            ? names.stream().filter(column::equals).toList()
            : names.stream().filter(column::equalsIgnoreCase).toList();
    if (found.size() != 1) {
      throw new InputException(
          (found.isEmpty() ? "No column" : "More than one column")
              + " is named "
              + column
              + ". The columns are "
              + names
              + ".");
    }
    return names.indexOf(found.get(0));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && columns.equals(row.columns)
        && Arrays.deepEquals(values, row.values);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(values);
  }

  @Override
  public String toString() {
    return ValueText.of(ColumnType.struct(columns), this);
  }
}
