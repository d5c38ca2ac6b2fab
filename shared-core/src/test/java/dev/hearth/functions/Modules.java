package dev.hearth.functions;

import com.dylibso.chicory.wabt.Wat2Wasm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** WebAssembly modules for tests, from their text. */
final class Modules {
  /** The calling convention, with one buffer for the arguments. */
  static final String CONVENTION =
      """
      (memory (export "memory") 20)
      (func (export "spark_udf_alloc") (param i32) (result i32) (i32.const 16))
      (func (export "spark_udf_dealloc") (param i32 i32))
      """;

  private Modules() {}

  static String function(String name, String body) {
    return "(func $%s (export \"%s\") (param i32 i32) (result i64) %s)".formatted(name, name, body);
  }

  /** A function that returns this {@code i32}. */
  static String returning(String name, String expression) {
    return function(name, "(i32.store (i32.const 0) " + expression + ") (i64.const 4)");
  }

  static Path write(Path file, String contents) throws IOException {
    return Files.write(file, Wat2Wasm.parse("(module " + contents + ")"));
  }

  static Path example(Path file) throws IOException {
    return Files.write(
        file, Wat2Wasm.parse(Files.readString(Path.of("../examples/functions/functions.wat"))));
  }
}
