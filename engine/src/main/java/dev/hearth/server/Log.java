package dev.hearth.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hearth.engine.EngineFolder;
import dev.hearth.error.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/**
 * Standard output and error, with secrets masked, in a file of bounded size. The starter opened
 * that file for appending, so what the JVM itself prints lands there too.
 */
final class Log extends OutputStream {
  private static final long MAX_FILE = 2 << 20;
  private static final int MAX_LINE = 16 << 10;
  private static final int SHORTEST_SECRET = 4;

  private final EngineFolder folder;
  private final List<String> secrets;
  private final FileOutputStream file = new FileOutputStream(FileDescriptor.err);
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  private Log(EngineFolder folder, List<String> secrets) {
    this.folder = folder;
    this.secrets = secrets;
  }

  /** The values of secret settings are masked even where nothing names them. */
  static void install(EngineFolder folder, Map<String, String> settings) {
    List<String> secrets =
        settings.entrySet().stream()
            .filter(setting -> Secrets.isSecretName(setting.getKey()))
            .map(Map.Entry::getValue)
            .filter(value -> value.length() >= SHORTEST_SECRET)
            .toList();
    PrintStream stream = new PrintStream(new Log(folder, secrets), false, UTF_8);
    System.setOut(stream);
    System.setErr(stream);
    System.setProperty("log4j2.configurationFile", "classpath:hearth-log4j2.properties");
    System.setProperty("log4j2.shutdownHookEnabled", "false");
    System.setProperty("derby.stream.error.field", "java.lang.System.err");
  }

  static void note(String message) {
    LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault()).truncatedTo(ChronoUnit.MILLIS);
    System.err.println(now + " " + message);
  }

  @Override
  public synchronized void write(int b) throws IOException {
    if (b == '\n') {
      endLine();
    } else if (line.size() < MAX_LINE) {
      line.write(b);
    }
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    for (int i = offset; i < offset + length; i++) {
      write(bytes[i]);
    }
  }

  private void endLine() throws IOException {
    String text = line.toString(UTF_8);
    line.reset();
    for (String secret : secrets) {
      text = text.replace(secret, Secrets.MASK);
    }
    if (folder.log().toFile().length() > MAX_FILE) {
      Files.copy(folder.log(), folder.olderLog(), StandardCopyOption.REPLACE_EXISTING);
      Files.write(folder.log(), new byte[0]);
    }
    file.write((Secrets.mask(text) + "\n").getBytes(UTF_8));
  }
}
