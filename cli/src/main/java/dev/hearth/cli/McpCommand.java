package dev.hearth.cli;

import dev.hearth.access.AccessLevel;
import dev.hearth.error.InputException;
import dev.hearth.mcp.Agent;
import dev.hearth.mcp.StdioServer;
import dev.hearth.mcp.call.CallLimits;
import dev.hearth.mcp.http.HttpServer;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    description = "Serve an AI agent over the Model Context Protocol.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  hearth mcp",
      "  hearth mcp --allow write --root /data/lake --timeout 30min",
      "  hearth mcp --http 8765"
    })
final class McpCommand implements Runnable {
  @Spec CommandSpec spec;

  @Mixin AgentFlags flags = new AgentFlags();

  @Option(
      names = "--http",
      paramLabel = "PORT",
      description = "Serve HTTP at /mcp, behind a bearer token, instead of standard input.")
  @Nullable Integer port;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address for --http. Default: 127.0.0.1.")
  @Nullable String host;

  @Mixin ConnectionFlags connection = new ConnectionFlags();

  /**
   * Serves a command line as agent clients write it, {@code mcp} and pairs of flag and value,
   * without picocli, which would double the time to the tool list. For any other line, and any
   * wrong one, it does nothing and returns false.
   */
  static boolean serveIfPlain(String[] words) {
    if (words.length % 2 == 0 || !words[0].equals("mcp")) {
      return false;
    }
    McpCommand command = new McpCommand();
    Set<String> seen = new HashSet<>();
    Agent agent;
    try {
      for (int i = 1; i < words.length; i += 2) {
        boolean repeated = !seen.add(words[i]) && !words[i].equals("--root");
        if (repeated || words[i + 1].startsWith("-") || !command.take(words[i], words[i + 1])) {
          return false;
        }
      }
      agent = command.agent();
    } catch (IllegalArgumentException | InputException e) {
      return false;
    }
    serveStdio(agent);
    return true;
  }

  private boolean take(String flag, String value) {
    switch (flag) {
      case "--allow" -> flags.level = AccessLevel.valueOf(value.toUpperCase(Locale.ROOT));
      case "--root" -> flags.roots.add(Path.of(value));
      case "--timeout" -> flags.timeout = value;
      case "--remote" -> connection.remote = value;
      case "--connection" -> connection.connection = value;
      case "--session" -> connection.session = value;
      case "--workspace" -> connection.workspace = Path.of(value);
      default -> {
        return false;
      }
    }
    return true;
  }

  @Override
  public void run() {
    if (port == null ? host != null : port < 0 || port > 65_535) {
      throw new ParameterException(spec.commandLine(), "Give --http a port from 0 to 65535.");
    }
    Agent agent;
    try {
      agent = agent();
    } catch (InputException e) {
      throw new ParameterException(spec.commandLine(), e.failure().message(), e);
    }
    if (port == null) {
      serveStdio(agent);
    } else {
      serveHttp(agent, host == null ? "127.0.0.1" : host, port);
    }
  }

  private static void serveStdio(Agent agent) {
    Runtime.getRuntime().addShutdownHook(new Thread(agent::close));
    StdioServer.serve(agent, System.in, Terminal.standardOutput());
  }

  private void serveHttp(Agent agent, String address, int number) {
    HttpServer server = HttpServer.start(agent, connection.options(), address, number);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    System.err.println(
        "Serving MCP at " + server.url() + ". The bearer token is in " + server.tokenPlace());
    server.join();
  }

  private Agent agent() {
    return new Agent(
        connection.options(), flags.level, flags.folders(), CallLimits.of(flags.timeLimit()));
  }
}
