package dev.hearth.functions.wasm;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Lays out one call's arguments. Spark casts nothing for a UDF, so numbers are widened here. */
final class ArgumentWriter {
  private ByteBuffer buffer = ByteBuffer.allocate(256).order(LITTLE_ENDIAN);

  void clear() {
    buffer.clear();
  }

  byte[] bytes() {
    return buffer.array();
  }

  int length() {
    return buffer.position();
  }

  void write(WasmType type, @Nullable Object value) {
    switch (type.kind()) {
      case I32 -> {
        long whole = whole(type, value);
        if (whole != (int) whole) {
          throw new WasmFailure("An argument is out of range for i32.");
        }
        room(4).putInt((int) whole);
      }
      case I64 -> room(8).putLong(whole(type, value));
      case F32 -> room(4).putFloat(as(Number.class, type, value).floatValue());
      case F64 -> room(8).putDouble(as(Number.class, type, value).doubleValue());
      case BOOL -> flag(as(Boolean.class, type, value));
      case STRING -> sized(as(String.class, type, value).getBytes(UTF_8));
      case BINARY -> sized(as(byte[].class, type, value));
      case ARRAY -> array(type, value);
      case OPTION -> {
        flag(value != null);
        if (value != null) {
          write(requireNonNull(type.element()), value);
        }
      }
    }
  }

  /** Uses only what Scala 2.12 and 2.13 have in common. */
  private void array(WasmType type, @Nullable Object value) {
    scala.collection.Iterable<?> elements = as(scala.collection.Iterable.class, type, value);
    int start = length();
    room(4).putInt(0);
    int count = 0;
    for (Iterator<?> each = elements.iterator(); each.hasNext(); count++) {
      write(requireNonNull(type.element()), each.next());
    }
    buffer.putInt(start, count);
  }

  private void flag(boolean value) {
    room(1).put(value ? (byte) 1 : 0);
  }

  private void sized(byte[] bytes) {
    room(4L + bytes.length).putInt(bytes.length).put(bytes);
  }

  private static long whole(WasmType type, @Nullable Object value) {
    if (value instanceof Double || value instanceof Float || value instanceof BigDecimal) {
      throw mismatch(type, value);
    }
    return as(Number.class, type, value).longValue();
  }

  private static <T> T as(Class<T> wanted, WasmType type, @Nullable Object value) {
    if (value == null) {
      throw new WasmFailure("An array holds a null. Declare its elements as option:" + type + ".");
    }
    if (!wanted.isInstance(value)) {
      throw mismatch(type, value);
    }
    return wanted.cast(value);
  }

  private static WasmFailure mismatch(WasmType type, Object value) {
    return new WasmFailure(
        "The function takes %s, but was given a %s. Cast the argument to %s."
            .formatted(type, value.getClass().getSimpleName(), type.sql()));
  }

  private ByteBuffer room(long more) {
    if (buffer.remaining() < more) {
      long needed = length() + more;
      if (needed > CompiledModule.MAX_MEMORY_BYTES) {
        throw new WasmFailure("The arguments are larger than " + CompiledModule.MEMORY_LIMIT + ".");
      }
      int size = (int) Math.min(needed * 2, CompiledModule.MAX_MEMORY_BYTES);
      buffer = ByteBuffer.allocate(size).order(LITTLE_ENDIAN).put(buffer.flip());
    }
    return buffer;
  }
}
