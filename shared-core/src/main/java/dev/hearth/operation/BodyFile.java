package dev.hearth.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hearth.error.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** SQL or another long argument from a UTF-8 file, less a byte-order mark. */
public final class BodyFile {
  private static final int MAX_BYTES = 16 << 20;

  private BodyFile() {}

  public static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, file.toString());
    } catch (IOException e) {
      throw unreadable(file.toString(), e);
    }
  }

  public static String read(InputStream in, String name) {
    try {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new InputException(
            name + " is larger than the limit of 16 MB. Put the data in a file and query that.");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new InputException(name + " is not UTF-8. Save it with that encoding.", e);
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  private static InputException unreadable(String name, IOException e) {
    return new InputException(
        "Cannot read " + name + " (" + e.getClass().getSimpleName() + ").", e);
  }
}
