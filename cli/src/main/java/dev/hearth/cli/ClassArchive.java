package dev.hearth.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.hearth.config.Home;
import dev.hearth.session.Background;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the class-data archive that the launcher starts the JVM with. A run of a command that the
 * archive has not learned lists its classes; they join those of earlier runs, and a process of the
 * lowest priority makes the archive anew. No caller waits for that, and no failure of it matters.
 */
final class ClassArchive {
  /** A run that loaded this class got rows, so it has been through the whole path. */
  private static final String WHOLE_PATH = "dev/hearth/result/Cells";

  private static final int WORTH_A_DUMP = 100;

  /** In the background, out of the caller's session if it can be, and one at a time. */
  private static final String DUMP =
      """
      [ "$1" = detached ] || ! command -v setsid >/dev/null || exec setsid -f sh -c "$0" "$0" detached "$2" "$3"
      if command -v flock >/dev/null; then exec 9>dump.lock; flock 9; fi
      if [ -f classes.jsa ] && cmp -s classes.txt archived.txt; then exit; fi
      cp classes.txt $$.txt
      nice -n 19 "$2" -Xshare:dump -XX:+UseSerialGC -XX:SharedClassListFile=$$.txt \\
        -XX:SharedArchiveFile=$$.jsa -cp "$3" && mv -f $$.jsa classes.jsa && mv -f $$.txt archived.txt ||
        rm -f $$.jsa $$.txt classes.txt ./*.learned
      """;

  private final Path folder;
  private final @Nullable Path list;

  private ClassArchive(Path folder, @Nullable Path list) {
    this.folder = folder;
    this.list = list;
  }

  /** Does nothing unless the launcher asked for a list, or the JVM refused the archive. */
  static void maintain() {
    String list = System.getProperty("hearth.archive.list");
    boolean refused =
        Boolean.getBoolean("hearth.archive.offered")
            && !System.getProperty("java.vm.info", "").contains("sharing");
    if (list != null || refused) {
      ClassArchive archive =
          new ClassArchive(
              Path.of(System.getProperty("hearth.archive.folder")),
              list == null ? null : Path.of(list));
      Runtime.getRuntime().addShutdownHook(new Thread(() -> archive.update(refused, true)));
      // A server is often killed instead of ended.
      Future<?> unused =
          Background.after(Duration.ofSeconds(45), () -> archive.update(false, false));
    }
  }

  private synchronized void update(boolean refused, boolean exiting) {
    try (FileChannel lock = FileChannel.open(folder.resolve("list.lock"), CREATE, WRITE)) {
      lock.lock();
      if (refused) {
        Files.deleteIfExists(folder.resolve("classes.jsa"));
      }
      boolean grew = list != null && learn(list);
      if (list != null && exiting) {
        Files.delete(list);
      }
      if (grew || refused) {
        dump();
      }
    } catch (IOException | RuntimeException ignored) {
      // The next start is slower, and tries again.
    }
  }

  private boolean learn(Path loaded) throws IOException {
    Path known = folder.resolve("classes.txt");
    Set<String> classes = new LinkedHashSet<>(lines(known));
    int before = classes.size();
    List<String> own = lines(loaded);
    classes.addAll(own);
    boolean grew = classes.size() - before >= WORTH_A_DUMP;
    if (grew) {
      Home.writePrivate(known, String.join("\n", classes) + "\n");
    }
    if (own.contains(WHOLE_PATH)) {
      String name = loaded.getFileName().toString();
      Home.writePrivate(folder.resolve(name.substring(0, name.indexOf('.')) + ".learned"), "");
    }
    return grew || !Files.exists(folder.resolve("classes.jsa"));
  }

  /** Without the ids of newer JDKs, which hold for one run, and without a last line in progress. */
  private static List<String> lines(Path file) throws IOException {
    String text = Files.exists(file) ? Files.readString(file, ISO_8859_1) : "";
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .filter(line -> !line.startsWith("#") && !line.contains(" source: "))
        .map(line -> line.replaceFirst(" id: \\d+$", ""))
        .toList();
  }

  private void dump() throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    new ProcessBuilder("sh", "-c", DUMP, DUMP, "", java, System.getProperty("java.class.path"))
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(Redirect.DISCARD)
        .start()
        .getOutputStream()
        .close();
  }
}
