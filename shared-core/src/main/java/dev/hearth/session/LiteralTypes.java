package dev.hearth.session;

import dev.hearth.error.InputException;
import dev.hearth.result.CalendarInterval;
import dev.hearth.result.Records;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.connect.proto.DataType;
import org.apache.spark.connect.proto.DataType.KindCase;
import org.jspecify.annotations.Nullable;

/** The SQL types of Java classes, and the one type that holds the values of two. */
final class LiteralTypes {
  static final DataType VOID = type(DataType.Builder::getNullBuilder);

  private static final int MAX_DIGITS = 38;
  private static final List<KindCase> INTEGERS =
      List.of(KindCase.BYTE, KindCase.SHORT, KindCase.INTEGER, KindCase.LONG);
  private static final DataType STRING = type(DataType.Builder::getStringBuilder);
  private static final DataType DOUBLE = type(DataType.Builder::getDoubleBuilder);
  private static final DataType TIMESTAMP = type(DataType.Builder::getTimestampBuilder);
  private static final Map<Class<?>, DataType> SIMPLE =
      Map.ofEntries(
          Map.entry(Boolean.class, type(DataType.Builder::getBooleanBuilder)),
          Map.entry(Byte.class, type(DataType.Builder::getByteBuilder)),
          Map.entry(Short.class, type(DataType.Builder::getShortBuilder)),
          Map.entry(Integer.class, type(DataType.Builder::getIntegerBuilder)),
          Map.entry(Long.class, type(DataType.Builder::getLongBuilder)),
          Map.entry(Float.class, type(DataType.Builder::getFloatBuilder)),
          Map.entry(Double.class, DOUBLE),
          Map.entry(BigDecimal.class, decimal(20, 18)),
          Map.entry(BigInteger.class, decimal(MAX_DIGITS, 0)),
          Map.entry(Character.class, STRING),
          Map.entry(UUID.class, STRING),
          Map.entry(byte[].class, type(DataType.Builder::getBinaryBuilder)),
          Map.entry(LocalDate.class, type(DataType.Builder::getDateBuilder)),
          Map.entry(LocalTime.class, type(type -> type.getTimeBuilder().setPrecision(6))),
          Map.entry(LocalDateTime.class, type(DataType.Builder::getTimestampNtzBuilder)),
          Map.entry(Instant.class, TIMESTAMP),
          Map.entry(OffsetDateTime.class, TIMESTAMP),
          Map.entry(ZonedDateTime.class, TIMESTAMP),
          Map.entry(
              Duration.class,
              type(type -> type.getDayTimeIntervalBuilder().setStartField(0).setEndField(3))),
          Map.entry(
              Period.class,
              type(type -> type.getYearMonthIntervalBuilder().setStartField(0).setEndField(1))),
          Map.entry(CalendarInterval.class, type(DataType.Builder::getCalendarIntervalBuilder)));

  private LiteralTypes() {}

  /** The type of a declared class; void where the declaration does not tell. */
  static DataType ofDeclared(Type declared, int depth) {
    if (declared instanceof ParameterizedType generic
        && generic.getRawType() instanceof Class<?> raw) {
      DataType first = ofDeclared(generic.getActualTypeArguments()[0], depth + 1);
      if (Map.class.isAssignableFrom(raw)) {
        return map(first, ofDeclared(generic.getActualTypeArguments()[1], depth + 1));
      }
      return Collection.class.isAssignableFrom(raw)
          ? array(first)
          : raw == Optional.class ? first : VOID;
    }
    if (!(declared instanceof Class<?> type) || depth > Literals.MAX_DEPTH) {
      return VOID;
    }
    if (CharSequence.class.isAssignableFrom(type) || Enum.class.isAssignableFrom(type)) {
      return STRING;
    }
    DataType simple = SIMPLE.get(MethodType.methodType(type).wrap().returnType());
    if (simple != null || !type.isRecord()) {
      return simple == null ? VOID : simple;
    }
    DataType.Struct.Builder struct = DataType.Struct.newBuilder();
    for (RecordComponent component : Records.components(type)) {
      // Four levels at once, so that a record that holds its own type ends soon.
      addField(struct, component.getName(), ofDeclared(component.getGenericType(), depth + 4));
    }
    return DataType.newBuilder().setStruct(struct).build();
  }

