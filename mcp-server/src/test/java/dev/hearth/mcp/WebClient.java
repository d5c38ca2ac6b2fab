package dev.hearth.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hearth.config.Options;
import dev.hearth.mcp.http.HttpServer;
import dev.hearth.session.Background;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A client over streamable HTTP. */
final class WebClient extends Client {
  static final String TOKEN = "token-for-tests";
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final URI url;
  private final Map<Integer, InputStream> streams = new ConcurrentHashMap<>();
  private String session;

  WebClient(HttpServer server, String revision, String name) {
    super(revision, name);
    this.url = server.url();
  }

  static HttpServer serve(Agent agent, Options options) {
    return HttpServer.start(
        agent, options.withEnvironment("HEARTH_HTTP_TOKEN", TOKEN), "127.0.0.1", 0);
  }

  HttpRequest.Builder request() {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .header("Authorization", "Bearer " + TOKEN)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json, text/event-stream")
            .header("MCP-Protocol-Version", revision);
    return session == null ? request : request.header("Mcp-Session-Id", session);
  }

  @Override
  void send(String message) {
    JsonNode json = parse(message.endsWith("}") ? message : "{}");
    HttpRequest.Builder request = request().POST(HttpRequest.BodyPublishers.ofString(message));
    if (revision.equals(STATELESS) && json.has("method")) {
      String name = json.at("/params/name").asText(json.at("/params/uri").asText("none"));
      request.header("Mcp-Method", json.get("method").asText()).header("Mcp-Name", name);
    }
    HttpResponse<InputStream> response =
        HTTP.sendAsync(request.build(), BodyHandlers.ofInputStream()).join();
    response.headers().firstValue("Mcp-Session-Id").ifPresent(name -> session = name);
    streams.put(json.path("id").asInt(), response.body());
    Background.THREADS.execute(() -> read(response.body()));
  }

  private void read(InputStream body) {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8))) {
      lines
          .lines()
          .map(line -> line.replaceFirst("^data: ", ""))
          .filter(line -> line.startsWith("{"))
          .forEach(this::receive);
    } catch (IOException | UncheckedIOException e) {
      // The test hung up. Any other cause shows as a missing response.
    }
  }

  /** Without a session, a client cancels by hanging up. */
  @Override
  void cancel(Pending request) {
    if (!revision.equals(STATELESS)) {
      super.cancel(request);
      return;
    }
    try {
      streams.get(request.id()).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    if (session != null) {
      HTTP.sendAsync(request().DELETE().build(), BodyHandlers.discarding()).join();
    }
  }
}
