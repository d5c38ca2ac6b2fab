package dev.hearth.advice;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Date patterns as other databases and {@code strftime} spell them. */
final class DatePatterns {
  static final String SPELLING =
      "Spark's date patterns are Java's, and case matters: 'yyyy-MM-dd HH:mm:ss.SSS', with MMM or"
          + " MMMM for a month's name and E for a day's. Put other letters in quotes: \"'T'\".";

  private record Slip(Pattern shape, String note) {
    Slip(String shape, String note) {
      this(Pattern.compile(shape), note);
    }
  }

  private static final List<Slip> SLIPS =
      List.of(
          new Slip(
              "%[a-zA-Z].*%[a-zA-Z]|^%[a-zA-Z]$",
              "% has no meaning in a date pattern. " + SPELLING),
          new Slip(
              "^[^MHhKks]*(y\\W?m|m\\W?d|d\\W?m|m\\W?y)|^[^M]*(y\\W?mm\\W?d|d\\W?mm\\W?y|mm\\W?dd\\W?y)",
              "In a date pattern mm is minutes. The month is MM, as in 'yyyy-MM-dd'."),
          new Slip(
              "[Hh]:M|M:[sS]|HHMM",
              "In a date pattern MM is the month. Minutes are mm, as in 'HH:mm:ss'."),
          new Slip(
              "M\\W?DD?(?!D)|(?<!D)DD?\\W?M",
              "In a date pattern DD is the day of the year. The day of the month is dd."),
          new Slip("[mM]:S", "In a date pattern SS is a fraction of a second. Seconds are ss."),
          new Slip(
              "^[^aB]*hh[^aB]*$",
              "In a date pattern hh runs from 1 to 12. Write HH for 0 to 23, or add a for AM or PM."));

  private DatePatterns() {}

  /** What is likely wrong with a pattern that Spark accepts. */
  static Optional<String> slip(String pattern) {
    // to_char also takes patterns for numbers.
    if (pattern.length() > 100 || pattern.matches("[$LS]*[09].*")) {
      return Optional.empty();
    }
    String letters = pattern.replaceAll("'[^']*'", " ");
    return SLIPS.stream()
        .filter(slip -> slip.shape().matcher(letters).find())
        .map(Slip::note)
        .findFirst();
  }
}
