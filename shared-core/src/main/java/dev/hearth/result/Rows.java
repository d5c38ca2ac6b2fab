package dev.hearth.result;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * A result that is read once, a row at a time, by one thread. Closing it before the end stops the
 * job that produces it.
 */
public interface Rows extends Iterator<Row>, AutoCloseable {
  /** Every column with its type, also when there are no rows. Empty for most commands. */
  List<Column> columns();

  /** Whether there were more rows than the limit. Known once {@link #hasNext} returned false. */
  boolean truncated();

  @Override
  void close();

  /** Reads the remaining rows into memory, and closes this result. */
  default Table toTable() {
    try (Rows rows = this) {
      List<Row> all = new ArrayList<>();
      rows.forEachRemaining(all::add);
      return new Table(columns(), all, truncated());
    }
  }
}
