package dev.hearth.format;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The {@code PARTITION (…)} clause of {@code INSERT}, {@code ALTER TABLE} and the like. */
public record PartitionSpec(List<Partition> partitions) {
  private static final Syntax SYNTAX =
      new Syntax("partition spec", "PARTITION (year=2024, month='01', day)");

  /** One column of the clause. */
  public record Partition(String column, PartitionValue value) {
    public Partition {
      if (column.isEmpty()) {
        throw SYNTAX.refuse("a column has no name");
      }
    }

    private String text() {
      String name = new Identifier(column).textIfNeeded();
      return value instanceof PartitionValue.Dynamic ? name : name + "=" + value.text();
    }
  }

  public PartitionSpec {
    partitions = List.copyOf(partitions);
    if (partitions.isEmpty()) {
      throw SYNTAX.refuse("it has no columns");
    }
    Set<String> seen = new HashSet<>();
    for (Partition partition : partitions) {
      if (!seen.add(partition.column().toLowerCase(Locale.ROOT))) {
        throw SYNTAX.refuse("the column " + Syntax.show(partition.column()) + " appears twice");
      }
    }
  }

  /** Reads the clause. The keyword may be left out, and with it the parentheses. */
  public static PartitionSpec parse(String text) {
    SqlCursor cursor = new SqlCursor(SYNTAX, text);
    boolean enclosed = cursor.acceptCall("PARTITION") || cursor.accept('(');
    List<Partition> partitions = new ArrayList<>();
    do {
      List<String> column = cursor.names();
      if (column.size() > 1) {
        throw cursor.refuse("a dot in a column's name needs backticks");
      }
      partitions.add(
          new Partition(
              column.get(0), cursor.accept('=') ? value(cursor) : new PartitionValue.Dynamic()));
    } while (cursor.accept(','));
    if (enclosed && !cursor.accept(')')) {
      throw cursor.refuse("expected a comma or )");
    }
    cursor.expectEnd(enclosed ? "text follows the closing )" : "expected a comma");
    return new PartitionSpec(partitions);
  }

  private static PartitionValue value(SqlCursor cursor) {
    cursor.accept('='); // SQL takes == for =.
    if (cursor.seesString()) {
      return new PartitionValue.Text(cursor.string());
    } else if (cursor.accept("NULL")) {
      return new PartitionValue.Null();
    } else if (cursor.accept("TRUE")) {
      return new PartitionValue.Flag(true);
    } else if (cursor.accept("FALSE")) {
      return new PartitionValue.Flag(false);
    }
    for (String type : PartitionValue.Typed.TYPES) {
      if (cursor.accept(type)) {
        return new PartitionValue.Typed(type, cursor.string());
      }
    }
    boolean negative = cursor.accept('-');
    String number = cursor.take(PartitionValue.Numeric.TEXT);
    if (number.isEmpty()) {
      throw cursor.refuse("expected a constant; text and dates need quotes");
    }
    return PartitionValue.Numeric.read(negative, number);
  }

  /** The clause with its keyword, safe to put in SQL. */
  public String text() {
    return partitions.stream().map(Partition::text).collect(joining(", ", "PARTITION (", ")"));
  }

  @Override
  public String toString() {
    return text();
  }
}
