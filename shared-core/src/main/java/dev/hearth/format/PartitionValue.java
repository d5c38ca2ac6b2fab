package dev.hearth.format;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a {@link PartitionSpec} says about one column. */
public sealed interface PartitionValue {

  /** The constant as SQL; empty for a dynamic column. */
  String text();

  private static Syntax syntax() {
    return new Syntax("partition value", "2024, '01', DATE '2024-01-31', true or NULL");
  }

  /** No value: each row brings its own. */
  record Dynamic() implements PartitionValue {
    @Override
    public String text() {
      return "";
    }
  }

  /** SQL's {@code NULL}. */
  record Null() implements PartitionValue {
    @Override
    public String text() {
      return "NULL";
    }
  }

  /** A string, even if it looks like a number. */
  record Text(String value) implements PartitionValue {
    @Override
    public String text() {
      return new Literal(value).text();
    }
  }

  /** {@code true} or {@code false}. */
  record Flag(boolean value) implements PartitionValue {
    @Override
    public String text() {
      return Boolean.toString(value);
    }
  }

  /** An exact number that keeps its scale, of at most 38 digits. */
  record Numeric(BigDecimal value) implements PartitionValue {
    private static final int MAX_DIGITS = 38;

    static final Pattern TEXT =
        Pattern.compile(
            "(?:\\d{1,99}+(?:[LSY]|(?:\\.\\d{0,99}+)?+(?:E[+-]?\\d{1,3}+)?+(?:[FD]|BD)?+)"
                + "|\\.\\d{1,99}+(?:E[+-]?\\d{1,3}+)?+(?:[FD]|BD)?+)(?![\\w.])",
            Pattern.CASE_INSENSITIVE);

    public Numeric {
      long whole = (long) value.precision() - value.scale();
      if (Math.max(whole, 0) + Math.max(value.scale(), 0) > MAX_DIGITS) {
        throw syntax().refuse("a number has more than " + MAX_DIGITS + " digits");
      }
      value = value.setScale(Math.max(value.scale(), 0));
    }

    /** The value of what {@link #TEXT} matched. Spark prints a double as Java does. */
    static Numeric read(boolean negative, String number) {
      String upper = (negative ? "-" : "") + number.toUpperCase(Locale.ROOT);
      String digits = upper.replaceFirst("(BD|[LSYFD])$", "");
      String suffix = upper.substring(digits.length());
      try {
        return new Numeric(
            new BigDecimal(
                switch (suffix) {
                  case "Y" -> Byte.toString(Byte.parseByte(digits));
                  case "S" -> Short.toString(Short.parseShort(digits));
                  case "L" -> Long.toString(Long.parseLong(digits));
                  case "F" -> Float.toString(Float.parseFloat(digits));
                  case "BD" -> digits;
                  default ->
                      suffix.isEmpty() && !digits.contains("E")
                          ? digits
                          : Double.toString(Double.parseDouble(digits));
                }));
      } catch (NumberFormatException e) {
        throw syntax().refuse(Syntax.show(upper) + " does not fit its type");
      }
    }

    @Override
    public String text() {
      return value.toPlainString();
    }
  }

  /**
   * A string with a type before it, such as {@code DATE '2024-01-31'}. The server judges whether
   * the string fits the type.
   */
  record Typed(String type, String value) implements PartitionValue {
    static final List<String> TYPES =
        List.of("date", "time", "timestamp", "timestamp_ltz", "timestamp_ntz", "interval", "x");

    public Typed {
      type = type.toLowerCase(Locale.ROOT);
      if (!TYPES.contains(type)) {
        throw syntax().refuse("the type must be one of " + String.join(", ", TYPES));
      }
    }

    @Override
    public String text() {
      return type.toUpperCase(Locale.ROOT) + " " + new Literal(value).text();
    }
  }
}
