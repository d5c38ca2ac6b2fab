package dev.hearth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hearth.Hearth;
import dev.hearth.config.Options;
import dev.hearth.error.InputException;
import dev.hearth.session.Call;
import dev.hearth.session.Progress;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.ExitCode;

/** One command's use of Hearth from a shell: Ctrl-C, notes, and a reader that goes away. */
final class Terminal {
  /** What a command does with its client and standard output. */
  interface Work {
    void run(Hearth hearth, OutputStream out) throws IOException;
  }

  private static final int MAX_INPUT_BYTES = 16 << 20;

  /** What a shell reports for a program that wrote to a closed pipe. */
  private static final int BROKEN_PIPE = 141;

  private Terminal() {}

  /** Unlike {@code System.out}, it reports a failed write. */
  static OutputStream standardOutput() {
    return new FileOutputStream(FileDescriptor.out);
  }

  static int run(Options options, Work work) throws IOException {
    Call call = Call.create(Terminal::show);
    Hearth hearth = Hearth.open(options, "shell").with(call);
    // Runs on Ctrl-C as on any exit, and waits until the server has heard.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  call.cancel();
                  hearth.close();
                }));
    try {
      work.run(hearth, standardOutput());
      return ExitCode.OK;
    } catch (IOException e) {
      if (String.valueOf(e.getMessage()).contains("Broken pipe")) {
        return BROKEN_PIPE;
      }
      throw e;
    } finally {
      printNotes(hearth);
    }
  }

  static void printNotes(Hearth hearth) {
    hearth.takeNotes().forEach(note -> System.err.println("Note: " + note));
  }

  private static void show(Progress progress) {
    if (progress.activity() != null) {
      System.err.println(progress.activity());
    }
  }

  /** A UTF-8 file's text, less a byte-order mark. The name {@code -} is standard input. */
  static String read(Path file) {
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_INPUT_BYTES + 1);
      if (bytes.length > MAX_INPUT_BYTES) {
        throw new InputException(
            "The input is larger than the limit of 16 MB. Put the data in a file and read that.");
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new InputException(file + " is not UTF-8. Save it with that encoding.", e);
    } catch (IOException e) {
      throw new InputException(
          "Cannot read " + file + " (" + e.getClass().getSimpleName() + ").", e);
    }
  }
}
