package dev.hearth.models.state;

import java.time.Instant;

/**
 * One run of one model that had work to do.
 *
 * @param outcome {@code built}, an error's class, or {@value #UNFINISHED}
 */
public record RunRecord(Instant started, String intervals, String outcome) {
  /** It is still going, or was killed. */
  public static final String UNFINISHED = "unfinished";
}
