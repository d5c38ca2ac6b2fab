package dev.hearth.catalog;

import dev.hearth.format.Identifier;
import org.jspecify.annotations.Nullable;

/**
 * A table or a view in a listing.
 *
 * @param database as SQL writes it; null for a temp view
 * @param name its own name, unquoted
 */
public record Relation(@Nullable String database, String name, boolean temporary) {
  /** The name with its database, as SQL writes it. */
  public String sqlName() {
    return (database == null ? "" : database + ".") + new Identifier(name).textIfNeeded();
  }
}
