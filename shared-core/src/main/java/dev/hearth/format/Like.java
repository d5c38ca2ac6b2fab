package dev.hearth.format;

import dev.hearth.error.Position;

/**
 * A {@code LIKE} pattern that matches one string and no other.
 *
 * @param value the string that it matches
 */
public record Like(String value) {
  private static final Syntax SYNTAX = new Syntax("LIKE pattern", "100\\% or order\\_id");
  private static final String SPECIAL = "%_\\";

  /** Reads a pattern, and refuses one that holds a wildcard. */
  public static Like parse(String text) {
    StringBuilder value = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '%' || c == '_') {
        throw SYNTAX.refuse(
            c + " is a wildcard, so the pattern stands for no single value", Position.at(text, i));
      }
      if (c == '\\') {
        if (i + 1 == text.length() || SPECIAL.indexOf(text.charAt(i + 1)) < 0) {
          throw SYNTAX.refuse("a backslash must come before %, _ or \\", Position.at(text, i));
        }
        c = text.charAt(++i);
      }
      value.append(c);
    }
    return new Like(value.toString());
  }

  /** The pattern, not in quotes: bind it, or put it in SQL as a {@link Literal}. */
  public String text() {
    return value.replace("\\", "\\\\").replace("%", "\\%").replace("_", "\\_");
  }

  @Override
  public String toString() {
    return text();
  }
}
