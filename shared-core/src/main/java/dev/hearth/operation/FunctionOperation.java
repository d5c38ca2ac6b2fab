package dev.hearth.operation;

import static java.util.Objects.requireNonNullElse;

import dev.hearth.Hearth;
import dev.hearth.access.AccessLevel;
import dev.hearth.error.InputException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code function}: registers a Java or WebAssembly function in the session. */
final class FunctionOperation {
  record Arguments(
      @Argument(value = "", positional = true) String name,
      @Argument("Type") String returns,
      @Argument("UDF in dependencies/java") @Nullable String className,
      @Argument("Or a .wasm file") @Nullable String module,
      @Argument("") @Nullable String export,
      @Argument("Wasm types: i64, string, array:f64") @Nullable List<String> arguments) {}

  static final Operation<Arguments> OPERATION =
      new Operation<>(
          "function",
          "Register a Java or WebAssembly function for SQL.",
          Arguments.class,
          AccessLevel.ADMIN,
          Operation.Impact.CHANGES_SESSION,
          FunctionOperation::run);

  private FunctionOperation() {}

  private static Reply run(Hearth hearth, Arguments given) {
    if (given.module() != null && given.className() == null) {
      return new Reply.Fields(
          hearth
              .functions()
              .registerWasm(
                  given.name(),
                  Path.of(given.module()),
                  requireNonNullElse(given.export(), given.name()),
                  requireNonNullElse(given.arguments(), List.of()),
                  given.returns()));
    }
    if (given.className() != null && given.module() == null) {
      return new Reply.Fields(
          hearth.functions().registerJava(given.name(), given.className(), given.returns()));
    }
    throw new InputException("function needs either class_name or module.");
  }
}
