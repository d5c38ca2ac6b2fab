package dev.hearth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hearth.Hearth;
import dev.hearth.access.AccessLevel;
import dev.hearth.testing.TestSpark;
import dev.hearth.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFilesTest {
  @TempDir Path folder;

  private void create(String... paths) throws IOException {
    for (String path : paths) {
      Files.createDirectories(folder.resolve(path).getParent());
      Files.writeString(folder.resolve(path), "{\"a\":1}\n");
    }
  }

  @Test
  void listsDataSetsAndSkipsWhatIsHiddenBuiltOrOutOfReach(@TempDir Path outside)
      throws IOException {
    create("a.csv", "notes.md", ".hidden/b.csv", "pom.xml", "target/c.json", "package.json");
    create("data/target/d.tsv.gz", "data/e.parquet", "data/f.parquet", "node_modules/x/g.json");
    create("lake/_delta_log/0.json", "lake/part-0.parquet", "job/part-0.orc", "job/_SUCCESS");
    create("sales/year=2024/month=1/x.parquet", "sales/year=2025/month=1/x.parquet");
    Files.createSymbolicLink(
        folder.resolve("link.csv"), Files.writeString(outside.resolve("o.csv"), "a"));
    Files.createSymbolicLink(folder.resolve("loop"), folder);
    try (Hearth hearth = TestSpark.open(folder)) {
      assertThat(hearth.forAgent(AccessLevel.READ, List.of()).catalog().files())
          .extracting(DataFile::sqlName)
          .containsExactlyInAnyOrder(
              "csv.`a.csv`",
              "csv.`data/target/d.tsv.gz`",
              "parquet.`data/e.parquet`",
              "parquet.`data/f.parquet`",
              "delta.`lake`",
              "orc.`job`",
              "parquet.`sales`");
      assertThat(hearth.forAgent(AccessLevel.READ, List.of(outside)).catalog().files())
          .extracting(DataFile::path)
          .contains("link.csv", outside.toRealPath().resolve("o.csv").toString());
    }
  }

  @Test
  void everyListedNameCanBeQueriedAndDescribed() throws IOException {
    create("odd [1] `name`.jsonl", "events/day=1/part-0.json");
    try (Hearth hearth = TestSpark.open(folder)) {
      Hearth agent = hearth.forAgent(AccessLevel.READ, List.of());
      assertThat(agent.catalog().files())
          .hasSize(2)
          .allSatisfy(file -> assertThat(agent.count(file.sqlName())).isEqualTo(1));
      assertThat(Tool.call(agent, "schema", Map.of("table", "events/")))
          .contains(
              "\"kind\":\"file\",\"format\":\"json\"", "\"partitioned_by\":[\"day\"],\"bytes\":8");
    }
  }
}
