package dev.hearth.kernel.editor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Completes the last part of a path on this machine. */
final class Paths {
  private static final int MAX_ENTRIES = 20_000;

  private Paths() {}

  /** For the path that is typed up to the cursor. Hidden files are offered once a dot is typed. */
  static Completions complete(Path folder, String typed, int cursor) {
    int slash = typed.lastIndexOf('/') + 1;
    String name = typed.substring(slash);
    try (Stream<Path> entries = Files.list(folder.resolve(typed.substring(0, slash)))) {
      Stream<Match> matches =
          entries
              .limit(MAX_ENTRIES)
              .filter(
                  entry -> !entry.getFileName().toString().startsWith(".") || name.startsWith("."))
              .sorted()
              .map(
                  entry ->
                      Match.word(
                          entry.getFileName() + (Files.isDirectory(entry) ? "/" : ""), "path"));
      return Completions.of(cursor - name.length(), cursor, name, matches);
    } catch (IOException | UncheckedIOException | InvalidPathException e) {
      return Completions.none(cursor);
    }
  }
}
