package dev.hearth.format;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.network.util.JavaUtils;

/**
 * A size as Spark's settings take it, such as {@code 512m}. Units are powers of 1024.
 *
 * @param suffix the unit as written, in lower case; empty means bytes
 */
public record Memory(long value, String suffix) {
  private static final Syntax SYNTAX = new Syntax("memory size", "512m or 2g");
  private static final Pattern TEXT = Pattern.compile("(\\d++)([a-zA-Z]*+)");
  private static final List<String> LARGEST_FIRST = List.of("p", "t", "g", "m", "k");

  public Memory {
    suffix = suffix.toLowerCase(Locale.ROOT);
    if (value < 0) {
      throw SYNTAX.refuse("it is negative");
    }
    if (value > Long.MAX_VALUE / bytesIn(suffix)) {
      throw SYNTAX.refuse("it is too large");
    }
  }

  public static Memory parse(String text) {
    Matcher match = TEXT.matcher(text.trim());
    if (!match.matches()) {
      throw SYNTAX.refuse(
          Syntax.show(text)
              + (text.contains(".")
                  ? " has a fraction, which Spark does not take; use a smaller unit"
                  : " is not a whole number followed by a unit"));
    }
    try {
      return new Memory(Long.parseLong(match.group(1)), match.group(2));
    } catch (NumberFormatException e) {
      throw SYNTAX.refuse("it is too large");
    }
  }

  /** The size in the largest unit that holds it exactly. */
  public static Memory ofBytes(long bytes) {
    Memory size = new Memory(bytes, "b");
    for (String unit : LARGEST_FIRST) {
      if (bytes != 0 && bytes % bytesIn(unit) == 0) {
        return size.in(unit);
      }
    }
    return size;
  }

  /** The same size in another unit. Refuses a result that would need rounding. */
  public Memory in(String unit) {
    long each = bytesIn(unit);
    if (bytes() % each != 0) {
      throw SYNTAX.refuse(
          ofBytes(bytes()) + " is not a whole number of " + unit + "; use a smaller unit");
    }
    return new Memory(bytes() / each, unit);
  }

  public long bytes() {
    return value * bytesIn(suffix);
  }

  /** Whole mebibytes, rounded down as Spark does. */
  public long mib() {
    return bytes() >> 20;
  }

  public String text() {
    return value + suffix;
  }

  private static long bytesIn(String unit) {
    try {
      if (unit.chars().allMatch(Character::isLetter)) {
        return JavaUtils.byteStringAsBytes("1" + unit);
      }
    } catch (NumberFormatException e) {
      // Refused below, in fewer words than Spark's.
    }
    throw SYNTAX.refuse(
        Syntax.show(unit) + " is not a unit; use b, or k, m, g, t or p alone or with b, i or ib");
  }

  @Override
  public String toString() {
    return text();
  }
}
