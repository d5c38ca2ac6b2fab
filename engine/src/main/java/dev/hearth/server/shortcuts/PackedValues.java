package dev.hearth.server.shortcuts;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedRleValuesReader;

/**
 * Unpacks a run of Parquet's dictionary codes in one go, a word at a time. Spark makes a buffer for
 * every eight of them, and reads it byte by byte.
 */
public final class PackedValues {
  public static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private PackedValues() {}

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    // The first round of Spark's loop does all the work, and the others none.
    Class<?> reader = VectorizedRleValuesReader.class;
    patches.replaceCall(reader, "readNextGroup", "slice", "$_ = PackedValues.NOTHING;");
    patches.replaceCall(
        reader,
        "readNextGroup",
        "unpack8Values",
        "if ($4 == 0) PackedValues.unpack(in.slice(currentCount / 8 * bitWidth), bitWidth, $3, currentCount);");
    Shortcut.PACKED_VALUES.count();
  }

  /** Each value has {@code width} bits, of 32 at most, and the lowest bit comes first. */
  public static void unpack(ByteBuffer packed, int width, int[] values, int count) {
    byte[] bytes = new byte[packed.remaining() + Long.BYTES];
    packed.get(bytes, 0, packed.remaining());
    long mask = (1L << width) - 1;
    long bit = 0;
    for (int index = 0; index < count; index++, bit += width) {
      values[index] = (int) (((long) WORDS.get(bytes, (int) (bit >>> 3)) >>> (bit & 7)) & mask);
    }
  }
}
