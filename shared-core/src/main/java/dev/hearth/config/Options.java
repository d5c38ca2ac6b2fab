package dev.hearth.config;

import dev.hearth.error.Secrets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the caller typed, and where. Building one touches no file.
 *
 * @param folder the caller's working folder
 */
public record Options(
    @Nullable String remote,
    @Nullable String connection,
    @Nullable String session,
    @Nullable Path workspace,
    Path folder,
    Map<String, String> environment) {

  public Options {
    environment = Map.copyOf(environment);
  }

  /** No flags, with this process's working folder and environment. */
  public static Options defaults() {
    return new Options(null, null, null, null, Path.of("").toAbsolutePath(), System.getenv());
  }

  public Options withRemote(@Nullable String url) {
    return new Options(url, connection, session, workspace, folder, environment);
  }

  public Options withConnection(@Nullable String name) {
    return new Options(remote, name, session, workspace, folder, environment);
  }

  public Options withSession(@Nullable String name) {
    return new Options(remote, connection, name, workspace, folder, environment);
  }

  public Options withWorkspace(@Nullable Path root) {
    return new Options(remote, connection, session, root, folder, environment);
  }

  public Options withFolder(Path path) {
    return new Options(remote, connection, session, workspace, path, environment);
  }

  /** Sets one environment variable. An empty value makes Hearth's own variables count as unset. */
  public Options withEnvironment(String key, String value) {
    Map<String, String> changed = new HashMap<>(environment);
    changed.put(key, value);
    return new Options(remote, connection, session, workspace, folder, changed);
  }

  @Nullable String variable(String key) {
    String value = environment.get(key);
    return value == null || value.isBlank() ? null : value;
  }

  @Override
  public String toString() {
    return "Options[remote=%s, connection=%s, session=%s, workspace=%s, folder=%s]"
        .formatted(
            remote == null ? null : Secrets.mask(remote), connection, session, workspace, folder);
  }
}
