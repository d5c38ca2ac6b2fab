package dev.hearth.server.shortcuts;

import java.util.Comparator;
import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.array.LongArray;
import org.apache.spark.unsafe.memory.MemoryBlock;
import org.apache.spark.util.collection.Sorter;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators.RadixSortSupport;
import org.apache.spark.util.collection.unsafe.sort.RadixSort;
import org.apache.spark.util.collection.unsafe.sort.RecordPointerAndKeyPrefix;
import org.apache.spark.util.collection.unsafe.sort.UnsafeInMemorySorter;

/**
 * Sorts by several keys in two steps: all rows by their first key's prefix, which lies beside the
 * pointers, and then each run of ties by the rows themselves. In one step, each round of merging
 * fetches the rows from all over the memory. Every step is stable, so the order is Spark's.
 */
public final class PrefixSorts {
  private static final int FEWEST_ROWS = 4096;

  /** A pointer and a prefix. */
  private static final long ENTRY_BYTES = 16;

  private PrefixSorts() {}

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    patches.replaceCall(
        UnsafeInMemorySorter.class,
        "getSortedIterator",
        "sort",
        "PrefixSorts.sort($0, array, $3, $4);");
  }

  /** After the entries, the array has room for about half as many. */
  public static void sort(
      Sorter<RecordPointerAndKeyPrefix, LongArray> sorter,
      LongArray entries,
      int count,
      Comparator<RecordPointerAndKeyPrefix> order)
      throws IllegalAccessException {
    if (count < FEWEST_ROWS
        || !(FieldUtils.readField(order, "prefixComparator", true)
            instanceof RadixSortSupport prefixes)) {
      sorter.sort(entries, 0, count, order);
      return;
    }
    Shortcut.PREFIX_SORTS.count();
    // A radix sort needs as much room again, so it takes a part at a time, and the parts are
    // merged.
    int part = (int) Math.min(count, (entries.size() / 2 - count) / 2);
    LongArray room = spare(entries, count);
    for (int start = 0; start < count; start += part) {
      int length = Math.min(part, count - start);
      copy(entries, start, room, 0, length);
      int sorted =
          RadixSort.sortKeyPrefixArray(
              room, 0, length, 0, 7, prefixes.sortDescending(), prefixes.sortSigned());
      copy(room, sorted / 2, entries, start, length);
    }
    sorter.sort(
        entries, 0, count, (one, other) -> prefixes.compare(one.keyPrefix, other.keyPrefix));
    for (int start = 0, end = 1; start < count; start = end++) {
      long prefix = entries.get(2 * start + 1);
      while (end < count && entries.get(2 * end + 1) == prefix) {
        end++;
      }
      sorter.sort(entries, start, end, order);
    }
  }

  private static LongArray spare(LongArray entries, int count) {
    long used = count * ENTRY_BYTES;
    return new LongArray(
        new MemoryBlock(
            entries.getBaseObject(), entries.getBaseOffset() + used, entries.size() * 8 - used));
  }

  private static void copy(LongArray from, int start, LongArray to, int target, int count) {
    Platform.copyMemory(
        from.getBaseObject(),
        from.getBaseOffset() + start * ENTRY_BYTES,
        to.getBaseObject(),
        to.getBaseOffset() + target * ENTRY_BYTES,
        count * ENTRY_BYTES);
  }
}
