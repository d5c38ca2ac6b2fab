package dev.hearth.models.time;

import dev.hearth.error.InputException;
import dev.hearth.error.Secrets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;

/** The UTC time from {@code from} up to, and not including, {@code until}. */
public record Range(LocalDateTime from, LocalDateTime until) {
  /** All the time that a model can cover. */
  public static final Range ALWAYS =
      new Range(LocalDate.of(1900, 1, 1).atStartOfDay(), LocalDate.of(10_000, 1, 1).atStartOfDay());

  /** The whole of a day such as {@code 2024-03-05}, or the instant {@code 2024-03-05 10:00}. */
  public static Range parse(String text) {
    try {
      Range range;
      if (text.length() <= 10) {
        LocalDateTime day = LocalDate.parse(text).atStartOfDay();
        range = new Range(day, day.plusDays(1));
      } else {
        LocalDateTime time = LocalDateTime.parse(text.replace(' ', 'T').replaceFirst("Z$", ""));
        time = time.truncatedTo(ChronoUnit.SECONDS);
        range = new Range(time, time.plusSeconds(1));
      }
      if (!range.within(ALWAYS).isEmpty()) {
        return range;
      }
    } catch (DateTimeParseException ignored) {
      // One message serves both faults.
    }
    throw new InputException(
        "'%s' is not a UTC day or time from 1900 on. Write 2024-03-05 or 2024-03-05 10:00."
            .formatted(Secrets.excerpt(text, 40)));
  }

  public boolean isEmpty() {
    return !from.isBefore(until);
  }

  /** The part that both share, which may be empty. */
  public Range within(Range other) {
    return new Range(
        from.isAfter(other.from) ? from : other.from,
        until.isBefore(other.until) ? until : other.until);
  }

  /** The last microsecond. */
  public LocalDateTime last() {
    return until.minus(1, ChronoUnit.MICROS);
  }

  /** Both ends included, as {@code 2024-03-05 to 2024-03-07}. */
  @Override
  public String toString() {
    if (!from.toLocalTime().equals(LocalTime.MIDNIGHT)
        || !until.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      return (from + " to " + last().truncatedTo(ChronoUnit.MINUTES)).replace('T', ' ');
    }
    LocalDate last = last().toLocalDate();
    return from.toLocalDate() + (last.equals(from.toLocalDate()) ? "" : " to " + last);
  }
}
