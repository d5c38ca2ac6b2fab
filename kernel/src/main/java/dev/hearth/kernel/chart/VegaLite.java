package dev.hearth.kernel.chart;

import dev.hearth.error.InputException;
import dev.hearth.kernel.display.Wording;
import dev.hearth.result.ColumnType;
import dev.hearth.result.Row;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a Vega-Lite specification. Fields have fixed names, so none needs escaping. */
final class VegaLite {
  /** Readable on white and on black: a chart cannot ask for the theme. */
  private static final String INK = "#80868b";

  private static final String LINES = "#80868b33";
  private static final List<String> COLORS =
      List.of(
          "#4c8bd9", "#f0803c", "#3fae8c", "#d9598c", "#9775d6", "#d9b13b", "#4db8d1", "#a8795a",
          "#85b545", "#98a2ad");

  private VegaLite() {}

  static Map<String, Object> spec(
      Map<String, Object> mark, Map<String, Object> encoding, List<Map<String, Object>> values) {
    Map<String, Object> text =
        Map.of("labelColor", INK, "titleColor", INK, "labelFontSize", 12, "titleFontSize", 12);
    Map<String, Object> axis = new LinkedHashMap<>(text);
    axis.putAll(
        Map.of("gridColor", LINES, "domainColor", LINES, "tickColor", LINES, "titlePadding", 8));
    Map<String, Object> spec = new LinkedHashMap<>();
    spec.put("$schema", "https://vega.github.io/schema/vega-lite/v5.json");
    spec.put("width", 620);
    spec.put("height", 240);
    spec.put("background", "transparent");
    spec.put("mark", mark);
    spec.put("encoding", encoding);
    spec.put(
        "config",
        Map.of(
            "font", "system-ui, sans-serif",
            "axis", axis,
            "axisX", Map.of("grid", false, "labelSeparation", 8),
            "legend", text,
            "title", Map.of("color", INK, "anchor", "start", "fontSize", 14),
            "view", Map.of("stroke", "transparent"),
            "mark", Map.of("color", COLORS.get(0))));
    spec.put("data", Map.of("values", values));
    return spec;
  }

  /** Vega-Lite pastes a title into an expression, where a quote or backslash would end it. */
  static Map<String, Object> channel(String field, String type, String title) {
    String safe = title.replace('"', '”').replace('\\', '∖').replaceAll("\\R", " ");
    return new LinkedHashMap<>(Map.of("field", field, "type", type, "title", safe));
  }

  /** An axis of numbers, or of times that read the same in every browser's zone. */
  static Map<String, Object> continuous(String field, ColumnType type, String title, boolean zero) {
    boolean time = Axes.isTime(type);
    Map<String, Object> channel = channel(field, time ? "temporal" : "quantitative", title);
    channel.put("scale", time ? Map.of("type", "utc") : Map.of("zero", zero));
    return channel;
  }

  static Map<String, Object> colors(String title, long count) {
    Map<String, Object> channel = channel("color", "nominal", title);
    channel.put(
        "scale", count <= COLORS.size() ? Map.of("range", COLORS) : Map.of("scheme", "tableau20"));
    return channel;
  }

  /** A value's place on a continuous axis; NaN if it has none. A time counts as its clock reads. */
  static double position(@Nullable Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    return value == null
        ? Double.NaN
        : (double) clock(value).toInstant(ZoneOffset.UTC).toEpochMilli();
  }

  static LocalDateTime clock(Object time) {
    if (time instanceof LocalDate day) {
      return day.atStartOfDay();
    }
    return time instanceof OffsetDateTime zoned ? zoned.toLocalDateTime() : (LocalDateTime) time;
  }

  /** A value as a category. Cutting a long one would merge it with others, so it is refused. */
  static String label(Row row, int index) {
    String text = row.text(index);
    if (text != null && text.length() > 1000) {
      throw new InputException(
          row.columns().get(index).name()
              + " has values too long for labels. Shorten them with left().");
    }
    return text == null ? "NULL" : text.equals("NULL") ? "\"NULL\"" : text;
  }

  static String leftOut(long values) {
    return values == 0
        ? ""
        : " Not drawn: " + Wording.count(values, "value") + " (NULL, NaN or infinite).";
  }
}
