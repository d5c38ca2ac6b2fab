package dev.hearth.kernel.display;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Counts, times and sizes as people read them. */
public final class Wording {
  private static final List<String> SIZES = List.of("B", "KB", "MB", "GB", "TB", "PB");

  private Wording() {}

  public static String number(long number) {
    return number > -1000 && number < 1000
        ? Long.toString(number)
        : String.format(Locale.ROOT, "%,d", number);
  }

  /** Such as "1 row" or "1,200 rows". */
  public static String count(long number, String noun) {
    return number(number) + " " + noun + (number == 1 ? "" : "s");
  }

  public static String time(Duration time) {
    long millis = time.toMillis();
    if (millis < 1000) {
      return millis + " ms";
    }
    return millis < 60_000
        ? millis / 1000 + "." + millis % 1000 / 100 + " s"
        : time.toMinutes() + " min " + time.toSecondsPart() + " s";
  }

  static String size(long bytes) {
    int unit = Math.min(SIZES.size() - 1, (Long.toString(bytes).length() - 1) / 3);
    return unit == 0
        ? bytes + " B"
        : String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, unit), SIZES.get(unit));
  }

  /** The text, or its start and how much was left out. */
  public static String cut(String text, int most) {
    if (text.length() <= most) {
      return text;
    }
    String start = start(text, most);
    long rest = text.codePointCount(start.length(), text.length());
    return start + "… (" + count(rest, "more character") + ")";
  }

  /** The text, or its start and an ellipsis. */
  public static String abbreviate(String text, int most) {
    return text.length() <= most ? text : start(text, most - 1) + "…";
  }

  private static String start(String text, int length) {
    return text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length);
  }
}
