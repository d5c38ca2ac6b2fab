package dev.hearth.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hearth.config.Connection;
import dev.hearth.config.Digest;
import dev.hearth.config.Home;
import dev.hearth.config.Settings;
import dev.hearth.config.StateFile;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** One start of an engine: its command line, its environment, and the orders that it reads. */
final class Launch {
  static final String MAIN_CLASS = "dev.hearth.server.EngineMain";

  /**
   * Runs the engine in the background and reports its exit. Ending this shell leaves the engine
   * with no parent, out of reach of whatever ends the caller's process tree.
   */
  private static final String SHELL = "exec 3<&0; \"$@\" <&3 3<&- & wait $!";

  /** They would make the engine a client, give it another token, or move it off loopback. */
  private static final List<String> WITHHELD =
      List.of(
          "SPARK_REMOTE",
          "SPARK_CONNECT_MODE",
          "SPARK_CONNECT_MODE_ENABLED",
          "SPARK_CONNECT_AUTHENTICATE_TOKEN",
          "SPARK_HOME",
          "SPARK_CONF_DIR",
          "SPARK_LOCAL_DIRS",
          "SPARK_LOCAL_HOSTNAME");

  private final Settings settings;
  private final Connection connection;
  private final EngineFolder folder;
  private final Installation installation;
  private final FixedSettings fixed;
  private final String build;

  Launch(Settings settings, EngineFolder folder) throws IOException {
    this.settings = settings;
    this.connection = settings.connection();
    this.folder = folder;
    this.installation = Installation.of(settings.environment());
    this.fixed = new FixedSettings(connection);
    this.build = installation.build();
  }

  /** Starts the engine, and returns the shell that waits for it. */
  Process start() throws IOException {
    if (Files.exists(folder.log())) {
      Files.move(folder.log(), folder.olderLog(), StandardCopyOption.REPLACE_EXISTING);
    }
    Home.writePrivate(folder.log(), "");
    Files.deleteIfExists(folder.classList());
    ProcessBuilder builder =
        new ProcessBuilder(detached(java()))
            .directory(new Home(folder.path()).folder("work").toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.log().toFile()));
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.putAll(settings.environment());
    WITHHELD.forEach(environment::remove);
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    // Agent clients often pass no locale, and the JVM could then open only files with ASCII names.
    environment.put("LC_ALL", "C.UTF-8");
    if (connection.configDir() != null) {
      environment.put("SPARK_CONF_DIR", connection.configDir().toString());
    }
    Process shell = builder.start();
    // The orders hold secrets, so they go through a pipe: no command line or file has them.
    try (OutputStream pipe = shell.getOutputStream()) {
      pipe.write(StateFile.encode(orders()).getBytes(UTF_8));
    } catch (IOException e) {
      // The engine died before it read them, and its log says why.
    }
    return shell;
  }

  /** The class-data archive for these jars and this JDK, which the first engine makes. */
  Path archive() {
    String jdk = System.getProperty("java.home") + System.getProperty("java.vm.version");
    String place = Digest.fileName("engine", installation.root() + System.getProperty("java.home"));
    return settings
        .home()
        .folder("archives", place)
        .resolve(Digest.fileName("classes", build + jdk) + ".jsa");
  }

  private Map<String, String> orders() {
    Map<String, String> orders = new HashMap<>();
    fixed.spark().forEach((key, value) -> orders.put("spark:" + key, value));
    fixed.digests().forEach((key, value) -> orders.put("endpoint:" + key, value));
    orders.put("endpoint:build", build);
    if (!settings.workspace().isDefault()) {
      orders.put("description:workspace", settings.workspace().root().toString());
    }
    orders.put("description:connection", connection.name());
    orders.put(
        "description:data",
        Objects.requireNonNullElse(connection.dataDir(), folder.data()).toString());

    orders.put("archive", archive().toString());
    return orders;
  }

  private List<String> java() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JvmOptions.of(fixed.spark(), folder, archive()));
    command.addAll(List.of("-cp", classPath(), MAIN_CLASS, folder.path().toString()));
    return command;
  }

  /** The engine's jar comes first: the archive holds for any class path that starts with it. */
  private String classPath() {
    List<String> entries = new ArrayList<>(List.of(installation.engineJar().toString()));
    if (connection.configDir() != null) {
      entries.add(connection.configDir().toString());
    }
    String extra = fixed.spark().get("spark.driver.extraClassPath");
    if (extra != null) {
      entries.add(extra);
    }
    return String.join(File.pathSeparator, entries);
  }

  /** Out of the caller's session where there is setsid; else, as on macOS, out of its group. */
  private static List<String> detached(List<String> command) {
    List<String> shell =
        Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(setsid -> Files.isExecutable(Path.of(setsid)))
            .findFirst()
            .map(setsid -> List.of(setsid, "/bin/sh", "-c", SHELL))
            .orElse(List.of("/bin/sh", "-c", "trap '' HUP; set -m; " + SHELL));
    return Stream.of(shell, List.of("hearth-engine"), command).flatMap(List::stream).toList();
  }
}
