package dev.hearth.engine;

import dev.hearth.config.Home;
import dev.hearth.format.Memory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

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

  private JvmOptions() {}

  static List<String> of(Map<String, String> spark, EngineFolder folder, Path archive) {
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
            "-Djava.awt.headless=true",
            "-Djava.io.tmpdir=" + new Home(folder.scratch()).folder(),
            "-XX:ErrorFile=" + folder.path().resolve("crash.log"),
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+UseParallelGC",
            // With this collector, one task in a compiled loop could otherwise stall every thread.
            "-XX:+UseCountedLoopSafepoints",
            "-XX:LoopStripMiningIter=1000",
            // Spark's classes alone would set off several full collections during the start.
            "-XX:MetaspaceSize=256m",
            "-Xss4m",
            heap(spark)));
    options.add(
        Files.exists(archive)
            ? "-XX:SharedArchiveFile=" + archive
            : "-XX:DumpLoadedClassList=" + folder.classList());
    return options;
  }

  /** Half of the machine's or the container's memory, unless the connection sets a size. */
  private static String heap(Map<String, String> spark) {
    String memory = spark.get("spark.driver.memory");
    if (memory == null) {
      return "-XX:MaxRAMPercentage=50";
    }
    // For this one setting, Spark takes a bare number for mebibytes.
    Memory size = Memory.parse(memory);
    return "-Xmx" + (size.suffix().isEmpty() ? size.value() : size.mib()) + "m";
  }
}
