package dev.hearth.format;

import java.util.HexFormat;

/**
 * A SQL string literal. Bind a value instead wherever Spark takes a parameter.
 *
 * @param value the string itself, without quotes or escapes
 */
public record Literal(String value) {
  private static final Syntax SYNTAX = new Syntax("string literal", "'it\\'s' or r'C:\\data'");

  /** Reads single, double and raw quoting, with Spark's escapes. */
  public static Literal parse(String text) {
    SqlCursor cursor = new SqlCursor(SYNTAX, text);
    String value = cursor.string();
    cursor.expectEnd("text follows the closing quote");
    return new Literal(value);
  }

  /**
   * The value in single quotes, on one line, safe to put in SQL. The brace of <code>${</code> is
   * escaped, because the server replaces variables before it parses.
   */
  public String text() {
    StringBuilder text = new StringBuilder(value.length() + 2).append('\'');
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      switch (c) {
        case '\'', '\\' -> text.append('\\').append(c);
        case '\n' -> text.append("\\n");
        case '\r' -> text.append("\\r");
        case '\t' -> text.append("\\t");
        case '{' -> text.append(i > 0 && value.charAt(i - 1) == '$' ? "\\{" : "{");
        default -> {
          if (Character.isISOControl(c)) {
            text.append("\\u").append(HexFormat.of().toHexDigits(c));
          } else {
            text.append(c);
          }
        }
      }
    }
    return text.append('\'').toString();
  }

  @Override
  public String toString() {
    return text();
  }
}
