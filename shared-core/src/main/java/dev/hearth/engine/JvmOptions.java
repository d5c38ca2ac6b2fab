package dev.hearth.engine;

import com.sun.management.OperatingSystemMXBean;
import dev.hearth.config.Home;
import dev.hearth.format.Memory;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options of the engine's JVM. */
final class JvmOptions {
  /** The packages that Spark's own launcher opens. */
  private static final List<String> OPENED =
      List.of(
          "java.base/java.lang",
          "java.base/java.lang.invoke",
          "java.base/java.lang.reflect",
          "java.base/java.io",
          "java.base/java.net",
          "java.base/java.nio",
          "java.base/java.util",
          "java.base/java.util.concurrent",
          "java.base/java.util.concurrent.atomic",
          "java.base/jdk.internal.ref",
          "java.base/sun.nio.ch",
          "java.base/sun.nio.cs",
          "java.base/sun.security.action",
          "java.base/sun.util.calendar",
          "java.security.jgss/sun.security.krb5");

  private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use(Serial|G1|Z|Shenandoah)GC");

  private static final Pattern HEAP = Pattern.compile("-Xmx|MaxRAM|MaxHeapSize");
  private static final long MOST_YOUNG_MIB = 512;

  private JvmOptions() {}

  private static List<String> forSpark() {
    List<String> options = new ArrayList<>();
    options.add("-XX:+IgnoreUnrecognizedVMOptions");
    OPENED.forEach(name -> options.add("--add-opens=" + name + "=ALL-UNNAMED"));
    options.addAll(
        List.of(
            "--sun-misc-unsafe-memory-access=allow",
            "--enable-native-access=ALL-UNNAMED",
            "-Dio.netty.tryReflectionSetAccessible=true",
            "-Dio.netty.allocator.type=pooled",
            "-Dfile.encoding=UTF-8",
            "-Djava.awt.headless=true"));
    return options;
  }

  /** The archive is null where the engine runs on other jars than it was made from. */
  static List<String> of(Map<String, String> spark, EngineFolder folder, @Nullable Path archive) {
    String users =
        spark.getOrDefault("spark.driver.defaultJavaOptions", "")
            + " "
            + spark.getOrDefault("spark.driver.extraJavaOptions", "");
    List<String> options = forSpark();
    boolean isParallel = !COLLECTOR.matcher(users).find();
    if (isParallel) {
      options.add("-XX:+UseParallelGC");
    }
    if (!HEAP.matcher(users).find()) {
      long heapMib = heapMib(spark);
      options.add("-Xmx" + heapMib + "m");
      if (isParallel) {
        // This collector never gives its young space back, which would be a third of the heap.
        options.add("-XX:MaxNewSize=" + Math.min(MOST_YOUNG_MIB, heapMib / 3) + "m");
      }
    }
    options.addAll(
        List.of(
            "-Djava.io.tmpdir=" + new Home(folder.scratch()).folder(),
            "-XX:ErrorFile=" + folder.path().resolve("crash.log"),
            "-XX:+ExitOnOutOfMemoryError",
            // A full heap ends the engine, instead of leaving it collecting and answering no one.
            "-XX:GCTimeLimit=90",
            "-XX:GCHeapFreeLimit=10",
            // The old space shrinks when the engine is idle, and not between two queries.
            "-XX:-UseAdaptiveSizePolicyFootprintGoal",
            "-XX:+UseAdaptiveSizePolicyWithSystemGC",
            // With the parallel collector, one task in a compiled loop could otherwise stall every
            // thread.
            "-XX:+UseCountedLoopSafepoints",
            "-XX:LoopStripMiningIter=1000",
            // Spark's classes alone would set off several full collections during the start.
            "-XX:MetaspaceSize=256m",
            // Spark generates one long method for a wide row, which would else stay interpreted.
            "-XX:-DontCompileHugeMethods",
            // Spark's code keeps the compilers busy for minutes. On few cores, a statement goes
            // first.
            "-XX:ThreadPriorityPolicy=1",
            "-XX:CompilerThreadPriority=5",
            // Spark's compiled code outgrows the usual 240 MB, and would be compiled again and
            // again.
            "-XX:ReservedCodeCacheSize=480m",
            "-XX:SweeperThreshold=10",
            "-XX:InitialRAMPercentage=6",
            // A large join or grouping reads all over its table. Linux alone knows this option.
            "-XX:+UseTransparentHugePages",
            "-Xss4m"));
    if (archive != null) {
      options.add(
          Files.exists(archive)
              ? "-XX:SharedArchiveFile=" + archive
              : "-XX:DumpLoadedClassList=" + folder.classList());
    }
    if (!users.isBlank()) {
      // They may hold a password. Java splits the file into words, and the engine deletes it.
      Path file = folder.scratch().resolve("java-options");
      Home.writePrivate(file, users);
      options.add("@" + file);
    }
    return options;
  }

  /** Half of the machine's or the container's memory, unless the connection sets a size. */
  private static long heapMib(Map<String, String> spark) {
    String memory = spark.get("spark.driver.memory");
    if (memory == null) {
      long all =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
      // Comet takes as much again, outside the heap.
      return (all >> 20) / (spark.containsKey(FixedSettings.ACCELERATOR) ? 4 : 2);
    }
    // For this one setting, Spark takes a bare number for mebibytes.
    Memory size = Memory.parse(memory);
    return size.suffix().isEmpty() ? size.value() : size.mib();
  }
}
