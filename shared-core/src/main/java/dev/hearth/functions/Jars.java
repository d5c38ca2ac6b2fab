package dev.hearth.functions;

import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.wasm.Parser;
import dev.hearth.functions.wasm.WasmFunction;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.util.CheckClassAdapter;

/** Makes jars in memory. The same content gives the same bytes, which Spark accepts twice. */
final class Jars {
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private Jars() {}

  /** What an executor needs to run WebAssembly, copied from this process's class path. */
  static byte[] wasmRuntime() {
    Map<String, byte[]> entries = new HashMap<>();
    for (Class<?> member :
        List.of(
            WasmFunction.class,
            Parser.class,
            Instance.class,
            MachineFactoryCompiler.class,
            ClassWriter.class,
            GeneratorAdapter.class,
            ClassNode.class,
            Analyzer.class,
            CheckClassAdapter.class)) {
      try {
        Path source = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
        if (Files.isDirectory(source)) {
          copyPackage(member, source, entries);
        } else {
          try (FileSystem jar = FileSystems.newFileSystem(source)) {
            copyPackage(member, jar.getPath("/"), entries);
          }
        }
      } catch (IOException | URISyntaxException e) {
        throw new IllegalStateException("Cannot read the jar of " + member, e);
      }
    }
    return pack(entries);
  }

  private static void copyPackage(Class<?> member, Path root, Map<String, byte[]> entries)
      throws IOException {
    try (Stream<Path> tree = Files.walk(root.resolve(member.getPackageName().replace('.', '/')))) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        entries.put(root.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
  }

  static byte[] pack(Map<String, byte[]> entries) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream jar = new ZipOutputStream(bytes)) {
      jar.setLevel(Deflater.BEST_SPEED);
      for (Map.Entry<String, byte[]> file : new TreeMap<>(entries).entrySet()) {
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setTimeLocal(FIXED_TIME);
        jar.putNextEntry(entry);
        jar.write(file.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
