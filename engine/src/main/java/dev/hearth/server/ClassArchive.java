package dev.hearth.server;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;

/**
 * The class-data archive that speeds up later starts. An engine that started without one lists the
 * classes that it loads, and then has them archived by a process of the lowest priority.
 *
 * @param classList where this JVM lists its classes, if it was told to
 */
record ClassArchive(Path file, Path classList) {

  /** Deletes an archive that the JVM refused, so that the next engine makes a new one. */
  void discardIfRefused() throws IOException {
    if (!Files.exists(classList) && !System.getProperty("java.vm.info", "").contains("sharing")) {
      Files.deleteIfExists(file);
    }
  }

  void makeIfMissing() throws IOException, InterruptedException {
    if (!Files.exists(classList)) {
      return;
    }
    // Other workspaces' engines share the archive.
    try (FileChannel lock = FileChannel.open(file.resolveSibling("lock"), CREATE, WRITE)) {
      if (lock.tryLock() != null && !Files.exists(file)) {
        deleteOlder();
        make();
      }
    }
  }

  private void make() throws IOException, InterruptedException {
    Path draft = file.resolveSibling(ProcessHandle.current().pid() + ".jsa");
    // The list is still growing, so its last line may be a part.
    String classes = Files.readString(classList);
    Path whole = classList.resolveSibling("archived-classes.txt");
    Files.writeString(whole, classes.substring(0, classes.lastIndexOf('\n') + 1));
    Process dump =
        new ProcessBuilder(command(whole, draft))
            .redirectErrorStream(true)
            .redirectOutput(Redirect.DISCARD)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(dump::destroyForcibly));
    if (dump.waitFor() != 0) {
      Files.deleteIfExists(draft);
      throw new IOException("java -Xshare:dump exited with status " + dump.exitValue());
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    Log.note("Archived the engine's classes, for faster starts.");
  }

  private List<String> command(Path classes, Path draft) {
    return List.of(
        "/usr/bin/env",
        "nice",
        "-n",
        "19",
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xshare:dump",
        "-XX:+UseParallelGC",
        // An archive fits only heaps whose pointers have the same size.
        System.getProperty("java.vm.compressedOopsMode") == null
            ? "-XX:-UseCompressedOops"
            : "-XX:+UseCompressedOops",
        "-Xmx1g",
        "-XX:SharedClassListFile=" + classes,
        "-XX:SharedArchiveFile=" + draft,
        "-cp",
        engineJar());
  }

  /** The first entry of the class path. An archive fits any class path that starts as its own. */
  static String engineJar() {
    return System.getProperty("java.class.path").split(File.pathSeparator, 2)[0];
  }

  private void deleteOlder() throws IOException {
    try (DirectoryStream<Path> archives =
        Files.newDirectoryStream(Objects.requireNonNull(file.getParent()), "*.jsa")) {
      for (Path archive : archives) {
        Files.deleteIfExists(archive);
      }
    }
  }
}
