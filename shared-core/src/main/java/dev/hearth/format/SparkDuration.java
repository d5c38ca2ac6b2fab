package dev.hearth.format;

import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.network.util.JavaUtils;

/**
 * A length of time as Spark's settings take it, such as {@code 90s}. It may be negative: many
 * settings take {@code -1} for "never".
 *
 * @param suffix the unit as written, in lower case; empty means milliseconds
 */
public record SparkDuration(long value, String suffix) {
  private static final Syntax SYNTAX = new Syntax("duration", "90s or 5min");
  private static final Pattern TEXT = Pattern.compile("(-?\\d++)([a-zA-Z]*+)");
  private static final List<String> LARGEST_FIRST = List.of("d", "h", "m", "s");

  public SparkDuration {
    suffix = suffix.toLowerCase(Locale.ROOT);
    microsIn(suffix);
  }

  public static SparkDuration parse(String text) {
    Matcher match = TEXT.matcher(text.trim());
    if (!match.matches()) {
      throw SYNTAX.refuse(Syntax.show(text) + " is not a whole number followed by one unit");
    }
    try {
      return new SparkDuration(Long.parseLong(match.group(1)), match.group(2));
    } catch (NumberFormatException e) {
      throw SYNTAX.refuse("it is too large");
    }
  }

  /** The time in the largest unit that holds it exactly. */
  public static SparkDuration ofMillis(long ms) {
    SparkDuration time = new SparkDuration(ms, "ms");
    for (String unit : LARGEST_FIRST) {
      if (ms != 0 && ms % new SparkDuration(1, unit).ms() == 0) {
        return time.in(unit);
      }
    }
    return time;
  }

  /** The same time in another unit. Refuses a result that would need rounding. */
  public SparkDuration in(String unit) {
    BigInteger[] result =
        BigInteger.valueOf(value)
            .multiply(BigInteger.valueOf(microsIn(suffix)))
            .divideAndRemainder(BigInteger.valueOf(microsIn(unit)));
    if (result[1].signum() != 0) {
      throw SYNTAX.refuse(text() + " is not a whole number of " + unit + "; use a smaller unit");
    }
    if (result[0].bitLength() >= Long.SIZE) {
      throw SYNTAX.refuse("it is too large; use a larger unit");
    }
    return new SparkDuration(result[0].longValue(), unit);
  }

  /** Whole milliseconds, as Spark counts them. */
  public long ms() {
    return JavaUtils.timeStringAsMs(text());
  }

  /**
   * The unit's short name: {@code us}, {@code ms}, {@code s}, {@code m}, {@code h} or {@code d}.
   */
  public String unit() {
    return switch (suffix) {
      case "" -> "ms";
      case "min" -> "m";
      default -> suffix;
    };
  }

  /** This time in whole milliseconds. */
  public Duration toDuration() {
    return Duration.ofMillis(ms());
  }

  public String text() {
    return value + suffix;
  }

  private static long microsIn(String unit) {
    try {
      if (unit.chars().allMatch(Character::isLetter)) {
        return JavaUtils.timeStringAs(unit.isEmpty() ? "1ms" : "1" + unit, TimeUnit.MICROSECONDS);
      }
    } catch (NumberFormatException e) {
      // Refused below, in fewer words than Spark's.
    }
    throw SYNTAX.refuse(Syntax.show(unit) + " is not a unit; use us, ms, s, m, min, h or d");
  }

  @Override
  public String toString() {
    return text();
  }
}
