package dev.hearth.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.hearth.Hearth;
import dev.hearth.error.InputException;
import dev.hearth.error.StatementException;
import dev.hearth.result.ArrowBatches;
import dev.hearth.result.Column;
import dev.hearth.result.Row;
import dev.hearth.result.Table;
import dev.hearth.testing.TestSpark;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.BigIntVector;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryTest {
  private record Order(long orderId, BigDecimal amount, Optional<String> note) {}

  @TempDir static Path folder;
  static Hearth spark;

  @BeforeAll
  static void open() {
    spark = TestSpark.open(folder);
    spark.execute(
        "CREATE TEMP VIEW `my orders` AS SELECT * FROM"
            + " VALUES (1, 9.90, 'gift'), (2, 0.10, NULL), (3, 5.00, NULL) t(order_id, amount, note)");
  }

  @AfterAll
  static void close() {
    spark.close();
  }

  @Test
  void rowsBecomeRecordsByName() {
    assertThat(spark.query("SELECT * FROM `my orders` ORDER BY 1").limit(2).list(Order.class))
        .containsExactly(
            new Order(1, new BigDecimal("9.90"), Optional.of("gift")),
            new Order(2, new BigDecimal("0.10"), Optional.empty()));
  }

  @Test
  void eachShapeSaysHowManyRowsItExpects() {
    Query notes = spark.query("SELECT note FROM `my orders` WHERE order_id >= ? ORDER BY order_id");

    assertThat(notes.bind(1).list(String.class)).containsExactly("gift", null, null);
    assertThat(notes.bind(1).column("NOTE", String.class)).containsExactly("gift", null, null);
    assertThat(notes.bind(3).scalar(String.class)).isNull();
    assertThat(notes.bind(4).findOne(Row.class)).isEmpty();
    assertThatThrownBy(() -> notes.bind(4).one(Row.class)).hasMessageContaining("found none");
    assertThatThrownBy(() -> notes.bind(2).findOne(Row.class)).hasMessageContaining("found more");
  }

  @Test
  void aConversionThatWouldChangeAValueIsRefused() {
    assertThat(spark.query("SELECT 7L").one(int.class)).isEqualTo(7);
    for (String value : List.of("5000000000L", "1.5", "'1'", "double('NaN')")) {
      assertThatThrownBy(() -> spark.query("SELECT " + value).one(int.class))
          .isInstanceOf(InputException.class);
    }
    assertThatThrownBy(() -> spark.query("SELECT 9007199254740993L").one(Double.class))
        .hasMessageContaining("without changing it");
    assertThatThrownBy(() -> spark.query("SELECT 1 order_id").list(Order.class))
        .hasMessageContaining("No column matches Order.amount");
  }

  @Test
  void theLimitIsInThePlanAndKeepsTheOrder() {
    Table endless = spark.query("SELECT id FROM range(100000000000000)").limit(2).table();
    Table sorted = spark.query("SELECT id FROM range(1000) ORDER BY -id").limit(2).table();

    assertThat(endless.rows()).hasSize(2);
    assertThat(endless.truncated()).isTrue();
    assertThat(sorted.rows()).map(row -> row.get(0)).containsExactly(999L, 998L);
    assertThat(spark.query("SELECT * FROM range(2)").limit(2).table().truncated()).isFalse();
  }

  @Test
  void commandsAndScriptsKeepTheirRowsUnderALimit() {
    assertThat(spark.query("BEGIN SELECT 1; SELECT 2 AS two; END").limit(5).one(int.class))
        .isEqualTo(2);
    assertThat(spark.query("SHOW FUNCTIONS").limit(3).table().truncated()).isTrue();
    assertThat(spark.query("SELECT 1; -- note").one(int.class)).isEqualTo(1);
  }

  @Test
  void aWriteRunsOnceAndCountsItsRows() {
    String table = TestSpark.uniqueName("once");
    spark.execute("CREATE TABLE " + table + " (n int)");
    try {
      spark.query("INSERT INTO " + table + " VALUES (?), (2)").bind(1).limit(1).table();

      assertThat(spark.count(table)).isEqualTo(2);
      assertThat(spark.query("DELETE FROM " + table + " WHERE n = ?").bind(1).execute())
          .hasValue(1);
      assertThatThrownBy(() -> spark.query("INSERT INTO " + table + " VALUES (3)").columns())
          .hasMessageContaining("Only a query");
      assertThatThrownBy(() -> spark.query("DELETE FROM " + table).readOnly().execute())
          .hasMessageContaining("Only a read");
      assertThat(spark.count(table)).isEqualTo(1);
    } finally {
      spark.execute("DROP TABLE " + table);
    }
  }

  @Test
  void aStreamAndBatchesGiveEveryRow() {
    Query numbers = spark.query("SELECT id FROM range(0, 100000, 1, 3)");
    long sum = 0;
    try (ArrowBatches batches = numbers.batches()) {
      while (batches.hasNext()) {
        BigIntVector ids = (BigIntVector) batches.next().getVector(0);
        for (int i = 0; i < ids.getValueCount(); i++) {
          sum += ids.get(i);
        }
      }
    }

    assertThat(sum).isEqualTo(4_999_950_000L);
    try (Stream<Long> ids = numbers.stream(Long.class)) {
      assertThat(ids.mapToLong(id -> id).sum()).isEqualTo(sum);
    }
    try (ArrowBatches batches = numbers.limit(5).batches()) {
      assertThat(batches.next().getRowCount()).isEqualTo(5);
    }
  }

  @Test
  void dumpAndCountQuoteNamesAndBindValues() {
    Table dumped =
        spark
            .dump("`my orders`")
            .columns("order_id")
            .where("amount > ? -- dear ones", 1)
            .orderByDescending("order_id")
            .limit(1)
            .query()
            .table();

    assertThat(dumped.columns()).map(Column::name).containsExactly("order_id");
    assertThat(dumped.rows()).map(row -> row.get(0)).containsExactly(3);
    assertThat(spark.count("`my orders`", "note = ?", "gift")).isEqualTo(1);
    assertThatThrownBy(() -> spark.count("t; DROP TABLE t")).isInstanceOf(InputException.class);
  }

  @Test
  void aFailureHasItsClassStateAndPlaceInTheCallersText() {
    spark.execute("INSERT OVERWRITE DIRECTORY 'one' USING parquet SELECT 1 a");
    StatementException failure =
        catchThrowableOfType(
            StatementException.class,
            () -> spark.execute("SELECT 1;\nSELECT '😀' FROM parquet.`one` WHERE nope = 1"));

    assertThat(failure.errorClass()).isEqualTo("UNRESOLVED_COLUMN.WITH_SUGGESTION");
    assertThat(failure.sqlState()).hasValue("42703");
    assertThat(failure.position().orElseThrow()).hasToString("line 2, column 37");
    assertThat(failure.getMessage()).doesNotContain("Project", "\tat ").hasSizeLessThan(1000);
  }

  @Test
  void aFailureInATaskNamesItsCause() {
    assertThatThrownBy(() -> spark.query("SELECT 1 / (id - 5) FROM range(10)").list())
        .hasMessageStartingWith("[DIVIDE_BY_ZERO] Division by zero.")
        .hasMessageContaining("line 1, column 8");
  }

  @Test
  void aFailureInDeltaKeepsItsClass() {
    assertThatThrownBy(() -> spark.query("DESCRIBE HISTORY delta.`nowhere`").list())
        .hasMessageStartingWith("[DELTA_");
  }

  @Test
  void setDoesNotEchoASecret() {
    assertThat(spark.query("SET my.password = hunter2").one(Row.class).values())
        .containsExactly("my.password", "***");
  }

  @Test
  void pingAndVersionAnswer() {
    assertThat(spark.ping()).isPositive();
    assertThat(spark.version()).matches("\\d+\\.\\d+\\.\\d+.*");
  }
}
