package dev.hearth.engine;

import dev.hearth.config.Home;
import dev.hearth.error.InputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options of the engine's JVM. */
final class JvmOptions {
  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,12})([kmgt]?)b?");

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
            "-Djava.io.tmpdir=" + new Home(folder.path()).folder("tmp"),
            "-XX:ErrorFile=" + folder.path().resolve("crash.log"),
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+UseParallelGC",
            // Spark's classes alone would set off several full collections during the start.
            "-XX:MetaspaceSize=256m",
            "-Xss4m",
            heap(spark)));
    options.add(
        Files.exists(archive)
            ? "-XX:SharedArchiveFile=" + archive
            : "-XX:DumpLoadedClassList=" + folder.path().resolve("classes.txt"));
    return options;
  }

  /** Half of the machine's or the container's memory, unless the connection sets a size. */
  private static String heap(Map<String, String> spark) {
    String memory = spark.get("spark.driver.memory");
    if (memory == null) {
      return "-XX:MaxRAMPercentage=50";
    }
    Matcher size = SIZE.matcher(memory);
    if (!size.matches()) {
      throw new InputException("spark.driver.memory must be a size such as 4g or 512m.");
    }
    return "-Xmx" + size.group(1) + (size.group(2).isEmpty() ? "m" : size.group(2));
  }
}
