package dev.hearth.kernel.chart;

import static java.util.stream.Collectors.joining;

import dev.hearth.kernel.display.Wording;
import dev.hearth.result.ColumnType;
import dev.hearth.result.Row;
import dev.hearth.result.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A bar, line or scatter chart: one mark for each row and y column. */
final class Plot {
  private static final int MAX_GUESSED_COLORS = 20;

  /** About as many characters as fit side by side under the chart. */
  private static final int AXIS_CHARACTERS = 80;

  private final Axes axes;
  private final List<Row> rows;
  private final boolean bars;
  private final boolean continuous;
  private final long colors;
  private final List<Map<String, Object>> points = new ArrayList<>();
  private long leftOut;

  Plot(Axes axes, Table table) {
    this.axes = axes;
    this.rows = table.rows();
    this.bars = axes.kind() == Chart.Kind.BAR;
    this.continuous =
        !bars && (axes.type(axes.x()).isNumeric() || Axes.isTime(axes.type(axes.x())));
    long distinct =
        axes.color() == Axes.NONE
            ? 0
            : rows.stream().map(row -> row.text(axes.color())).distinct().count();
    this.colors =
        axes.y().size() > 1
            ? axes.y().size()
            : axes.colorIsGuess() && distinct > MAX_GUESSED_COLORS ? 0 : distinct;
  }

  Chart draw() {
    for (Row row : rows) {
      axes.y().forEach(y -> add(row, y));
    }
    String across = axes.name(axes.x());
    String up = axes.y().stream().map(axes::name).collect(joining(", "));
    String legend = axes.color() == Axes.NONE ? "column" : axes.name(axes.color());
    Map<String, Object> encoding = new LinkedHashMap<>();
    encoding.put(
        "x",
        continuous
            ? VegaLite.continuous("x", axes.type(axes.x()), across, false)
            : categories(across));
    encoding.put(
        "y", VegaLite.continuous("y", ColumnType.DOUBLE, up, axes.kind() != Chart.Kind.SCATTER));
    List<Object> tooltip = new ArrayList<>();
    tooltip.add(VegaLite.channel("xText", "nominal", across));
    tooltip.add(VegaLite.channel("yText", "nominal", up));
    if (colors > 0) {
      encoding.put("color", VegaLite.colors(legend, colors));
      tooltip.add(VegaLite.channel("color", "nominal", legend));
    }
    if (bars && axes.y().size() > 1) {
      // Different measures do not add up, so they stand side by side.
      encoding.put("xOffset", Map.of("field", "color"));
    }
    encoding.put("tooltip", tooltip);
    String shown =
        up + " by " + across + (colors > 0 && axes.color() != Axes.NONE ? " and " + legend : "");
    return new Chart(VegaLite.spec(mark(), encoding, points), summary(shown));
  }

  private void add(Row row, int y) {
    double height = VegaLite.position(row.get(y));
    double place = continuous ? VegaLite.position(row.get(axes.x())) : 0;
    if (!Double.isFinite(height) || !Double.isFinite(place)) {
      leftOut++;
      return;
    }
    String label = VegaLite.label(row, axes.x());
    Map<String, Object> point = new LinkedHashMap<>();
    point.put("x", continuous ? place : label);
    point.put("y", height);
    point.put("xText", label);
    point.put("yText", VegaLite.label(row, y));
    if (colors > 0) {
      point.put(
          "color", axes.color() == Axes.NONE ? axes.name(y) : VegaLite.label(row, axes.color()));
    }
    points.add(point);
  }

  /** Text keeps the query's order; numbers and times take their own. */
  private Map<String, Object> categories(String title) {
    int x = axes.x();
    Stream<Row> ordered =
        axes.type(x).isNumeric() || Axes.isTime(axes.type(x))
            ? rows.stream().sorted(Comparator.comparingDouble(row -> VegaLite.position(row.get(x))))
            : rows.stream();
    List<String> labels = ordered.map(row -> VegaLite.label(row, x)).distinct().toList();
    int widest = labels.stream().mapToInt(String::length).max().orElse(0);
    Map<String, Object> channel = VegaLite.channel("x", "ordinal", title);
    channel.put("scale", Map.of("domain", labels));
    channel.put(
        "axis",
        Map.of(
            "labelAngle",
            (widest + 1L) * labels.size() <= AXIS_CHARACTERS ? 0 : -40,
            "labelOverlap",
            labels.size() > 40));
    return channel;
  }

  private Map<String, Object> mark() {
    return switch (axes.kind()) {
      case LINE -> Map.of("type", "line", "strokeWidth", 2, "point", points.size() <= 100);
      case SCATTER -> Map.of("type", "circle", "size", points.size() <= 500 ? 50 : 20);
      case BAR, HISTOGRAM -> Map.of("type", "bar");
    };
  }

  private String summary(String shown) {
    String kind = bars ? "Bar" : axes.kind() == Chart.Kind.LINE ? "Line" : "Scatter";
    Comparator<Map<String, Object>> byHeight =
        Comparator.comparingDouble(point -> VegaLite.position(point.get("y")));
    String range =
        points.isEmpty()
            ? ""
            : ", from %s to %s"
                .formatted(
                    describe(Collections.min(points, byHeight)),
                    describe(Collections.max(points, byHeight)));
    return "%s chart of %s: %s%s.%s"
        .formatted(
            kind, shown, Wording.count(rows.size(), "row"), range, VegaLite.leftOut(leftOut));
  }

  private static String describe(Map<String, Object> point) {
    return point.get("yText")
        + " ("
        + Wording.abbreviate(String.valueOf(point.get("xText")), 40)
        + ")";
  }
}
