package dev.hearth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hearth.testing.TestSpark;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class McpCommandIT {
  private static final String INITIALIZE =
      "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"initialize\",\"params\":{}}\n";

  @TempDir Path folder;

  /** Only the first spelling is read without picocli. */
  @ParameterizedTest
  @ValueSource(strings = {" ", "="})
  void flagsMeanTheSameInEitherSpelling(String between, @TempDir Path root)
      throws IOException, InterruptedException {
    Path file = Files.writeString(root.resolve("outside.txt"), "reached");
    List<String> flags =
        List.of("--allow:write", "--root:" + root, "--session:" + TestSpark.uniqueName("mcp"));
    String line = "mcp " + String.join(" ", flags).replace(":", between);
    Process server = new Shell(folder).command(line.split(" ", -1)).start();
    try (BufferedReader out = server.inputReader(UTF_8)) {
      try (Writer in = server.outputWriter(UTF_8)) {
        in.append(INITIALIZE).flush();
        assertThat(out.readLine()).contains("Access level: write");
        in.append(
                """
                {"jsonrpc":"2.0","id":2,"method":"tools/call",\
                "params":{"name":"query","arguments":{"sql":"SELECT * FROM text.`%s`"}}}
                """
                    .formatted(file))
            .flush();
        assertThat(out.readLine()).contains("reached");
      }
      assertThat(out.readLine()).isNull();
    }
    assertThat(server.waitFor()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "mcp --allow everything, --allow",
    "mcp --allow read --allow admin, only once",
    "mcp --root missing, not a folder",
    "mcp --timeout 0, above zero",
    "mcp --host localhost, --http"
  })
  void aWrongFlagIsWrongUsage(String line, String message) throws Exception {
    Shell.Result result = new Shell(folder).run(line.split(" ", -1));
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message);
  }

  @Test
  void theHandshakeLoadsNothingThatItDoesNotNeed() throws Exception {
    Path log = folder.resolve("classes.log");
    Shell shell = new Shell(folder).with("HEARTH_JAVA_OPTS", "-Xlog:class+load:file=" + log);
    Process server = shell.command("mcp").start();
    try (Writer in = server.outputWriter(UTF_8)) {
      in.append(INITIALIZE).flush();
      assertThat(server.inputReader(UTF_8).readLine()).contains("protocolVersion");
    }
    assertThat(server.waitFor()).isZero();
    assertThat(Files.readAllLines(log))
        .anyMatch(line -> line.contains("dev.hearth.mcp.Revisions"))
        .noneMatch(
            line -> line.matches(".* (org.eclipse.jetty|org.apache.spark|org.sparkproject)\\..*"))
        .noneMatch(line -> line.matches(".* (picocli.CommandLine|\\S+databind.ObjectMapper) .*"));
  }
}
