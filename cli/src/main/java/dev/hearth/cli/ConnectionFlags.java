package dev.hearth.cli;

import dev.hearth.config.Options;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that every command takes. */
final class ConnectionFlags {
  @Option(
      names = "--remote",
      paramLabel = "URL",
      description = "A Spark Connect server (sc://host:port). Default: $SPARK_REMOTE.")
  @Nullable String remote;

  @Option(names = "--connection", paramLabel = "NAME", description = "A connection in hearth.yaml.")
  @Nullable String connection;

  @Option(
      names = "--session",
      paramLabel = "NAME",
      description = "Another session than the shared one.")
  @Nullable String session;

  @Option(
      names = "--workspace",
      paramLabel = "DIR",
      description = "Default: the nearest folder upward with hearth.yaml or .git.")
  @Nullable Path workspace;

  Options options() {
    return Options.defaults()
        .withRemote(remote)
        .withConnection(connection)
        .withSession(session)
        .withWorkspace(workspace);
  }
}
