package dev.hearth.models.time;

import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The length of a model's intervals, from the shortest to the longest. */
public enum Cron {
  HOURLY(ChronoUnit.HOURS),
  DAILY(ChronoUnit.DAYS),
  MONTHLY(ChronoUnit.MONTHS);

  private final ChronoUnit unit;

  Cron(ChronoUnit unit) {
    this.unit = unit;
  }

  /** Whether each interval is made of whole units of this length. */
  public boolean isMadeOf(ChronoUnit grain) {
    return grain.compareTo(unit) <= 0;
  }

  /** The start of the interval that holds this time. */
  public LocalDateTime floor(LocalDateTime time) {
    return this == MONTHLY
        ? time.truncatedTo(ChronoUnit.DAYS).withDayOfMonth(1)
        : time.truncatedTo(unit);
  }

  /** Every interval that the range touches. */
  public Range widen(Range range) {
    return new Range(floor(range.from()), floor(range.last()).plus(1, unit));
  }

  /** The range, with this many intervals before it. */
  public Range extendBack(Range range, int intervals) {
    return new Range(range.from().minus(intervals, unit), range.until());
  }

  /** The ranges in order, cut into pieces of at most this many intervals. */
  public List<Range> split(Ranges ranges, int most) {
    List<Range> pieces = new ArrayList<>();
    for (Range range : ranges.list()) {
      LocalDateTime from = range.from();
      while (from.isBefore(range.until())) {
        Range piece = new Range(from, from.plus(most, unit)).within(range);
        pieces.add(piece);
        from = piece.until();
      }
    }
    return pieces;
  }

  /** As a header spells it. */
  @Override
  public String toString() {
    return "@" + name().toLowerCase(Locale.ROOT);
  }
}
