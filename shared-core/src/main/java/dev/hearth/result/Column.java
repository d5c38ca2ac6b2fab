package dev.hearth.result;

import org.jspecify.annotations.Nullable;

/** A column of a result, or a field of a struct. */
public record Column(String name, ColumnType type, boolean nullable, @Nullable String comment) {
  /** A nullable column with no comment. */
  public static Column of(String name, ColumnType type) {
    return new Column(name, type, true, null);
  }
}
