package dev.hearth.format;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Locale;
import org.apache.spark.storage.StorageLevelMapper;

/** How Spark keeps cached data: one of its 13 named levels, by its flags. */
public record StorageLevel(
    boolean useDisk, boolean useMemory, boolean useOffHeap, boolean deserialized, int replication) {
  private static final Syntax SYNTAX = new Syntax("storage level", "MEMORY_AND_DISK");

  public StorageLevel {
    nameOf(useDisk, useMemory, useOffHeap, deserialized, replication);
  }

  /** Reads a level's name, in any case. */
  public static StorageLevel parse(String text) {
    org.apache.spark.storage.StorageLevel level;
    try {
      level = StorageLevelMapper.fromString(text.strip().toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw SYNTAX.refuse(Syntax.show(text) + " is none of " + names());
    }
    return new StorageLevel(
        level.useDisk(),
        level.useMemory(),
        level.useOffHeap(),
        level.deserialized(),
        level.replication());
  }

  /** The level's name, such as {@code DISK_ONLY_2}. */
  public String text() {
    return nameOf(useDisk, useMemory, useOffHeap, deserialized, replication);
  }

  private static String nameOf(
      boolean disk, boolean memory, boolean offHeap, boolean deserialized, int replication) {
    for (StorageLevelMapper name : StorageLevelMapper.values()) {
      var level = StorageLevelMapper.fromString(name.name());
      if (level.useDisk() == disk
          && level.useMemory() == memory
          && level.useOffHeap() == offHeap
          && level.deserialized() == deserialized
          && level.replication() == replication) {
        return name.name();
      }
    }
    throw SYNTAX.refuse("these flags match none of " + names());
  }

  private static String names() {
    return Arrays.stream(StorageLevelMapper.values()).map(Enum::name).collect(joining(", "));
  }

  @Override
  public String toString() {
    return text();
  }
}
