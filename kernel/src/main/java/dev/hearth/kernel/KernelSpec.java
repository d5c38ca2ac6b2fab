package dev.hearth.kernel;

import dev.hearth.config.Options;
import dev.hearth.error.InputException;
import dev.hearth.format.ConnectUrl;
import dev.hearth.result.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The {@code kernel.json} by which Jupyter finds and starts the kernel. */
public final class KernelSpec {
  private KernelSpec() {}

  /** Jupyter's data folder in a Python environment or another prefix. */
  public static Path dataFolder(Path prefix) {
    return prefix.toAbsolutePath().normalize().resolve("share/jupyter");
  }

  /** The user's own Jupyter data folder. */
  public static Path dataFolder(Map<String, String> environment) {
    String named = environment.getOrDefault("JUPYTER_DATA_DIR", "");
    if (!named.isEmpty()) {
      return Path.of(named).toAbsolutePath();
    }
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    if (System.getProperty("os.name").startsWith("Mac")) {
      return home.resolve("Library/Jupyter");
    }
    String shared = environment.getOrDefault("XDG_DATA_HOME", "");
    return (shared.isEmpty() ? home.resolve(".local/share") : Path.of(shared)).resolve("jupyter");
  }

  /**
   * Writes the spec, over any earlier one of this name, and returns its folder.
   *
   * @param options the connection flags that every kernel is started with
   */
  public static Path install(Path dataFolder, String name, Path launcher, Options options) {
    if (!name.matches("[a-z0-9][a-z0-9._-]*")) {
      throw new InputException(
          "A kernel's name is made of lower-case letters, digits, dots, dashes and underscores.");
    }
    Map<String, Object> spec = new LinkedHashMap<>();
    spec.put("argv", command(launcher, options));
    spec.put(
        "display_name", name.equals("hearth") ? "Spark SQL (Hearth)" : "Spark SQL (" + name + ")");
    spec.put("language", "sql");
    spec.put("interrupt_mode", "message");
    spec.put("metadata", Map.of("debugger", false, "supported_encryption", "curve"));
    Path folder = dataFolder.resolve("kernels").resolve(name);
    try (InputStream logo = KernelSpec.class.getResourceAsStream("logo-svg.svg")) {
      Files.createDirectories(folder);
      Files.write(folder.resolve("logo-svg.svg"), Objects.requireNonNull(logo).readAllBytes());
      Files.writeString(
          folder.resolve("kernel.json"),
          Json.mapper().writerWithDefaultPrettyPrinter().writeValueAsString(spec) + "\n");
    } catch (IOException e) {
      throw new InputException(
          "Cannot write to %s (%s). Choose another place with --prefix."
              .formatted(folder, e.getClass().getSimpleName()),
          e);
    }
    return folder;
  }

  private static List<String> command(Path launcher, Options options) {
    List<String> command =
        new ArrayList<>(List.of(launcher.toString(), "kernel", "run", "{connection_file}"));
    if (options.remote() != null) {
      ConnectUrl url = ConnectUrl.parse(options.remote());
      if (!url.masked().equals(url)) {
        throw new InputException(
            "This URL holds a secret, which other users could read on the kernel's command line."
                + " Set SPARK_REMOTE where Jupyter starts, or put the URL in hearth.yaml and"
                + " install with --connection NAME.");
      }
      command.add("--remote=" + options.remote());
    }
    if (options.connection() != null) {
      command.add("--connection=" + options.connection());
    }
    if (options.session() != null) {
      command.add("--session=" + options.session());
    }
    if (options.workspace() != null) {
      command.add("--workspace=" + options.workspace().toAbsolutePath().normalize());
    }
    return command;
  }
}
