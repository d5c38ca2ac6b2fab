package dev.hearth.kernel.chart;

import dev.hearth.error.InputException;
import dev.hearth.format.Identifier;
import dev.hearth.kernel.display.Wording;
import dev.hearth.result.Column;
import dev.hearth.result.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Which columns a chart shows, by their places in the result.
 *
 * @param y empty for a histogram
 * @param color {@link #NONE} if there is none
 * @param colorIsGuess whether the colour may be dropped if it has too many values to tell apart
 */
record Axes(
    Chart.Kind kind,
    List<Column> columns,
    int x,
    List<Integer> y,
    int color,
    boolean colorIsGuess) {
  static final int NONE = -1;

  static Axes choose(List<Column> columns, Chart.Choices given) {
    List<Integer> y = new ArrayList<>();
    given.y().forEach(name -> y.add(find(columns, name)));
    int x = given.x() == null ? NONE : find(columns, given.x());
    int color = given.color() == null ? NONE : find(columns, given.color());
    List<Integer> free = new ArrayList<>(IntStream.range(0, columns.size()).boxed().toList());
    free.removeAll(y);
    free.removeAll(List.of(x, color));
    Predicate<Column> number = column -> column.type().isNumeric();
    Predicate<Column> measure = number.and(column -> !column.name().matches("(?is)(.*_)?id"));
    Predicate<Column> time = column -> isTime(column.type());
    Predicate<Column> label = column -> isLabel(column.type());

    Chart.Kind kind = given.kind();
    if (x == NONE) {
      List<Predicate<Column>> wanted =
          switch (kind == null ? Chart.Kind.LINE : kind) {
            case BAR -> List.of(label, time, column -> true);
            case LINE -> List.of(time, label, column -> true);
            case SCATTER, HISTOGRAM -> List.of(measure, time, number, column -> true);
          };
      x = take(columns, free, wanted);
    }
    if (x == NONE) {
      throw new InputException("No column is left for the x axis. Name one with --x.");
    }
    if (kind != Chart.Kind.HISTOGRAM && y.isEmpty()) {
      y.add(take(columns, free, List.of(measure, number)));
      y.remove((Integer) NONE);
    }
    if (kind == null) {
      kind = guessKind(columns.get(x).type(), y);
    }
    check(kind, columns, x, y, color);
    boolean guess = color == NONE && y.size() == 1;
    return new Axes(
        kind, columns, x, y, guess ? take(columns, free, List.of(label)) : color, guess);
  }

  private static Chart.Kind guessKind(ColumnType x, List<Integer> y) {
    if (!x.isNumeric() && !isTime(x)) {
      return Chart.Kind.BAR;
    }
    return y.isEmpty() ? Chart.Kind.HISTOGRAM : isTime(x) ? Chart.Kind.LINE : Chart.Kind.SCATTER;
  }

  private static void check(
      Chart.Kind kind, List<Column> columns, int x, List<Integer> y, int color) {
    Column across = columns.get(x);
    if (kind == Chart.Kind.HISTOGRAM) {
      if (!y.isEmpty() || !(across.type().isNumeric() || isTime(across.type()))) {
        throw new InputException(
            "A histogram counts one column of numbers or times, named by --x.");
      }
    } else if (y.isEmpty()) {
      throw new InputException("The chart needs a column of numbers for y, such as count(*).");
    } else if (y.size() > 1 && color != NONE) {
      throw new InputException("Several --y columns each get a colour, so leave out --color.");
    }
    for (int index : y) {
      Column up = columns.get(index);
      if (!up.type().isNumeric()) {
        throw new InputException("--y needs numbers, and " + up.name() + " is " + up.type() + ".");
      }
    }
  }

  private static int take(
      List<Column> columns, List<Integer> free, List<Predicate<Column>> wanted) {
    for (Predicate<Column> fits : wanted) {
      for (int i = 0; i < free.size(); i++) {
        if (fits.test(columns.get(free.get(i)))) {
          return free.remove(i);
        }
      }
    }
    return NONE;
  }

  private static int find(List<Column> columns, String given) {
    String name = given.startsWith("`") ? Identifier.parse(given).name() : given;
    List<String> names = columns.stream().map(Column::name).toList();
    return IntStream.range(0, names.size())
        .filter(
            i ->
                names.contains(name)
                    ? names.get(i).equals(name)
                    : names.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    "The query has no column "
                        + name
                        + ". It has "
                        + String.join(", ", names)
                        + "."));
  }

  static boolean isTime(ColumnType type) {
    return switch (type.kind()) {
      case DATE, TIMESTAMP, TIMESTAMP_NTZ -> true;
      default -> false;
    };
  }

  private static boolean isLabel(ColumnType type) {
    return type.kind() == ColumnType.Kind.STRING || type.kind() == ColumnType.Kind.BOOLEAN;
  }

  String name(int index) {
    return Wording.abbreviate(columns.get(index).name(), 80);
  }

  ColumnType type(int index) {
    return columns.get(index).type();
  }
}