  /** The narrowest type that holds values of both, or null if there is none. */
  static @Nullable DataType common(DataType a, DataType b) {
    if (a.hasNull() || b.hasNull() || a.equals(b)) {
      return a.hasNull() ? b : a;
    }
    if (isNumber(a) && isNumber(b)) {
      return commonNumber(a, b);
    }
    if (a.hasArray() && b.hasArray()) {
      DataType element = common(a.getArray().getElementType(), b.getArray().getElementType());
      return element == null ? null : array(element);
    }
    if (a.hasMap() && b.hasMap()) {
      DataType key = common(a.getMap().getKeyType(), b.getMap().getKeyType());
      DataType value = common(a.getMap().getValueType(), b.getMap().getValueType());
      return key == null || value == null ? null : map(key, value);
    }
    return a.hasStruct() && b.hasStruct() ? commonStruct(a.getStruct(), b.getStruct()) : null;
  }

  private static @Nullable DataType commonStruct(DataType.Struct a, DataType.Struct b) {
    if (a.getFieldsCount() != b.getFieldsCount()) {
      return null;
    }
    DataType.Struct.Builder struct = DataType.Struct.newBuilder();
    for (int i = 0; i < a.getFieldsCount(); i++) {
      DataType field = common(a.getFields(i).getDataType(), b.getFields(i).getDataType());
      if (field == null || !a.getFields(i).getName().equals(b.getFields(i).getName())) {
        return null;
      }
      addField(struct, a.getFields(i).getName(), field);
    }
    return DataType.newBuilder().setStruct(struct).build();
  }

  private static DataType commonNumber(DataType a, DataType b) {
    if (a.hasDouble() || a.hasFloat() || b.hasDouble() || b.hasFloat()) {
      return DOUBLE;
    }
    if (a.hasDecimal() || b.hasDecimal()) {
      return decimal(
          Math.max(wholeDigits(a), wholeDigits(b)),
          Math.max(a.getDecimal().getScale(), b.getDecimal().getScale()));
    }
    return INTEGERS.indexOf(a.getKindCase()) > INTEGERS.indexOf(b.getKindCase()) ? a : b;
  }

  private static int wholeDigits(DataType type) {
    return type.hasDecimal()
        ? type.getDecimal().getPrecision() - type.getDecimal().getScale()
        : type.hasLong() ? 19 : 10;
  }

  private static boolean isNumber(DataType type) {
    return INTEGERS.contains(type.getKindCase())
        || type.hasDecimal()
        || type.hasDouble()
        || type.hasFloat();
  }

  static DataType decimal(long wholeDigits, int scale) {
    if (wholeDigits + scale > MAX_DIGITS) {
      throw new InputException(
          "A bound decimal has at most 38 digits. Bind a double, or bind text and cast it.");
    }
    int precision = (int) Math.max(1, wholeDigits + scale);
    return type(type -> type.getDecimalBuilder().setPrecision(precision).setScale(scale));
  }

  static DataType array(DataType element) {
    return type(type -> type.getArrayBuilder().setElementType(element).setContainsNull(true));
  }

  static DataType map(DataType key, DataType value) {
    return type(
        type ->
            type.getMapBuilder().setKeyType(key).setValueType(value).setValueContainsNull(true));
  }

  static void addField(DataType.Struct.Builder struct, String name, DataType type) {
    struct.addFieldsBuilder().setName(name).setDataType(type).setNullable(true);
  }

  private static DataType type(Consumer<DataType.Builder> choice) {
    DataType.Builder type = DataType.newBuilder();
    choice.accept(type);
    return type.build();
  }
}
