package dev.hearth.format;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The name of a table or view: {@code table}, {@code database.table} or {@code
 * catalog.database.table}. Some catalogs nest databases, so there may be more parts.
 *
 * @param parts the parts themselves, without quotes
 */
public record TableName(List<String> parts) {
  private static final Syntax SYNTAX = new Syntax("table name", "sales.orders or sales.`my table`");

  public TableName {
    parts = List.copyOf(parts);
    if (parts.isEmpty() || parts.contains("")) {
      throw SYNTAX.refuse("a name is missing");
    }
  }

  public static TableName of(String... parts) {
    return new TableName(List.of(parts));
  }

  /** The name with these parts, each taken as it is. A catalog needs a database. */
  public static TableName in(@Nullable String catalog, @Nullable String database, String table) {
    if (catalog != null && database == null) {
      throw SYNTAX.refuse("a catalog needs a database, or Spark takes it for one");
    }
    List<String> parts = new ArrayList<>();
    if (catalog != null) {
      parts.add(catalog);
    }
    if (database != null) {
      parts.add(database);
    }
    parts.add(table);
    return new TableName(parts);
  }

  /** Reads a name as SQL has it. A dot inside backticks is part of the name. */
  public static TableName parse(String text) {
    return new TableName(new SqlCursor(SYNTAX, text).onlyNames());
  }

  /** The first of three or more parts. */
  public @Nullable String catalog() {
    return parts.size() > 2 ? parts.get(0) : null;
  }

  /** The parts between catalog and table, joined with dots. Not quoted, so not for SQL. */
  public @Nullable String database() {
    int last = parts.size() - 1;
    return last == 0 ? null : String.join(".", parts.subList(last == 1 ? 0 : 1, last));
  }

  public String table() {
    return parts.get(parts.size() - 1);
  }

  /** The name with backticks on the parts that need them, safe to put in SQL. */
  public String text() {
    return new QualifiedIdentifier(parts).textIfNeeded();
  }

  @Override
  public String toString() {
    return text();
  }
}
