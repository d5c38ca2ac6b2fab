package dev.hearth.result;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.Base64;

/** The exact text of a value: ISO 8601 for times and intervals, base64, and JSON where nested. */
public final class ValueText {
  private ValueText() {}

  public static String of(ColumnType type, Object value) {
    return switch (type.kind()) {
      case VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, STRING, DATE -> value.toString();
      case FLOAT -> NumberOutput.toString((float) value, /* useFastWriter= */ true);
      case DOUBLE -> NumberOutput.toString((double) value, /* useFastWriter= */ true);
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case BINARY -> Base64.getEncoder().encodeToString((byte[]) value);
      case TIME -> time(new StringBuilder(15), (LocalTime) value).toString();
      case TIMESTAMP_NTZ -> dateTime((LocalDateTime) value).toString();
      case TIMESTAMP -> timestamp((OffsetDateTime) value);
      case YEAR_MONTH_INTERVAL -> ((Period) value).isZero() ? "P0M" : value.toString();
      case DAY_TIME_INTERVAL -> dayTime((Duration) value);
      case CALENDAR_INTERVAL -> calendar((CalendarInterval) value);
      case ARRAY, MAP, STRUCT, VARIANT, SPATIAL ->
          Json.text(json -> ValueJson.write(json, type, value));
    };
  }

  private static String timestamp(OffsetDateTime value) {
    String offset = value.getOffset().getTotalSeconds() == 0 ? "+00:00" : value.getOffset().getId();
    return dateTime(value.toLocalDateTime()).append(offset).toString();
  }

  private static StringBuilder dateTime(LocalDateTime value) {
    return time(new StringBuilder(32).append(value.toLocalDate()).append('T'), value.toLocalTime());
  }

  /** Always with seconds; with six digits more unless they would all be zero. */
  private static StringBuilder time(StringBuilder text, LocalTime time) {
    digits(text, time.getHour(), 10).append(':');
    digits(text, time.getMinute(), 10).append(':');
    digits(text, time.getSecond(), 10);
    int micros = time.getNano() / 1000;
    return micros == 0 ? text : digits(text.append('.'), micros, 100_000);
  }

  private static StringBuilder digits(StringBuilder text, int value, int firstPlace) {
    for (int place = firstPlace; place > 0; place /= 10) {
      text.append((char) ('0' + value / place % 10));
    }
    return text;
  }

  private static String dayTime(Duration value) {
    Duration size = value.abs();
    return (value.isNegative() ? "-" : "")
        + join(size.toDays() == 0 ? "" : size.toDays() + "D", size.minusDays(size.toDays()));
  }

  private static String calendar(CalendarInterval value) {
    Period period = Period.of(0, value.months(), value.days()).normalized();
    return join(
        period.isZero() ? "" : period.toString().substring(1),
        Duration.of(value.microseconds(), ChronoUnit.MICROS));
  }

  private static String join(String dateParts, Duration time) {
    boolean showsTime = dateParts.isEmpty() || !time.isZero();
    return "P" + dateParts + (showsTime ? time.toString().substring(1) : "");
  }
}
