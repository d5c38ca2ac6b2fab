package dev.hearth.operation;

import dev.hearth.Hearth;
import dev.hearth.access.AccessLevel;
import dev.hearth.error.InputException;
import dev.hearth.files.FileFormat;
import dev.hearth.files.Write;
import dev.hearth.files.WriteMode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code write}: a query's rows to a path or a table. */
final class WriteOperation {
  record Arguments(
      @Argument(value = "", positional = true, body = true) String sql,
      @Argument("One file if it has an extension") @Nullable String path,
      @Argument("") @Nullable String table,
      @Argument("") @Nullable String format,
      @Argument("") @Nullable WriteMode mode,
      @Argument("Such as excel: de-DE, sep, local") @Nullable Map<String, String> options,
      @Argument("") @Nullable List<String> partitionBy) {}

  static final Operation<Arguments> OPERATION =
      new Operation<>(
          "write",
          "Save a query's rows to a path or table. A failed overwrite keeps the old data.",
          Arguments.class,
          AccessLevel.WRITE,
          Operation.Impact.CHANGES_DATA,
          WriteOperation::run);

  private WriteOperation() {}

  private static Reply run(Hearth hearth, Arguments arguments) {
    Write write = hearth.write(arguments.sql());
    if (arguments.format() != null) {
      write = write.format(FileFormat.parse(arguments.format()));
    }
    if (arguments.mode() != null) {
      write = write.mode(arguments.mode());
    }
    if (arguments.partitionBy() != null) {
      write = write.partitionBy(arguments.partitionBy());
    }
    if (arguments.options() != null) {
      write = write.options(arguments.options());
    }
    if (arguments.path() != null && arguments.table() == null) {
      return new Reply.Fields(write.toPath(arguments.path()));
    }
    if (arguments.table() != null && arguments.path() == null) {
      return new Reply.Fields(write.toTable(arguments.table()));
    }
    throw new InputException("write needs either a path or a table.");
  }
}
