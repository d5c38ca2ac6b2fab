package dev.hearth.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes TPC-H at a scale into a folder: each table as text with its schema, and the queries. */
public final class Tpch {
  private Tpch() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[1]));
    for (TpchTable<?> table : TpchTable.getTables()) {
      Files.writeString(
          folder.resolve(table.getTableName() + ".schema"),
          table.getColumns().stream().map(Tpch::declaration).collect(joining(", ")));
      try (Writer out = Files.newBufferedWriter(folder.resolve(table.getTableName() + ".tbl"))) {
        for (TpchEntity row : table.createGenerator(Double.parseDouble(arguments[0]), 1, 1)) {
          String line = row.toLine();
          out.append(line, 0, line.length() - 1).append('\n');
        }
      }
    }
    for (int number = 1; number <= 22; number++) {
      String name = "q" + number + ".sql";
      try (InputStream query = TpchTable.class.getResourceAsStream("queries/" + name)) {
        Files.copy(
            requireNonNull(query), folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  private static String declaration(TpchColumn<?> column) {
    return column.getColumnName()
        + switch (column.getType().getBase()) {
          case IDENTIFIER -> " bigint";
          case INTEGER -> " int";
          case DOUBLE -> " decimal(12,2)";
          case DATE -> " date";
          case VARCHAR -> " string";
        };
  }
}
