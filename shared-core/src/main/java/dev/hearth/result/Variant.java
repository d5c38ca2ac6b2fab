package dev.hearth.result;

/** A value of Spark's {@code variant} type, as JSON text. */
public record Variant(String json) {}
