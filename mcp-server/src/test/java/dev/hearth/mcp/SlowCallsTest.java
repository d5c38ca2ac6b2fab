package dev.hearth.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hearth.Hearth;
import dev.hearth.access.AccessLevel;
import dev.hearth.config.Options;
import dev.hearth.mcp.Client.Pending;
import dev.hearth.mcp.call.CallLimits;
import dev.hearth.mcp.http.HttpServer;
import dev.hearth.testing.TestSpark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Queries that outlast a request, the time limit, the client or the server. */
class SlowCallsTest {
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final Duration SHORT = Duration.ofMillis(300);
  private static final Map<String, String> RUNAWAY = Map.of("sql", TestSpark.ENDLESS);

  private Options options;
  private Hearth observer;
  private String jobs;

  @BeforeEach
  void open(@TempDir Path folder) {
    options = TestSpark.options(folder);
    observer = Hearth.open(options);
    jobs = TestSpark.sessionTag(observer);
  }

  @AfterEach
  void close() {
    observer.close();
  }

  private Agent agent(Duration timeout, Duration patience) {
    return new Agent(
        options, AccessLevel.READ, List.of(), new CallLimits(timeout, patience, LONG, 1_000_000));
  }

  private Client client(Duration timeout, Duration patience) {
    Client client = new PipeClient(agent(timeout, patience), Client.HANDSHAKE);
    client.open();
    return client;
  }

  @Test
  void aQueryThatIsStillGoingGivesACursorThatCancelsIt() {
    try (Client client = client(LONG, SHORT)) {
      JsonNode reply = client.call("query", RUNAWAY);
      assertThat(reply.get("running").asBoolean()).isTrue();
      TestSpark.awaitRunning(observer, jobs);
      assertThat(client.result("ping", Map.of())).isEmpty();
      assertThat(client.call("fetch", Client.cursor(reply)).get("cursor"))
          .isEqualTo(reply.get("cursor"));
      assertThat(client.call("cancel", Client.cursor(reply)).get("cancelled").asBoolean()).isTrue();
      TestSpark.awaitStopped(observer, jobs);
    }
  }

  @Test
  void fetchWaitsForTheRowsOfARunningQuery() {
    try (Client client = client(LONG, Duration.ofMillis(1))) {
      JsonNode first = client.query("SELECT sum(id) FROM range(1000)");
      assertThat(first.has("running")).isTrue();
      JsonNode last =
          await()
              .atMost(LONG)
              .until(() -> client.call("fetch", Client.cursor(first)), page -> page.has("rows"));
      assertThat(last.get("rows")).hasToString("[[499500]]");
    }
  }

  @Test
  void theTimeLimitStopsTheJob() {
    try (Client client = client(Duration.ofSeconds(2), LONG)) {
      assertThat(client.failure("query", RUNAWAY)).contains("[TIMED_OUT]", "2s", "--timeout");
      TestSpark.awaitStopped(observer, jobs);
    }
  }

  @Test
  void closingStandardInputEndsTheServerAndItsJobs() {
    try (Client client = client(LONG, LONG)) {
      client.startCall("query", RUNAWAY);
      TestSpark.awaitRunning(observer, jobs);
    }
    TestSpark.awaitStopped(observer, jobs);
  }

  @Test
  void overHttpAJobEndsWithItsSessionOrWithTheServer() {
    Pending last;
    try (HttpServer server = WebClient.serve(agent(LONG, LONG), options)) {
      try (Client leaving = new WebClient(server, Client.HANDSHAKE, "leaving")) {
        leaving.open();
        leaving.startCall("query", RUNAWAY);
        TestSpark.awaitRunning(observer, jobs);
      }
      TestSpark.awaitStopped(observer, jobs);
      last = new WebClient(server, Client.STATELESS, "staying").startCall("query", RUNAWAY);
      TestSpark.awaitRunning(observer, jobs);
    }
    assertThat(Client.text(last, true, 1_000)).startsWith("[CANCELLED]");
    TestSpark.awaitStopped(observer, jobs);
  }
}
