package dev.hearth.kernel.chart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hearth.kernel.TestNotebook;
import dev.hearth.result.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChartTest {
  @TempDir static Path folder;
  private static TestNotebook book;

  @BeforeAll
  static void open() {
    book = new TestNotebook(folder);
  }

  @AfterAll
  static void close() {
    book.close();
  }

  private static JsonNode chart(String cell) {
    book.run(cell);
    return Json.mapper()
        .valueToTree(book.shown.get(0).data().get("application/vnd.vegalite.v5+json"));
  }

  private static List<String> bins(String cell) {
    return chart(cell)
        .at("/data/values")
        .valueStream()
        .map(bar -> bar.get("xText").asText() + ": " + bar.get("y"))
        .toList();
  }

  @Test
  void axesAndKindAreGuessedFromTheColumns() {
    JsonNode line =
        chart("%plot SELECT 7 shop_id, 2.50 total, 'DE' country, DATE '2026-01-31' day");
    assertThat(line.at("/mark/type").asText()).isEqualTo("line");
    assertThat(
            Stream.of("x", "y", "color")
                .map(channel -> line.at("/encoding/" + channel + "/title").asText()))
        .containsExactly("day", "total", "country");
    assertThat(chart("%plot SELECT 1 a, 2 b").at("/mark/type").asText()).isEqualTo("circle");
  }

  @Test
  void barsKeepTheQuerysOrderAndTheSummaryCountsWhatIsMissing() {
    book.run("FROM VALUES ('b', 3d), (NULL, 1), ('a', NULL), ('c', double('NaN')) t(k, v)");
    assertThat(chart("%plot").at("/encoding/x/scale/domain").toString())
        .isEqualTo("[\"b\",\"NULL\",\"a\",\"c\"]");
    assertThat(book.shown.get(1).plainText())
        .isEqualTo(
            "Bar chart of v by k: 4 rows, from 1.0 (NULL) to 3.0 (b). Not drawn: 2 values (NULL, NaN or infinite).");
  }

  @Test
  void tooManyRowsAreRefusedRatherThanCut() {
    assertThatThrownBy(() -> book.run("%plot scatter SELECT id a, id b FROM range(5001)"))
        .hasMessageContaining("more than 5,000 points");
  }

  @Test
  void aHistogramCountsEveryRowInSpark() {
    assertThat(
            bins(
                "%set n = 100000\n%plot histogram --bins 2 SELECT id FROM range(100001) WHERE id < :n"))
        .containsExactly("0 to 50000: 50000", "50000 to 100000: 50000");
  }

  @Test
  void aValueOnAnEdgeIsInTheBinThatStartsThere() {
    assertThat(bins("%plot --bins 4 FROM VALUES (-0.1d), (0.3d), (double('inf')), (NULL)"))
        .containsExactly("-0.1 to 0.0: 1", "0.3 to 0.4: 1");
    assertThat(book.text()).contains("Not drawn: 2 values");
  }

  @Test
  void datesAreBinnedByTheCalendar() {
    assertThat(
            bins(
                "%plot histogram --bins 2 FROM VALUES (DATE '2026-01-31'), (DATE '2026-01-01'), (DATE '2026-04-02')"))
        .containsExactly("2026-01-01 to 2026-02-01: 2", "2026-04-01 to 2026-05-01: 1");
  }

  @Test
  void aWrongColumnIsAnsweredWithTheRightOnes() {
    assertThatThrownBy(() -> book.run("%plot --x nope SELECT 1 a, 2 b"))
        .hasMessageContaining("It has a, b.");
    assertThatThrownBy(() -> book.run("%plot bar SELECT 'a' k"))
        .hasMessageContaining("column of numbers");
  }
}
