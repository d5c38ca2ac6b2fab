package dev.hearth.session;

/** A NULL to bind, with the SQL type that values of this Java class have. */
public record TypedNull(Class<?> type) {
  public static TypedNull of(Class<?> type) {
    return new TypedNull(type);
  }
}
