package dev.hearth.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;

/** Builds jars from Java source, as a user would. */
public final class TestJars {
  private TestJars() {}

  /**
   * Writes a jar of these sources, by class name. The scratch folder takes what is made between.
   */
  public static Path build(Path jar, Map<String, String> sources, Path scratch) throws IOException {
    Path folder = Files.createTempDirectory(scratch, "build");
    String classes = Files.createDirectory(folder.resolve("classes")).toString();
    List<String> javac =
        new ArrayList<>(
            List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes));
    for (Map.Entry<String, String> source : sources.entrySet()) {
      javac.add(
          Files.writeString(folder.resolve(source.getKey() + ".java"), source.getValue())
              .toString());
    }
    run("javac", javac.toArray(String[]::new));
    Files.createDirectories(jar.getParent());
    run("jar", "--create", "--file", jar.toString(), "-C", classes, ".");
    return jar;
  }

  /** The source of a class in {@code examples/functions}. */
  public static String example(String name) throws IOException {
    return Files.readString(Path.of("../examples/functions/src/main/java/example", name + ".java"));
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }
}
