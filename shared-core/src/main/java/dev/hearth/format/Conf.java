package dev.hearth.format;

import dev.hearth.error.Secrets;

/** One setting, as {@code spark-submit --conf} takes it. {@link #toString} hides a secret. */
public record Conf(String key, String value) {
  private static final Syntax SYNTAX = new Syntax("setting", "spark.sql.shuffle.partitions=8");

  public Conf {
    if (key.isBlank()) {
      throw SYNTAX.refuse("the key is missing");
    }
    if (key.contains("=")) {
      throw SYNTAX.refuse("a key cannot hold =");
    }
  }

  /** Splits at the first {@code =}, and keeps both sides as they are. */
  public static Conf parse(String text) {
    int equals = text.indexOf('=');
    if (equals < 0) {
      throw SYNTAX.refuse("it has no =");
    }
    return new Conf(text.substring(0, equals), text.substring(equals + 1));
  }

  /** This setting with {@value Secrets#MASK} for a secret. */
  public Conf masked() {
    return new Conf(key, Secrets.maskValue(key.strip(), value));
  }

  public String text() {
    return key + "=" + value;
  }

  @Override
  public String toString() {
    return masked().text();
  }
}
