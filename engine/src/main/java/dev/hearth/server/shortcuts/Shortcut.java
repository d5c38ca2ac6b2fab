package dev.hearth.server.shortcuts;

import com.google.common.util.concurrent.AtomicLongMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.internal.SQLConf;

/** Each shortcut, and how often it was taken, which shows that it is still installed. */
public enum Shortcut {
  CONSTANT_ROW,
  DIRECT_DISK,
  HADOOP_SOURCES,
  KEY_FILTERS,
  KNOWN_DELTA_SCANS,
  KNOWN_PROJECTIONS,
  LOCAL_BROADCASTS,
  LONG_DECIMALS,
  METASTORE_THREAD,
  PACKED_VALUES,
  PLAIN_FUNCTIONS,
  PREFIX_SORTS,
  RANKED_KEYS,
  SHARED_LOADER,
  SHUFFLE_STREAMS,
  SINGLE_TASK,
  SMALL_DELTA_LOGS,
  SMALL_SIDE_FIRST;

  /** Those that the engine's settings leave on. */
  static final Set<Shortcut> CHOSEN = ConcurrentHashMap.newKeySet();

  private static final AtomicLongMap<Shortcut> TAKEN = AtomicLongMap.create();

  boolean isChosen() {
    return CHOSEN.contains(this);
  }

  /** Whether the current statement's session takes it. */
  boolean isOn() {
    return isChosen() && (boolean) SQLConf.get().getConf(Shortcuts.ON);
  }

  void count() {
    TAKEN.incrementAndGet(this);
  }

  /**
   * A JSON object of each name and count. In SQL: {@code
   * java_method('dev.hearth.server.shortcuts.Shortcut', 'counts')}.
   */
  public static String counts() {
    return Stream.of(values())
        .map(shortcut -> "\"" + shortcut + "\":" + TAKEN.get(shortcut))
        .collect(Collectors.joining(",", "{", "}"));
  }
}
