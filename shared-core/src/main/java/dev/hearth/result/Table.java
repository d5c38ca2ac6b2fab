package dev.hearth.result;

import java.util.Iterator;
import java.util.List;

/**
 * A result held in memory.
 *
 * @param truncated whether there were more rows than the limit
 */
public record Table(List<Column> columns, List<Row> rows, boolean truncated) {
  public Table {
    columns = List.copyOf(columns);
    rows = List.copyOf(rows);
  }

  /** A whole table from lists of values, of the classes that {@link Row} names. */
  public static Table of(List<Column> columns, List<? extends List<?>> values) {
    return new Table(columns, values.stream().map(row -> Row.of(columns, row)).toList(), false);
  }

  /** These rows, for code that reads any result. */
  public Rows open() {
    Iterator<Row> remaining = rows.iterator();
    return new Rows() {
      @Override
      public List<Column> columns() {
        return columns;
      }

      @Override
      public boolean truncated() {
        return truncated;
      }

      @Override
      public boolean hasNext() {
        return remaining.hasNext();
      }

      @Override
      public Row next() {
        return remaining.next();
      }

      @Override
      public void close() {}
    };
  }
}
