package dev.hearth.functions.wasm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.dylibso.chicory.wabt.Wat2Wasm;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SandboxTest {
  private static Sandbox sandbox(String body) {
    String module =
        """
        (module
          (memory (export "memory") 1)
          (table 1 funcref)
          (func (export "spark_udf_alloc") (param i32) (result i32) (i32.const 16))
          (func (export "spark_udf_dealloc") (param i32 i32))
          (func $f (export "f") (param i32 i32) (result i64) %s (i64.const 4)))
        """
            .formatted(body);
    return new Sandbox(
        CompiledModule.of(Wat2Wasm.parse(module), "f"), "f", List.of(), WasmType.parse("i32"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(loop (br 0))",
        "(loop (br_if 0 (i32.const 1)))",
        "(loop (br_table 0 0 (local.get 1)))",
        "(loop (if (local.get 1) (then) (else (br 1))))",
        "(loop (block (br_table 0 1 (i32.const 1))))"
      })
  void anInterruptEndsEveryKindOfLoop(String loop) {
    Sandbox sandbox = sandbox(loop);
    Thread task = new Thread(() -> sandbox.call(new Object[0]));
    task.setDaemon(true);
    task.setUncaughtExceptionHandler((thread, interrupted) -> {});
    task.start();
    await()
        .until(
            () ->
                Arrays.stream(task.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().startsWith("func_")));
    task.interrupt();
    await().until(() -> !task.isAlive());
  }

  @Test
  void simdIsRefusedBeforeAnyCall() {
    assertThatThrownBy(() -> sandbox("(drop (i32x4.splat (local.get 0)))"))
        .isInstanceOf(WasmFailure.class);
  }

  @Test
  void aTableCannotGrowPastItsLimit() {
    String grow = "(i32.store (i32.const 0) (table.grow (ref.null func) (i32.const %d)))";
    assertThat(sandbox(grow.formatted(300_000)).call(new Object[0])).isEqualTo(-1);
    assertThat(sandbox(grow.formatted(10)).call(new Object[0])).isEqualTo(1);
  }

  @Test
  void argumentsAreLaidOutLittleEndianAndUnpadded() {
    ArgumentWriter writer = new ArgumentWriter();
    writer.write(WasmType.parse("bool"), true);
    writer.write(WasmType.parse("i64"), 258);
    writer.write(WasmType.parse("string"), "ö");
    writer.write(WasmType.parse("option:i32"), null);
    writer.write(WasmType.parse("option:f32"), 1);
    assertThat(HexFormat.of().formatHex(writer.bytes(), 0, writer.length()))
        .isEqualTo("01" + "0201000000000000" + "02000000c3b6" + "00" + "010000803f");
  }

  @ParameterizedTest
  @CsvSource({
    "i64, 01020304",
    "bool, 02",
    "option:bool, 0001",
    "string, 01000000ff",
    "binary, ffffff7f00",
    "array:i32, ffffffff"
  })
  void aResultThatIsNotExactlyOneValueIsRefused(String type, String bytes) {
    assertThatThrownBy(
            () -> ResultReader.read(WasmType.parse(type), HexFormat.of().parseHex(bytes)))
        .isInstanceOf(WasmFailure.class);
  }
}
