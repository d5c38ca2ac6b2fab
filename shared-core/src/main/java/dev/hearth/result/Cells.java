package dev.hearth.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntervalMonthDayNanoVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeStampMicroTZVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/** One Arrow vector, read as the Java values that {@link Row} names. */
final class Cells {
  private final FieldVector vector;
  private final IntFunction<Object> present;

  private Cells(ColumnType type, FieldVector vector) {
    this.vector = vector;
    this.present = reader(type, vector);
  }

  /** Vectors are matched to columns by place: Spark renames repeated names in Arrow. */
  static List<Cells> of(List<Column> columns, List<FieldVector> vectors) {
    List<Cells> cells = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      cells.add(new Cells(columns.get(i).type(), vectors.get(i)));
    }
    return cells;
  }

  static Row row(List<Column> columns, List<Cells> cells, int index) {
    @Nullable Object[] values = new Object[cells.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = cells.get(i).get(index);
    }
    return new Row(columns, values);
  }

  private @Nullable Object get(int index) {
    return vector.isNull(index) ? null : present.apply(index);
  }

  private static IntFunction<Object> reader(ColumnType type, FieldVector vector) {
    return switch (type.kind()) {
      case VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, BINARY ->
          vector::getObject;
      case STRING -> i -> new String(((VariableWidthFieldVector) vector).get(i), UTF_8);
      case DATE -> i -> LocalDate.ofEpochDay(((DateDayVector) vector).get(i));
      case TIME -> i -> LocalTime.ofNanoOfDay(((TimeNanoVector) vector).get(i));
      case TIMESTAMP -> {
        ZoneId zone = zone(((TimeStampMicroTZVector) vector).getTimeZone());
        yield i -> OffsetDateTime.ofInstant(instant(vector, i), zone);
      }
      case TIMESTAMP_NTZ -> i -> LocalDateTime.ofInstant(instant(vector, i), ZoneOffset.UTC);
      case YEAR_MONTH_INTERVAL ->
          i -> Period.ofMonths(((IntervalYearVector) vector).get(i)).normalized();
      case DAY_TIME_INTERVAL ->
          i -> Duration.of(DurationVector.get(vector.getDataBuffer(), i), ChronoUnit.MICROS);
      case CALENDAR_INTERVAL ->
          i ->
              new CalendarInterval(
                  IntervalMonthDayNanoVector.getMonths(vector.getDataBuffer(), i),
                  IntervalMonthDayNanoVector.getDays(vector.getDataBuffer(), i),
                  IntervalMonthDayNanoVector.getNanoseconds(vector.getDataBuffer(), i) / 1000);
      case ARRAY -> array(type, (ListVector) vector);
      case MAP -> map(type, (ListVector) vector);
      case STRUCT, SPATIAL -> {
        List<Cells> fields = of(type.children(), vector.getChildrenFromFields());
        yield i -> row(type.children(), fields, i);
      }
      case VARIANT -> variant((StructVector) vector);
    };
  }

  /** Spark passes the session's setting on as typed, and it also takes {@code PST} and +1:00. */
  private static ZoneId zone(String setting) {
    String padded =
        setting
            .replaceFirst("([+-])(\\d):", "$10$2:")
            .replaceFirst("([+-]\\d\\d):(\\d)$", "$1:0$2");
    return ZoneId.of(padded, ZoneId.SHORT_IDS);
  }

  private static Instant instant(FieldVector vector, int index) {
    return Instant.EPOCH.plus(((TimeStampVector) vector).get(index), ChronoUnit.MICROS);
  }

  private static IntFunction<Object> array(ColumnType type, ListVector vector) {
    Cells elements = new Cells(type.child(0), vector.getDataVector());
    return i -> {
      List<@Nullable Object> list = new ArrayList<>();
      for (int at = vector.getElementStartIndex(i); at < vector.getElementEndIndex(i); at++) {
        list.add(elements.get(at));
      }
      return list;
    };
  }

  private static IntFunction<Object> map(ColumnType type, ListVector vector) {
    List<Cells> entry = of(type.children(), vector.getDataVector().getChildrenFromFields());
    return i -> {
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int at = vector.getElementStartIndex(i); at < vector.getElementEndIndex(i); at++) {
        map.put(requireNonNull(entry.get(0).get(at)), entry.get(1).get(at));
      }
      return map;
    };
  }

  private static IntFunction<Object> variant(StructVector vector) {
    FieldVector value = vector.getChild("value");
    FieldVector metadata = vector.getChild("metadata");
    return i ->
        new Variant(
            new org.apache.spark.types.variant.Variant(
                    (byte[]) value.getObject(i), (byte[]) metadata.getObject(i))
                .toJson(ZoneOffset.UTC));
  }
}
