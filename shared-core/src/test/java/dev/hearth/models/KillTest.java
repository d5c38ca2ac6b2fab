package dev.hearth.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.Hearth;
import dev.hearth.session.Call;
import dev.hearth.testing.Jvm;
import dev.hearth.testing.TestSpark;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class KillTest {
  /** Restates the workspace's models, with a tag on its jobs. */
  static final class Victim {
    private Victim() {}

    public static void main(String[] arguments) {
      try (Hearth hearth = TestSpark.open(Path.of(arguments[0]))) {
        Models models = hearth.with(Call.create().tagged(arguments[1])).models();
        models.at(Shop.clock(3)).between(Shop.march(1), null).run();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "parquet"})
  void aProcessKilledWhileItWritesLosesNoRowsAndBlocksNoLaterRun(
      String format, @TempDir Path folder) throws Exception {
    try (Shop shop = new Shop(folder)) {
      shop.model("daily", Shop.DAILY.formatted("storage_format " + format));
      shop.source("1 a 1", "2 a 2");
      shop.on(3).run();
      shop.sql(
          """
          CREATE OR REPLACE VIEW $.source AS
          SELECT TIMESTAMP '2024-03-01 12:00:00Z' AS ts, 'b' AS k, 5 AS v
          FROM range(0, 100000000000000, 1, 1) WHERE id = 0 OR xxhash64(id) = 0""");
      String tag = TestSpark.uniqueName("victim");

      Process victim = Jvm.start(Victim.class, folder.toString(), tag);
      try {
        TestSpark.awaitRunning(shop.hearth, tag);
        assertThatThrownBy(shop.on(3)::run).hasMessageContaining("MODEL_BUSY");
      } finally {
        victim.destroyForcibly().waitFor();
      }

      assertThat(shop.rows("daily")).containsExactly("1 a 1", "2 a 2");
      assertThat(shop.on(3).status().get(0).lastRun().outcome()).isEqualTo("unfinished");
      shop.source("2 c 3");
      shop.on(3).run();
      assertThat(shop.rows("daily")).containsExactly("2 c 3");
      assertThat(shop.tables()).containsExactly("daily", "source");
      TestSpark.awaitStopped(shop.hearth, tag);
    }
  }
}
