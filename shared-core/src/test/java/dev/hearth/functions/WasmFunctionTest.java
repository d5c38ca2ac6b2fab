package dev.hearth.functions;

import static dev.hearth.functions.Modules.CONVENTION;
import static dev.hearth.functions.Modules.function;
import static dev.hearth.functions.Modules.returning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.Hearth;
import dev.hearth.error.InputException;
import dev.hearth.error.StatementException;
import dev.hearth.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WasmFunctionTest {
  @TempDir static Path folder;
  private static Hearth spark;
  private static Path module;

  @BeforeAll
  static void open() throws IOException {
    spark = TestSpark.open(folder);
    module =
        Modules.write(
            folder.resolve("cases.wasm"),
            CONVENTION
                + function(
                    "echo", "(i64.or (i64.const 0x1000000000) (i64.extend_i32_u (local.get 1)))")
                + function("panic", "unreachable")
                + function("deep", "(call $deep (local.get 0) (local.get 1))")
                + function("outside", "(i64.const 0x7f00000000000004)")
                + function("spin", "(loop (br 0)) (i64.const 0)")
                + returning("grow", "(memory.grow (i32.load (local.get 0)))"));
  }

  @AfterAll
  static void close() {
    spark.close();
  }

  private static void register(String name, String export, String returns, String... arguments) {
    spark.functions().registerWasm(name, module, export, List.of(arguments), returns);
  }

  private static String json(String columns, String from) {
    return spark.query("SELECT to_json(struct(" + columns + ")) " + from).one(String.class);
  }

  @Test
  void theExampleAgreesWithPublishedValues() throws IOException {
    Modules.example(folder.resolve("example.wasm"));
    Path relative = Path.of("example.wasm");
    spark.functions().registerWasm("fnv", relative, "fnv1a", List.of("string"), "i64");
    spark.functions().registerWasm("gcd", relative, "gcd", List.of("i64", "bigint"), "i64");
    assertThat(json("hex(fnv('foobar')) h, gcd(id, 18) g, gcd(NULL, id) n", "FROM range(12, 13)"))
        .isEqualTo("{\"h\":\"85944171F73967E8\",\"g\":6}");
    assertThat(spark.query("SELECT sum(gcd(id, 2)) FROM range(0, 100000, 1, 4)").one(Long.class))
        .isEqualTo(150_000);
  }

  @Test
  void everyTypeGoesInAndComesBack() {
    register("texts", "echo", "array:option:string", "array:option:string");
    register("doubles", "echo", "array:array:f64", "array:array:f64");
    register("bytes", "echo", "binary", "binary");
    register("maybe", "echo", "option:f32", "option:f32");
    register("flag", "echo", "bool", "bool");
    register("halves", "echo", "i64", "i32", "i32");
    assertThat(
            json(
                "texts(array('Köln😀', NULL, repeat('x', id))) t, doubles(array(array(id + 1.5), array())) d,"
                    + " length(bytes(binary(repeat('ab', 300000 + id)))) b, maybe(id + 0.25) m,"
                    + " maybe(nullif(id, 0)) IS NULL n, flag(id = 0) f, halves(id + 1, 2) h",
                "FROM range(1)"))
        .isEqualTo(
            "{\"t\":[\"Köln😀\",null,\"\"],\"d\":[[1.5],[]],\"b\":600000,\"m\":0.25,\"n\":true,"
                + "\"f\":true,\"h\":8589934593}");
  }

  @Test
  void aTrapOrAWrongValueIsAClearErrorAndTheEngineGoesOn() {
    register("panic", "panic", "i32", "i64");
    register("deep", "deep", "i32", "i64");
    register("outside", "outside", "i32", "i64");
    register("narrow", "echo", "i32", "i64");
    register("ints", "echo", "array:i32", "array:i32");
    Map.of(
            "panic(id)", "panic trapped: Trapped on unreachable",
            "deep(id)", "call stack exhausted",
            "outside(id)", "out of bounds memory access",
            "narrow(id)", "8 bytes that are not one i32",
            "narrow(id + 0.5)", "Cast the argument to bigint",
            "ints(array(id + 3000000000))", "out of range for i32",
            "ints(array(id, NULL))", "option:i32")
        .forEach(
            (call, message) ->
                assertThatThrownBy(() -> json(call, "FROM range(1)"))
                    .isInstanceOf(StatementException.class)
                    .hasMessageContaining(message));
  }

  @Test
  void memoryGrowsOnlyToItsLimit() {
    register("grow", "grow", "i32", "i32");
    assertThat(json("grow(id + 2029) past, grow(id + 10) within", "FROM range(1)"))
        .isEqualTo("{\"past\":-1,\"within\":20}");
  }

  @Test
  void cancellingStopsAnEndlessLoop() {
    register("spin", "spin", "i32", "i64");
    String tag = TestSpark.uniqueName("spin");
    CompletableFuture<Long> endless =
        spark.async(own -> own.query("SELECT spin(id) FROM range(1)").tag(tag).one(Long.class));
    try {
      TestSpark.awaitRunning(spark, tag);
      // Tasks count as running before they reach the loop, so give this one the time of a query.
      register("seven", "echo", "i32", "i32");
      assertThat(json("seven(id + 7) s", "FROM range(1)")).isEqualTo("{\"s\":7}");
    } finally {
      endless.cancel(true);
    }
    TestSpark.awaitStopped(spark, tag);
  }

  @Test
  void registeringAChangedModuleReplacesTheFunction() throws IOException {
    for (int answer : List.of(1, 2, 1)) {
      Path file =
          Modules.write(
              folder.resolve("changing.wasm"),
              CONVENTION + returning("answer", "(i32.const " + answer + ")"));
      spark.functions().registerWasm("answer", file, "answer", List.of(), "i32");
      assertThat(spark.query("SELECT answer() FROM range(1)").one(Integer.class)).isEqualTo(answer);
    }
  }

  @Test
  void aModuleThatCouldNotRunIsRefusedAtRegistration() throws IOException {
    String good = returning("f", "(i32.const 0)");
    Map<String, String> cases =
        Map.of(
            "(import \"wasi\" \"fd_write\" (func))" + CONVENTION + good,
            "imports wasi.fd_write",
            CONVENTION + "(func (export \"f\") (param i64) (result i64) (local.get 0))",
            "calling convention",
            CONVENTION,
            "exports no function f. It has [spark_udf_alloc",
            "(memory (export \"memory\") 1)" + good,
            "exports no function spark_udf_alloc",
            CONVENTION.replace("(export \"memory\")", "") + good,
            "exported as memory",
            CONVENTION.replace("20", "2049") + good,
            "128 MiB",
            CONVENTION + "(table 9000000 funcref)" + good,
            "tables");
    for (Map.Entry<String, String> each : cases.entrySet()) {
      assertRefused(
          Modules.write(folder.resolve("bad.wasm"), each.getKey()), "i32", each.getValue());
    }
    assertRefused(Files.writeString(folder.resolve("a.wat"), "(module)"), "i32", "not a binary");
    assertRefused(folder.resolve("absent.wasm"), "i32", "cannot be read");
    assertRefused(module, "array:u8", "'u8' is not a WebAssembly type");
  }

  private static void assertRefused(Path file, String returns, String message) {
    assertThatThrownBy(() -> spark.functions().registerWasm("f", file, "f", List.of(), returns))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aNameMustBePlainAndNotOneOfSparks() {
    assertThatThrownBy(() -> register("UPPER", "echo", "string", "string"))
        .hasMessageContaining("of its own");
    assertThatThrownBy(() -> register("a|b", "echo", "string", "string"))
        .hasMessageContaining("letters, digits");
  }
}
