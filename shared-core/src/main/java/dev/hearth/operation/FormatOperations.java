package dev.hearth.operation;

import dev.hearth.Hearth;
import dev.hearth.access.AccessLevel;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code parse} and {@code build}: Spark's string formats, with no engine and no connection. */
final class FormatOperations {
  record ParseArguments(
      @Argument(value = "", positional = true) FormatKind kind,
      @Argument(value = "", positional = true, body = true) String text) {}

  record BuildArguments(
      @Argument(value = "", positional = true) FormatKind kind,
      @Argument(value = "As parse returns them", positional = true, body = true)
          Map<String, @Nullable Object> fields) {}

  static final Operation<ParseArguments> PARSE =
      new Operation<>(
          "parse",
          "Split a Spark string into fields, offline. Kind sql checks syntax and lists effects and tables.",
          ParseArguments.class,
          AccessLevel.READ,
          Operation.Impact.PURE,
          FormatOperations::parse);

  static final Operation<BuildArguments> BUILD =
      new Operation<>(
          "build",
          "Write a Spark string from fields, safely quoted, offline.",
          BuildArguments.class,
          AccessLevel.READ,
          Operation.Impact.PURE,
          FormatOperations::build);

  private FormatOperations() {}

  private static Reply parse(Hearth hearth, ParseArguments arguments) {
    return new Reply.Fields(arguments.kind().parse(arguments.text(), hearth.runner().call()::note));
  }

  private static Reply build(Hearth hearth, BuildArguments arguments) {
    String text = arguments.kind().build(arguments.fields(), hearth.runner().call()::note);
    return new Reply.Fields(Map.of("text", text));
  }
}
