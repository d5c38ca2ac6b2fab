package dev.hearth.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.hearth.Hearth;
import dev.hearth.query.Query;
import dev.hearth.result.Row;
import dev.hearth.result.Table;
import dev.hearth.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A session and a folder for the tests of one class. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FilesFixture {
  Path folder;
  Hearth spark;

  @BeforeAll
  void open(@TempDir Path temporary) throws IOException {
    folder = Files.createDirectory(temporary.toRealPath().resolve("my files (ü)"));
    spark = TestSpark.open(folder);
  }

  @AfterAll
  void close() {
    spark.close();
  }

  /** Saves a file, drops the notes so far, and gives its name. */
  String save(String name, String text) throws IOException {
    return save(name, text.getBytes(UTF_8));
  }

  String save(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), bytes);
    spark.takeNotes();
    return name;
  }

  String textOf(String name) throws IOException {
    return Files.readString(folder.resolve(name));
  }

  List<String> entries(String name) throws IOException {
    try (Stream<Path> all = Files.list(folder.resolve(name))) {
      return all.map(entry -> entry.getFileName().toString()).sorted().toList();
    }
  }

  String notes() {
    return String.join("\n", spark.takeNotes());
  }

  /** The columns with their types, then each row, with a bar between cells. */
  static List<String> shown(Query query) {
    Table table = query.table();
    List<String> lines = new ArrayList<>();
    lines.add(
        table.columns().stream()
            .map(column -> column.name() + " " + column.type())
            .collect(joining("|")));
    for (Row row : table.rows()) {
      lines.add(
          IntStream.range(0, table.columns().size())
              .mapToObj(i -> Objects.requireNonNullElse(row.text(i), "NULL"))
              .collect(joining("|")));
    }
    return lines;
  }

  List<String> sql(String sql) {
    return shown(spark.query(sql));
  }

  /** The rows alone. */
  List<String> rows(String sql) {
    List<String> all = sql(sql);
    return all.subList(1, all.size());
  }

  List<String> read(String path, String... namesAndValues) {
    Read read = spark.read(path);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      read = read.option(namesAndValues[i], namesAndValues[i + 1]);
    }
    return shown(read.open().query());
  }
}
