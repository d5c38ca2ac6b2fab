package dev.hearth.config;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that a connection registers in each new session. It has a class or a module.
 *
 * @param className a Java UDF
 * @param module a WebAssembly file, as an absolute path
 * @param export the module's function; null means the one called {@code name}
 * @param arguments the arguments' types, as written
 * @param returns the result's type, as written
 */
public record FunctionEntry(
    String name,
    @Nullable String className,
    @Nullable Path module,
    @Nullable String export,
    List<String> arguments,
    String returns) {

  public FunctionEntry {
    arguments = List.copyOf(arguments);
  }
}
