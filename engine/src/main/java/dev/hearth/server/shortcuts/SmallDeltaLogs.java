package dev.hearth.server.shortcuts;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.MapMaker;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.FileAction;
import org.apache.spark.sql.delta.actions.InMemoryLogReplay;
import org.apache.spark.sql.delta.implicits.package$;
import org.apache.spark.sql.delta.stats.DataSkippingReaderBase;
import scala.Option;

/**
 * Finds the files of a small Delta table by replaying its log on the spot, with Delta's own class.
 * Delta plans and runs several jobs for that after each commit, which take longer than a small
 * write. Checkpoints and {@code VACUUM} still get their state from those jobs.
 */
public final class SmallDeltaLogs {
  private static final int MOST_FILES = 200;
  private static final long MOST_LOG_BYTES = 1 << 20;

  private static final Map<Snapshot, Optional<List<AddFile>>> FILES =
      new MapMaker().weakKeys().makeMap();

  /** By checkpoint, the files of one version at or after it. */
  private static final Cache<List<String>, Base> BASES =
      CacheBuilder.newBuilder().maximumSize(64).build();

  private record Base(long version, List<AddFile> files) {}

  private SmallDeltaLogs() {}

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    for (String method : List.of("allFiles", "withStatsInternal", "numOfFiles", "sizeInBytes")) {
      String code = "if (SmallDeltaLogs.isSmall($0)) return SmallDeltaLogs." + method + "($0);";
      patches.prepend(Snapshot.class, method, 0, code);
    }
  }

  public static boolean isSmall(Snapshot snapshot) {
    // Not computeIfAbsent, whose lock other tables would wait for while a job runs.
    if (!FILES.containsKey(snapshot)) {
      FILES.putIfAbsent(snapshot, replay(snapshot));
    }
    return Objects.requireNonNull(FILES.get(snapshot)).isPresent();
  }

  public static Dataset<AddFile> allFiles(Snapshot snapshot) {
    return snapshot.spark().createDataset(files(snapshot), package$.MODULE$.addFileEncoder());
  }

  /** What Delta would keep in a cached RDD. */
  public static Dataset<?> withStatsInternal(Snapshot snapshot)
      throws ReflectiveOperationException {
    Method uncached = DataSkippingReaderBase.class.getDeclaredMethod("withStatsInternal0");
    uncached.setAccessible(true);
    return (Dataset<?>) uncached.invoke(snapshot);
  }

  public static long numOfFiles(Snapshot snapshot) {
    return files(snapshot).size();
  }

  public static long sizeInBytes(Snapshot snapshot) {
    return files(snapshot).stream().mapToLong(AddFile::size).sum();
  }

  private static List<AddFile> files(Snapshot snapshot) {
    return Objects.requireNonNull(FILES.get(snapshot)).orElseThrow();
  }

  /** The last action on a file counts, so it does no harm that the base has seen some commits. */
  private static Optional<List<AddFile>> replay(Snapshot snapshot) {
    if (snapshot.getClass() != Snapshot.class || snapshot.deltaFileSizeInBytes() > MOST_LOG_BYTES) {
      return Optional.empty();
    }
    List<Action> actions = new ArrayList<>(base(snapshot));
    if (actions.size() > MOST_FILES) {
      return Optional.empty();
    }
    Configuration hadoop = snapshot.deltaLog().newDeltaHadoopConf();
    try {
      for (FileStatus commit : asJava(snapshot.logSegment().deltas())) {
        asJava(snapshot.deltaLog().store().read(commit, hadoop)).stream()
            .map(Action::fromJson)
            .filter(FileAction.class::isInstance)
            .forEach(actions::add);
      }
    } catch (Exception e) {
      // Delta's own reading says what is wrong with the log.
      return Optional.empty();
    }
    // Delta gives the spellings of an absolute path one form before it compares them.
    if (actions.stream().anyMatch(action -> ((FileAction) action).path().matches("/.*|.*:.*"))) {
      return Optional.empty();
    }
    InMemoryLogReplay log = new InMemoryLogReplay(Option.empty(), Option.empty());
    log.append(0, asScala(actions.iterator()));
    Shortcut.SMALL_DELTA_LOGS.count();
    return Optional.of(asJava(log.allFiles())).filter(files -> files.size() <= MOST_FILES);
  }

  /** One more than the most, if there are more. Only Delta's jobs read a checkpoint. */
  private static List<AddFile> base(Snapshot snapshot) {
    List<String> checkpoint =
        asJava(snapshot.checkpointProvider().topLevelFiles()).stream()
            .map(file -> file.getPath() + " " + file.getModificationTime() + " " + file.getLen())
            .toList();
    if (checkpoint.isEmpty()) {
      return List.of();
    }
    Base base = BASES.getIfPresent(checkpoint);
    if (base == null || base.version() > snapshot.version()) {
      Dataset<AddFile> files = snapshot.allFilesViaStateReconstruction();
      base = new Base(snapshot.version(), files.takeAsList(MOST_FILES + 1));
      BASES.put(checkpoint, base);
    }
    return base.files();
  }
}
