package dev.hearth.jobs;

import dev.hearth.error.InputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A program to run through spark-submit.
 *
 * @param path a {@code .jar} or {@code .py} file, or the URL of one
 * @param className a jar's main class; null means the one in its manifest
 */
public record Job(
    String path, List<String> arguments, @Nullable String className, DeployMode deployMode) {

  /** Where the job's Spark runs. */
  public enum DeployMode {
    /** The job is a Connect client of the connection's engine or server, and sees its tables. */
    CONNECT,
    /** The job is an application of its own, with its driver on this machine. */
    CLIENT,
    /** The job is an application of its own, with its driver on the connection's cluster. */
    CLUSTER
  }

  public Job {
    arguments = List.copyOf(arguments);
    if (!path.endsWith(".jar") && !path.endsWith(".py")) {
      throw new InputException("A job is a .jar or a .py file, which " + path + " is not.");
    }
    if (path.endsWith(".py") && className != null) {
      throw new InputException("A Python job takes no class_name.");
    }
  }

  public static Job of(String path, String... arguments) {
    return new Job(path, List.of(arguments), null, DeployMode.CONNECT);
  }

  public Job withClassName(String name) {
    return new Job(path, arguments, name, deployMode);
  }

  public Job withDeployMode(DeployMode mode) {
    return new Job(path, arguments, className, mode);
  }

  boolean isPython() {
    return path.endsWith(".py");
  }

  boolean isUrl() {
    return path.matches("[a-zA-Z][a-zA-Z0-9+.-]*:/.*");
  }
}
