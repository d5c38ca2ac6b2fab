package dev.hearth.functions.wasm;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/** Reads a result, and refuses any that is not exactly one value of the stated type. */
final class ResultReader {
  /** Boxed, each value takes many times its size in the module's memory. */
  private static final int MAX_ELEMENTS = 4_000_000;

  private final WasmType whole;
  private final ByteBuffer buffer;
  private int elements;

  private ResultReader(WasmType whole, byte[] bytes) {
    this.whole = whole;
    this.buffer = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }

  static @Nullable Object read(WasmType type, byte[] bytes) {
    ResultReader reader = new ResultReader(type, bytes);
    try {
      Object value = reader.value(type);
      if (reader.buffer.hasRemaining()) {
        throw reader.malformed();
      }
      return value;
    } catch (BufferUnderflowException e) {
      throw reader.malformed();
    } catch (CharacterCodingException e) {
      throw new WasmFailure("The module returned a string that is not UTF-8.");
    }
  }

  private @Nullable Object value(WasmType type) throws CharacterCodingException {
    return switch (type.kind()) {
      case I32 -> buffer.getInt();
      case I64 -> buffer.getLong();
      case F32 -> buffer.getFloat();
      case F64 -> buffer.getDouble();
      case BOOL -> flag();
      case STRING -> UTF_8.newDecoder().decode(ByteBuffer.wrap(sized())).toString();
      case BINARY -> sized();
      case ARRAY -> array(requireNonNull(type.element()));
      case OPTION -> flag() ? value(requireNonNull(type.element())) : null;
    };
  }

  private @Nullable Object[] array(WasmType element) throws CharacterCodingException {
    int count = count();
    elements += count;
    if (elements > MAX_ELEMENTS) {
      throw new WasmFailure("A result may have at most " + MAX_ELEMENTS + " array elements.");
    }
    @Nullable Object[] values = new Object[count];
    for (int i = 0; i < count; i++) {
      values[i] = value(element);
    }
    return values;
  }

  private byte[] sized() {
    byte[] bytes = new byte[count()];
    buffer.get(bytes);
    return bytes;
  }

  /** Everything that is counted takes at least a byte. */
  private int count() {
    int count = buffer.getInt();
    if (count < 0 || count > buffer.remaining()) {
      throw malformed();
    }
    return count;
  }

  private boolean flag() {
    byte flag = buffer.get();
    if (flag != 0 && flag != 1) {
      throw malformed();
    }
    return flag == 1;
  }

  private WasmFailure malformed() {
    return new WasmFailure(
        "The module returned %d bytes that are not one %s. Check the type given as returns."
            .formatted(buffer.limit(), whole));
  }
}
