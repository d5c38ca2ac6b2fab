package dev.hearth.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hearth.error.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** A job's output: passed on line by line, masked, with its end kept in bounded memory. */
final class JobOutput {
  static final int MAX_LINE = 2000;
  static final int MAX_TAIL = 8000;

  /** More than is shown, so that a secret which the cut runs through is still seen whole. */
  private static final int MAX_HELD = 8 * MAX_LINE;

  private final List<String> secrets;
  private final Consumer<String> listener;
  private final Deque<String> tail = new ArrayDeque<>();
  private int characters;
  private boolean truncated;

  /** The secrets are values to hide wherever they appear, beside what looks like one. */
  JobOutput(List<String> secrets, Consumer<String> listener) {
    this.secrets = List.copyOf(secrets);
    this.listener = listener;
  }

  /** Reads to the end. A carriage return ends a line too, as progress bars use it. */
  void read(InputStream stream) {
    StringBuilder line = new StringBuilder();
    char[] buffer = new char[8192];
    char previous = '\n';
    try (Reader reader = new InputStreamReader(stream, UTF_8)) {
      for (int count; (count = reader.read(buffer)) >= 0; ) {
        for (int i = 0; i < count; previous = buffer[i++]) {
          char next = buffer[i];
          if (next == '\r' || (next == '\n' && previous != '\r')) {
            add(line.toString());
            line.setLength(0);
          } else if (next != '\n' && line.length() < MAX_HELD) {
            line.append(next);
          }
        }
      }
    } catch (IOException ignored) {
      // The pipe was closed as the job was ended.
    }
    if (!line.isEmpty()) {
      add(line.toString());
    }
  }

  private void add(String raw) {
    String line = raw;
    for (String secret : secrets) {
      line = line.replace(secret, Secrets.MASK);
    }
    line = Secrets.mask(line);
    if (line.length() > MAX_LINE) {
      line = line.substring(0, line.offsetByCodePoints(MAX_LINE, -1)) + "... (line cut)";
    }
    keep(line);
    listener.accept(line);
  }

  private synchronized void keep(String line) {
    tail.add(line);
    characters += line.length() + 1;
    while (characters > MAX_TAIL) {
      characters -= tail.remove().length() + 1;
      truncated = true;
    }
  }

  synchronized JobResult result(int exitCode) {
    return new JobResult(exitCode, String.join("\n", tail), truncated);
  }
}
