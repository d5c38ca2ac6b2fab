package dev.hearth.files;

import dev.hearth.result.ColumnType;
import dev.hearth.result.ValueText;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Values as text that a spreadsheet shows as they are, and never runs. */
final class SpreadsheetCells {
  /** A spreadsheet keeps this many digits of a number. */
  private static final int DIGITS = 15;

  private static final Pattern FORMULA = Pattern.compile("[\t\r\n]|[\\s\u00A0]*+[-=+@＝＋－＠]");

  /** What a spreadsheet would turn into a number, a date, a time or a truth value. */
  private static final Pattern CONVERTED =
      Pattern.compile(
          "(?i) *+(?:[($€£]?[.,]?\\d[\\d.,:/ -]*+(?:e[+-]?\\d++|[ap]m|[%)€])?|true|false"
              + "|(?:\\d{1,2}[ ./-]*+)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+(?:[ ./-]*+\\d{1,4})?(?<=\\d|\\d[ ./-]...)) *+");

  private final char decimalMark;
  private final Set<String> notes = new LinkedHashSet<>();

  SpreadsheetCells(char decimalMark) {
    this.decimalMark = decimalMark;
  }

  String text(ColumnType type, Object value) {
    String text = ValueText.of(type, value);
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      boolean exact = value instanceof Long || value instanceof BigDecimal;
      String local = text.replace('.', decimalMark);
      return exact && digits(new BigDecimal(text)) > DIGITS ? asText(local) : local;
    }
    if (value instanceof OffsetDateTime || value instanceof LocalDateTime) {
      // A spreadsheet knows no zones, and takes a time with a T for text.
      return text.replace('T', ' ')
          .replaceFirst("[+-]\\d\\d:\\d\\d$", "")
          .replace('.', decimalMark);
    }
    return value instanceof LocalDate || value instanceof Boolean || value instanceof LocalTime
        ? text
        : asText(text);
  }

  private static int digits(BigDecimal number) {
    return Math.max(number.stripTrailingZeros().precision(), number.precision() - number.scale());
  }

  private String asText(String text) {
    if (FORMULA.matcher(text).lookingAt()) {
      notes.add("Text that a spreadsheet would run as a formula was written with ' before it.");
      return "'" + text;
    }
    if (CONVERTED.matcher(text).matches()) {
      notes.add(
          "Values that a spreadsheet would change, such as 01067 or a long id, end in a tab, which keeps them as text.");
      return text + "\t";
    }
    return text;
  }

  List<String> notes() {
    return List.copyOf(notes);
  }
}
