package dev.hearth.functions;

import dev.hearth.config.Digest;
import dev.hearth.config.Settings;
import dev.hearth.config.Trust;
import dev.hearth.error.InputException;
import dev.hearth.session.Artifacts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.ZipFile;

/** The jars in a workspace's {@code dependencies/java/}, and their way into a session. */
public final class WorkspaceJars {
  /** A session with n of the workspace's jars has the marks {@code count-1} to {@code count-n}. */
  private static final String COUNT = "count-";

  private WorkspaceJars() {}

  /** The jars in order of their paths, which is their order on the class path. */
  public static List<Path> trusted(Settings settings) {
    List<Path> jars = find(settings);
    if (!jars.isEmpty()) {
      Trust.require(settings);
    }
    return jars;
  }

  static List<Path> find(Settings settings) {
    Path folder = settings.workspace().dependencies().resolve("java");
    if (!folder.toFile().isDirectory()) {
      return List.of();
    }
    try {
      return Trust.dependencies(settings).stream()
          .filter(file -> file.startsWith(folder) && file.toString().endsWith(".jar"))
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new InputException("Cannot read " + folder + " (" + e + ").", e);
    }
  }

  /**
   * Sends the jars that the session lacks. If the session has one that the folder no longer has,
   * whose classes would be found first, it sends nothing and returns false.
   */
  static boolean send(Settings settings, Artifacts session) {
    Map<String, Path> jars = new LinkedHashMap<>();
    trusted(settings).forEach(jar -> jars.putIfAbsent(digest(jar), jar));
    List<String> marks = new ArrayList<>(jars.keySet());
    IntStream.rangeClosed(1, jars.size() + 1).forEach(count -> marks.add(COUNT + count));
    Set<String> present = session.marked(marks);
    long count = jars.keySet().stream().filter(present::contains).count();
    if (present.contains(COUNT + (count + 1))) {
      return false;
    }
    jars.keySet().removeAll(present);
    for (Map.Entry<String, Path> jar : jars.entrySet()) {
      count++;
      String name = Digest.fileName(String.valueOf(jar.getValue().getFileName()), jar.getKey());
      session.addJar(name, jar.getValue(), List.of(jar.getKey(), COUNT + count));
    }
    return true;
  }

  private static String digest(Path jar) {
    try {
      new ZipFile(jar.toFile()).close();
      return Digest.ofFile(jar);
    } catch (IOException e) {
      throw new InputException(jar + " is not a jar that can be read (" + e.getMessage() + ").", e);
    }
  }
}
