package dev.hearth.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.Hearth;
import dev.hearth.error.StatementException;
import dev.hearth.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engine reads a Parquet path's columns without a job. */
class ParquetPathTest {
  @TempDir static Path folder;
  private static Hearth hearth;

  @BeforeAll
  static void open() {
    hearth = TestSpark.open(folder);
  }

  @AfterAll
  static void close() {
    hearth.close();
  }

  private static void store(String name, String query) {
    hearth.execute("INSERT OVERWRITE DIRECTORY '" + name + "' USING parquet " + query);
  }

  @Test
  void aParquetPathHasTheColumnsThatSparkFinds() {
    store(
        "typed/day=2026-01-02",
        "SELECT 1Y AS a, 2.50 AS b, TIMESTAMP_NTZ '2026-01-01' AS c, map('k', array(1)) AS d");
    hearth.execute("CREATE TEMP VIEW typed USING parquet OPTIONS (path 'typed')");
    assertThat(hearth.query("FROM parquet.`typed`").table())
        .isEqualTo(hearth.query("FROM typed").table());
  }

  @Test
  void aParquetPathShowsTheColumnsThatItHasNow() {
    store("changing", "SELECT 1 AS before");
    assertThat(hearth.query("FROM parquet.`changing`").list().get(0).get("before")).isEqualTo(1);
    store("changing", "SELECT 'x' AS after");
    assertThat(hearth.query("FROM parquet.`changing`").list().get(0).get("after")).isEqualTo("x");
  }

  @Test
  void schemasAreMergedUnlessThatIsTurnedOff() {
    store("merged/p=1", "SELECT 1 AS a");
    store("merged/p=2", "SELECT 2 AS b");
    assertThat(hearth.query("FROM parquet.`merged`").columns()).hasSize(3);
    assertThat(hearth.query("FROM parquet.`merged` WITH (mergeSchema 'false')").columns())
        .hasSize(2);
  }

  @Test
  void aDamagedOrMissingParquetFileGetsSparksError() throws IOException {
    Files.writeString(folder.resolve("damaged.parquet"), "These bytes are not Parquet.");
    assertThatThrownBy(() -> hearth.query("FROM parquet.`damaged.parquet`").list())
        .isInstanceOf(StatementException.class)
        .hasMessageContaining("damaged.parquet");
    assertThatThrownBy(() -> hearth.query("FROM parquet.`absent`").list())
        .hasMessageContaining("PATH_NOT_FOUND");
  }
}
