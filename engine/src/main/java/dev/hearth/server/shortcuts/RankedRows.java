package dev.hearth.server.shortcuts;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import scala.collection.Iterator;

/**
 * The rows of {@link RankedKeys}. One thread adds them and calls {@link #index}; then any can read.
 *
 * <p>A row's place is the index of its first word. The word before holds its size in bytes, and the
 * place of the last earlier row with the same key. No row has the place 0.
 */
final class RankedRows {
  private static final int MOST_WORDS = 1 << 27;
  private static final long BITS_PER_ROW = 64;
  private static final long BITS_FOR_ANY = 1 << 23;

  private final long widestRange;
  private long[] keys;
  private long[] words = new long[256];
  private int end;
  private int rows;
  private int columns;
  private long least = Long.MAX_VALUE;
  private long most = Long.MIN_VALUE;

  private long[] bits = {};

  /** For each word of the bits, how many are set in the words before. */
  private int[] ranks = {};

  /** For each key, from the least, the place of its last row. */
  private int[] places = {};

  RankedRows(int count) {
    keys = new long[count];
    widestRange = Math.min(Integer.MAX_VALUE, Math.max(BITS_FOR_ANY, BITS_PER_ROW * count));
  }

  void add(long key, UnsafeRow row) {
    int size = row.getSizeInBytes();
    int place = end + 1;
    end = place + size / Long.BYTES;
    if (end > words.length) {
      words = Arrays.copyOf(words, Math.max(end, 2 * words.length));
    }
    words[place - 1] = (long) size << 32;
    row.writeToMemory(words, offset(place));
    keys[rows++] = key;
    columns = row.numFields();
    least = Math.min(least, key);
    most = Math.max(most, key);
  }

  /** Whether the rows so far can be indexed. */
  boolean isFit() {
    return isEmpty() || (end < MOST_WORDS && Long.compareUnsigned(most - least, widestRange) < 0);
  }

  void index() {
    bits = new long[(int) ((most - least) >>> 6) + 1];
    for (int row = 0; row < rows; row++) {
      long bit = keys[row] - least;
      bits[(int) (bit >>> 6)] |= 1L << bit;
    }
    ranks = new int[bits.length + 1];
    for (int word = 0; word < bits.length; word++) {
      ranks[word + 1] = ranks[word] + Long.bitCount(bits[word]);
    }
    places = new int[ranks[bits.length]];
    for (int row = 0, place = 1; row < rows; row++, place = following(place)) {
      int rank = rank(keys[row] - least);
      words[place - 1] |= places[rank];
      places[rank] = place;
    }
    keys = new long[0];
  }

  /** The place of the key's last row, or 0. */
  int find(long key) {
    long bit = key - least;
    boolean isThere = key >= least && key <= most && (bits[(int) (bit >>> 6)] >>> bit & 1) != 0;
    return isThere ? places[rank(bit)] : 0;
  }

  int earlier(int place) {
    return (int) words[place - 1];
  }

  UnsafeRow point(UnsafeRow row, int place) {
    row.pointTo(words, offset(place), size(place));
    return row;
  }

  Iterator<InternalRow> inOrder() {
    IntStream all = IntStream.iterate(1, this::following).limit(rows);
    return asScala(all.<InternalRow>mapToObj(at -> point(new UnsafeRow(columns), at)).iterator());
  }

  LongStream keys() {
    return BitSet.valueOf(bits).stream().mapToLong(bit -> least + bit);
  }

  boolean isEmpty() {
    return rows == 0;
  }

  boolean isUnique() {
    return places.length == rows;
  }

  int columns() {
    return columns;
  }

  long bytes() {
    return 8L * (words.length + bits.length) + 4L * (ranks.length + places.length);
  }

  private int rank(long bit) {
    int word = (int) (bit >>> 6);
    return ranks[word] + Long.bitCount(bits[word] & ((1L << bit) - 1));
  }

  private int size(int place) {
    return (int) (words[place - 1] >>> 32);
  }

  private int following(int place) {
    return place + size(place) / Long.BYTES + 1;
  }

  private static long offset(int place) {
    return Platform.LONG_ARRAY_OFFSET + (long) place * Long.BYTES;
  }
}
