package dev.hearth.catalog;

/**
 * Where names without a qualifier are looked up.
 *
 * @param database as SQL writes it; empty in a catalog that has no current database
 */
public record Namespace(String catalog, String database) {}
