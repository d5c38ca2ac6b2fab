import com.dylibso.chicory.wabt.Wat2Wasm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Turns a .wat file into a .wasm file, with the JVM build of WABT. */
final class Assemble {
  private Assemble() {}

  public static void main(String[] files) throws IOException {
    Files.write(Path.of(files[1]), Wat2Wasm.parse(Files.readString(Path.of(files[0]))));
  }
}
