package dev.hearth.cli;

import dev.hearth.access.AccessLevel;
import dev.hearth.config.Options;
import dev.hearth.error.InputException;
import dev.hearth.format.SparkDuration;
import dev.hearth.mcp.Agent;
import dev.hearth.mcp.StdioServer;
import dev.hearth.mcp.call.CallLimits;
import dev.hearth.mcp.http.HttpServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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

  @Option(names = "--allow", paramLabel = "LEVEL", description = "read (default), write or admin.")
  AccessLevel level = AccessLevel.READ;

  @Option(
      names = "--root",
      paramLabel = "DIR",
      description = "A folder that the agent may use, besides the workspace. Repeatable.")
  List<Path> roots = new ArrayList<>();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "When a call's job is stopped, as 90s or 2h. Default: 10min.")
  @Nullable String timeout;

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

  @Mixin ConnectionFlags connection;

  @Override
  public void run() {
    if (port == null ? host != null : port < 0 || port > 65_535) {
      throw wrong("Give --http a port from 0 to 65535.");
    }
    Options options = connection.options();
    Agent agent = new Agent(options, level, folders(), CallLimits.of(timeLimit()));
    if (port == null) {
      Runtime.getRuntime().addShutdownHook(new Thread(agent::close));
      StdioServer.serve(agent, System.in, Terminal.standardOutput());
    } else {
      HttpServer server = HttpServer.start(agent, options, host == null ? "127.0.0.1" : host, port);
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      System.err.println(
          "Serving MCP at " + server.url() + ". The bearer token is in " + server.tokenPlace());
      server.join();
    }
  }

  private List<Path> folders() {
    List<Path> folders = new ArrayList<>();
    for (Path root : roots) {
      if (!Files.isDirectory(root)) {
        throw wrong("--root " + root + " is not a folder.");
      }
      folders.add(root.toAbsolutePath());
    }
    return folders;
  }

  private Duration timeLimit() {
    if (timeout == null) {
      return Duration.ofMinutes(10);
    }
    try {
      // Spark would read a bare number as milliseconds, which nobody means here.
      SparkDuration limit = SparkDuration.parse(timeout.matches("\\d+") ? timeout + "s" : timeout);
      if (limit.ms() <= 0) {
        throw wrong("--timeout must be above zero.");
      }
      return limit.toDuration();
    } catch (InputException e) {
      throw wrong("--timeout: " + e.failure().message());
    }
  }

  private ParameterException wrong(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
