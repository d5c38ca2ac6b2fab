package dev.hearth.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.access.AccessLevel;
import dev.hearth.config.Options;
import dev.hearth.error.InputException;
import dev.hearth.mcp.call.CallLimits;
import dev.hearth.mcp.http.HttpServer;
import dev.hearth.testing.TestSpark;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HttpGuardsTest {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";

  private static Options options;
  private static HttpServer server;
  private static WebClient client;

  @BeforeAll
  static void open(@TempDir Path folder) {
    options = TestSpark.options(folder);
    server = WebClient.serve(agent(), options);
    client = new WebClient(server, Client.HANDSHAKE, "test");
    client.open();
  }

  @AfterAll
  static void close() {
    server.close();
  }

  private static Agent agent() {
    return new Agent(options, AccessLevel.READ, List.of(), CallLimits.of(Duration.ofMinutes(1)));
  }

  private static HttpRequest.Builder ping() {
    return client.request().POST(BodyPublishers.ofString(PING));
  }

  private static int status(HttpRequest.Builder request) {
    return WebClient.HTTP.sendAsync(request.build(), BodyHandlers.discarding()).join().statusCode();
  }

  @Test
  void onlyTheHealthCheckNeedsNoToken() {
    assertThat(status(ping())).isEqualTo(200);
    assertThat(status(ping().setHeader("Authorization", "Bearer wrong"))).isEqualTo(401);
    assertThat(status(HttpRequest.newBuilder(server.url()))).isEqualTo(401);
    assertThat(status(HttpRequest.newBuilder(server.url().resolve("/healthz")))).isEqualTo(200);
    assertThat(status(ping().uri(server.url().resolve("/other/mcp")))).isEqualTo(404);
  }

  @Test
  void aForeignOriginOrHostIsRefusedEvenWithTheToken() throws IOException {
    assertThat(status(ping().header("Origin", "http://localhost:6274"))).isEqualTo(200);
    assertThat(status(ping().header("Origin", "http://localhost.example"))).isEqualTo(403);
    assertThat(status(ping().header("Origin", "null"))).isEqualTo(403);
    try (Socket socket = new Socket(server.url().getHost(), server.url().getPort())) {
      String request = "GET /healthz HTTP/1.1\r\nHost: other.example\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).endsWith("403");
    }
  }

  @Test
  void aRequestMustFitAndBelongToAnOpenSessionOfAKnownRevision() {
    byte[] huge = new byte[RequestLimit.BYTES + 1];
    assertThat(status(client.request().POST(BodyPublishers.ofByteArray(huge)))).isEqualTo(413);
    assertThat(status(ping().setHeader("Mcp-Session-Id", "unknown"))).isEqualTo(404);
    assertThat(status(ping().setHeader("MCP-Protocol-Version", "1999-01-01"))).isEqualTo(400);
    assertThat(status(client.request().GET())).isEqualTo(405);

    WebClient other = new WebClient(server, Client.HANDSHAKE, "other");
    assertThat(status(other.request().POST(BodyPublishers.ofString(PING)))).isEqualTo(400);
    other.open();
    other.close();
    assertThat(status(other.request().POST(BodyPublishers.ofString(PING)))).isEqualTo(404);
  }

  @Test
  void aGeneratedTokenIsPrivateAndOutlastsARestart(@TempDir Path home) throws IOException {
    Options own =
        options
            .withEnvironment("HEARTH_HOME", home.toString())
            .withEnvironment("HEARTH_HTTP_TOKEN", "");
    int port;
    String token;
    try (HttpServer first = HttpServer.start(agent(), own, "127.0.0.1", 0)) {
      Path file = Path.of(first.tokenPlace());
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
      port = first.url().getPort();
      token = Files.readString(file).strip();
    }
    try (HttpServer second = HttpServer.start(agent(), own, "127.0.0.1", port)) {
      HttpRequest.Builder request = client.request().uri(second.url());
      assertThat(status(request)).isEqualTo(401);
      assertThat(status(request.setHeader("Authorization", "Bearer " + token))).isEqualTo(405);
    }
  }

  @Test
  void aPortInUseIsAClearError() {
    assertThatThrownBy(
            () -> HttpServer.start(agent(), options, "127.0.0.1", server.url().getPort()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("Choose another with --http");
  }
}
