package dev.hearth.profile;

import dev.hearth.result.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one column or nested field. Values are their exact text, and a figure that does
 * not suit the type is null or empty.
 *
 * @param name the column's name, then {@code .field}, {@code []}, {@code [key]} or {@code [value]}
 * @param count how many values are not NULL; inside an array or a map, entries are counted
 * @param quartiles the values at 25%, 50% and 75%, leaving out NaN
 * @param top the most frequent values with their counts, most frequent first
 * @param length the least and greatest number of characters, bytes or entries
 * @param approximate the figures that are estimates; all others are exact
 */
public record ColumnProfile(
    String name,
    ColumnType type,
    long count,
    long nulls,
    @Nullable Long distinct,
    @Nullable String min,
    @Nullable String max,
    List<String> quartiles,
    Map<String, Long> top,
    List<Long> length,
    Set<Figure> approximate) {

  /** The figures that can be estimates. */
  public enum Figure {
    DISTINCT,
    QUARTILES,
    TOP
  }
}
