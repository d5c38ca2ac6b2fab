package dev.hearth.result;

import dev.hearth.error.InputException;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A result's value as the Java type that a caller asks for. No conversion changes a value. */
final class Conversions {
  private Conversions() {}

  @SuppressWarnings("unchecked") // The result is of that class, or of its box.
  static <T> @Nullable T convert(@Nullable Object value, Class<T> type, String column) {
    return (T) convertTo(value, type, column);
  }

  static @Nullable Object convertTo(@Nullable Object value, Type type, String column) {
    Class<?> raw = raw(type);
    if (raw == Optional.class) {
      return Optional.ofNullable(convertTo(value, argument(type, 0), column));
    }
    if (value == null) {
      if (raw.isPrimitive()) {
        throw new InputException(
            "Column " + column + " is NULL, which " + raw + " cannot hold. Use its boxed type.");
      }
      return null;
    }
    try {
      return convertPresent(value, type, raw.isPrimitive() ? box(raw) : raw, column);
    } catch (ArithmeticException | IllegalArgumentException e) {
      throw new InputException(
          "A %s value of column %s cannot be read as %s without changing it."
              .formatted(value.getClass().getSimpleName(), column, raw.getSimpleName()),
          e);
    }
  }

  private static Object convertPresent(Object value, Type type, Class<?> raw, String column) {
    if (value instanceof List<?> elements && raw == List.class) {
      List<@Nullable Object> list = new ArrayList<>();
      elements.forEach(element -> list.add(convertTo(element, argument(type, 0), column)));
      return list;
    }
    if (value instanceof Map<?, ?> entries && raw == Map.class) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      entries.forEach(
          (key, entry) ->
              map.put(
                  convertTo(key, argument(type, 0), column),
                  convertTo(entry, argument(type, 1), column)));
      return map;
    }
    if (raw.isInstance(value)) {
      return value;
    }
    if (value instanceof Row struct && raw.isRecord()) {
      return new RecordMapper<>(raw, struct.columns()).apply(struct);
    }
    if (value instanceof Number number) {
      return number(number, raw);
    }
    if (value instanceof OffsetDateTime time && raw == Instant.class) {
      return time.toInstant();
    }
    if (value instanceof OffsetDateTime time && raw == ZonedDateTime.class) {
      return time.toZonedDateTime();
    }
    if (value instanceof Variant variant && raw == String.class) {
      return variant.json();
    }
    if (value instanceof String text && raw == UUID.class) {
      return UUID.fromString(text);
    }
    if (value instanceof String text && raw.isEnum()) {
      for (Object constant : raw.getEnumConstants()) {
        if (((Enum<?>) constant).name().equalsIgnoreCase(text)) {
          return constant;
        }
      }
    }
    throw new IllegalArgumentException("no such conversion");
  }

  private static Object number(Number number, Class<?> type) {
    if (number instanceof Float && type == Double.class) {
      return number.doubleValue();
    }
    BigDecimal exact = new BigDecimal(number.toString());
    Number converted;
    if (type == BigDecimal.class) {
      return exact;
    } else if (type == BigInteger.class) {
      converted = exact.toBigInteger();
    } else if (type == Long.class) {
      converted = Long.valueOf(exact.longValue());
    } else if (type == Integer.class) {
      converted = Integer.valueOf(exact.intValue());
    } else if (type == Short.class) {
      converted = Short.valueOf(exact.shortValue());
    } else if (type == Byte.class) {
      converted = Byte.valueOf(exact.byteValue());
    } else if (type == Double.class) {
      converted = Double.valueOf(exact.doubleValue());
    } else if (type == Float.class) {
      converted = Float.valueOf(exact.floatValue());
    } else {
      throw new IllegalArgumentException("not a number type");
    }
    if (new BigDecimal(converted.toString()).compareTo(exact) != 0) {
      throw new ArithmeticException("rounded");
    }
    return converted;
  }

  private static Class<?> box(Class<?> primitive) {
    return MethodType.methodType(primitive).wrap().returnType();
  }

  private static Class<?> raw(Type type) {
    if (type instanceof ParameterizedType generic) {
      return raw(generic.getRawType());
    }
    if (type instanceof WildcardType wildcard) {
      return raw(wildcard.getUpperBounds()[0]);
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }

  private static Type argument(Type type, int index) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }
}
