package dev.hearth.engine;

import static dev.hearth.engine.Outcome.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.hearth.Hearth;
import dev.hearth.config.Settings;
import dev.hearth.error.StatementException;
import dev.hearth.files.FileFormat;
import dev.hearth.plan.ExplainMode;
import dev.hearth.query.Queries;
import dev.hearth.session.OperatorMetrics;
import dev.hearth.testing.TestSpark;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the engine does to be quick changes no outcome: a second engine has no shortcuts. */
class ShortcutsTest {
  @TempDir static Path folder;
  @TempDir static Path temporary;
  private static Hearth quick;
  private static Hearth stock;
  private static OwnEngine stockEngine;

  @BeforeAll
  static void open() throws IOException {
    quick = TestSpark.open(folder);
    stockEngine = OwnEngine.in(temporary);
    stockEngine.configure("config: {spark.hearth.shortcuts: false}");
    // With the shared engine's class archive, it starts sooner and makes none of its own.
    Files.createSymbolicLink(
        Settings.resolve(stockEngine.options()).home().root().resolve("archives"),
        Settings.resolve(TestSpark.options(folder)).home().folder("archives"));
    stock = Hearth.open(stockEngine.options().withFolder(folder));
    store("sales", "SELECT id, id % 7 AS shop, id * 0.25 AS amount FROM range(0, 500, 1, 3)");
    for (Hearth session : List.of(quick, stock)) {
      session.execute("CREATE TEMP VIEW sales AS FROM parquet.`sales`");
    }
  }

  @AfterAll
  static void close() {
    quick.close();
    stock.close();
    stockEngine.close();
  }

  private static void store(String name, String query) {
    quick.execute("INSERT OVERWRITE DIRECTORY '" + name + "' USING parquet " + query);
  }

  private static String plan(Hearth session, String sql) {
    return session.query("EXPLAIN " + sql).one(String.class);
  }

  private static void compare(long seed, int tables, int queries) throws IOException {
    ShortcutCases cases = new ShortcutCases(seed, Files.createTempDirectory(folder, "seed"));
    List<List<Object>> outcomes = new ArrayList<>();
    for (int table = 0; table < tables; table++) {
      cases.nextTable().forEach(stock::execute);
      for (int query = 0; query < queries; query++) {
        String sql = cases.nextQuery();
        List<Object> expected = outcome(stock, sql);
        assertThat(outcome(quick, sql)).as("seed %d: %s", seed, sql).isEqualTo(expected);
        if (sql.contains("delta.")) {
          assertThat(outcome(quick, sql)).as("seed %d, again: %s", seed, sql).isEqualTo(expected);
        }
        outcomes.add(expected);
      }
    }
    assertThat(outcomes).filteredOn(outcome -> outcome.size() == 2).isNotEmpty();
    // The last is a failure that Spark reports without a class, as it can for a subquery.
    assertThat(outcomes)
        .filteredOn(outcome -> outcome.size() == 1)
        .extracting(outcome -> outcome.get(0))
        .isNotEmpty()
        .isSubsetOf("CAST_INVALID_INPUT", "DIVIDE_BY_ZERO", "ARITHMETIC_OVERFLOW", "SPARK_ERROR");
  }

  @Test
  void generatedQueriesHaveTheSameValuesAndErrors() throws IOException {
    compare(1, 4, 8);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(longs = {2, 3, 4, 5, 6, 7})
  void manyGeneratedQueriesHaveTheSameValuesAndErrors(long seed) throws IOException {
    compare(seed, 6, 15);
  }

  /** The patches of Spark's classes come together, in the engine's first quiet moment. */
  private static void awaitPatches() {
    await()
        .atMost(Duration.ofSeconds(90))
        .until(
            () -> {
              quick
                  .query("SELECT /*+ MERGE(a) */ count(*) FROM sales a JOIN sales USING (id)")
                  .list();
              return taken(quick).get("SMALL_SIDE_FIRST") > 0;
            });
  }

  private static void compareDecimals(long seed, int rounds) {
    awaitPatches();
    DecimalCases cases = new DecimalCases(seed);
    store("decimals" + seed, cases.rows());
    for (int round = 0; round < rounds; round++) {
      List<String> queries = cases.queries("parquet.`decimals" + seed + "`");
      assertThat(outcome(stock, queries.get(0))).as(queries.get(0)).hasSize(2);
      for (String sql : queries) {
        assertThat(outcome(quick, sql)).as("seed %d: %s", seed, sql).isEqualTo(outcome(stock, sql));
      }
    }
  }

  @Test
  void decimalsHaveTheSameValuesAndOverflows() {
    compareDecimals(1, 1);
  }

  @Tag("slow")
  @Test
  void manyDecimalsHaveTheSameValuesAndOverflows() {
    compareDecimals(2, 20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*), sum(l.amount) FROM sales l JOIN sales r USING (id) WHERE r.id % 100 = 1",
        "SELECT id FROM sales WHERE shop IN (SELECT shop FROM sales GROUP BY 1 HAVING sum(id) > 17900)",
        "WITH few AS (SELECT id FROM sales GROUP BY 1 HAVING sum(amount) > 120) SELECT * FROM"
            + " (SELECT * FROM sales WHERE id IN (TABLE few)) a JOIN (SELECT * FROM sales WHERE id IN (TABLE few)) USING (id)",
        "SELECT * FROM sales FULL JOIN (SELECT id * 2 AS id FROM sales GROUP BY 1 HAVING max(shop) = 3) USING (id)",
        "SELECT count(*) FROM sales l LEFT ANTI JOIN sales r ON l.id = r.id + 1 AND r.shop % 9 > 8"
      })
  void aJoinWhoseSmallSideRunsFirstGivesTheSameRows(String sql) {
    awaitPatches();
    try (Hearth own = TestSpark.open(folder)) {
      own.execute(
          """
          CREATE TEMP VIEW sales AS FROM parquet.`sales`; SET spark.hearth.singleTaskBytes = 0;
          SET spark.sql.autoBroadcastJoinThreshold = 1;
          SET spark.sql.adaptive.autoBroadcastJoinThreshold = 2k""");
      long before = taken(own).get("SMALL_SIDE_FIRST");
      assertThat(outcome(own, sql)).hasSize(2).isEqualTo(outcome(stock, sql));
      assertThat(taken(own).get("SMALL_SIDE_FIRST")).isGreaterThan(before);
    }
  }

  private static void compareJoins(long seed, int queries) {
    awaitPatches();
    store("keys" + seed, JoinCases.ROWS);
    JoinCases cases = new JoinCases(seed, "parquet.`keys" + seed + "`");
    long before = taken(quick).get("KEY_FILTERS");
    try (Hearth own = TestSpark.open(folder)) {
      for (int query = 0; query < queries; query++) {
        String settings = cases.nextSettings();
        String sql = cases.nextQuery();
        own.execute(settings);
        assertThat(outcome(own, sql))
            .as("%s; %s", settings, sql)
            .hasSize(2)
            .isEqualTo(outcome(stock, sql));
      }
    }
    assertThat(taken(quick).get("KEY_FILTERS")).isGreaterThan(before);
  }

  @Test
  void generatedJoinsHaveTheSameRows() {
    compareJoins(1, 8);
  }

  @Tag("slow")
  @Test
  void manyGeneratedJoinsHaveTheSameRows() {
    compareJoins(2, 120);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM few WHERE id NOT IN (SELECT max(nullif(id, 3)) FROM"
            + " (SELECT DISTINCT id FROM range(30000)) GROUP BY if(id = 3, -1, id % 999))",
        "SELECT * FROM (TABLE few UNION ALL SELECT DISTINCT id FROM range(9)) WHERE id IN"
            + " (SELECT DISTINCT explode(sequence(0L, 9999L)))",
        "SELECT * FROM (TABLE few UNION ALL SELECT DISTINCT id FROM range(9)) WHERE id IN"
            + " (SELECT id FROM range(30000) GROUP BY 1)"
      })
  void noRowIsFilteredByKeysThatAnotherPartOfTheQueryNeeds(String query) {
    awaitPatches();
    String sql = "WITH few AS (SELECT DISTINCT id FROM range(5000) WHERE id % 1000 = 1) " + query;
    try (Hearth own = TestSpark.open(folder)) {
      own.execute("SET spark.sql.autoBroadcastJoinThreshold = 1");
      assertThat(outcome(own, sql)).hasSize(2).isEqualTo(outcome(stock, sql));
    }
  }

  @Test
  void explainMeasuresThePlanThatTheQueryHas() {
    awaitPatches();
    try (Hearth own = TestSpark.open(folder)) {
      own.execute("SET spark.sql.autoBroadcastJoinThreshold = 1k");
      String sql =
          "SELECT id FROM range(20000) a WHERE id % 1000 = 1"
              + " AND NOT EXISTS (SELECT 1 FROM range(90000) b WHERE b.id = a.id AND b.id > 5000)";
      long before = taken(own).get("KEY_FILTERS");

      assertThat(own.explain(sql, ExplainMode.ANALYZE).toString()).contains("LeftSemi");
      assertThat(taken(own).get("KEY_FILTERS")).isGreaterThan(before);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"n DESC, s", "x NULLS LAST, n", "s DESC NULLS FIRST, x DESC"})
  void aSortBySeveralKeysLeavesEvenTiesInTheSameOrder(String order) {
    awaitPatches();
    String sql =
        """
        SELECT sum(hash(id, place)) FROM (SELECT id, monotonically_increasing_id() AS place FROM (
          SELECT id, nullif(hash(id) % 50, 7) AS n, nullif('prefix ' || hash(id, 1) % 30, 'prefix 3') AS s,
            get(array(-0.0D, 0.0D, double('NaN'), -1D, id % 9), pmod(hash(id, 2), 6)) AS x
          FROM range(0, 21001, 1, 1) SORT BY\s"""
            + order
            + "))";
    assertThat(outcome(quick, sql)).hasSize(2).isEqualTo(outcome(stock, sql));
  }

  @Test
  void parquetCodesOfEachWidthHaveTheSameValues() {
    awaitPatches();
    String columns =
        IntStream.of(1, 2, 3, 7, 8, 9, 13, 15)
            .mapToObj(
                bits -> "nullif(pmod(hash(id), %d), id %% 99) AS c%d".formatted(1 << bits, bits))
            .collect(Collectors.joining(", "));
    store(
        "codes", "SELECT sequence(0, id % 3) AS list, " + columns + " FROM range(0, 70003, 1, 1)");
    String sql = "SELECT sum(hash(*, _metadata.row_index)) FROM parquet.`codes`";

    assertThat(outcome(quick, sql)).hasSize(2).isEqualTo(outcome(stock, sql));
  }

  @Test
  void wordsPartsAndDatesAreTheSame() {
    awaitPatches();
    store(
        "texts",
        """
        SELECT * FROM VALUES ('a/b//c/'), (''), (NULL), ('é.b\\\\c|'), ('ab'), ('abab\\nb'), ('b a'), ('aab%'),
          (string(X'61C362FF2F62')) AS t(s), range(-3, 3)""");
    String sql =
        """
        SELECT s, id, split_part(s, '/', 3), split_part(s, '.', -1), split_part(s, '\\\\', 2),
          split_part(s, '|', 1), split_part(s, 'b', 2), s LIKE '%a%b%', s LIKE '%ab%ab%', s LIKE '%b%%b%',
          s LIKE '%%%', s LIKE '%a%!%' ESCAPE '!', s LIKE '%a%_%', s ILIKE '%A%B%', s LIKE '%é%c%',
          date(timestamp_micros(id * 1799999999 + 1774738800000000)), date(timestamp_micros(id)),
          date(timestamp_micros(id * 3000000000000000000))
        FROM parquet.`texts`""";
    for (String zone : List.of("Europe/Berlin", "America/St_Johns", "UTC")) {
      List.of(quick, stock).forEach(session -> session.execute("SET TIME ZONE '" + zone + "'"));
      assertThat(outcome(quick, sql)).hasSize(2).isEqualTo(outcome(stock, sql));
    }
    List.of(quick, stock).forEach(session -> session.execute("SET TIME ZONE LOCAL"));
  }

  @Test
  void aSmallDeltaLogGivesTheSameFilesAcrossCheckpointsAndVersions() {
    awaitPatches();
    String table = "delta.`" + folder.resolve("replayed") + "`";
    quick.execute(
        """
        CREATE TABLE %s TBLPROPERTIES (delta.enableDeletionVectors = true, delta.checkpointInterval = 3)
        AS FROM range(0, 9, 1, 3)"""
            .formatted(table));
    for (String change :
        List.of(
            "DELETE FROM %s WHERE id = 1",
            "INSERT INTO %s VALUES (20)",
            "DELETE FROM %s WHERE id IN (2, 4)",
            "UPDATE %s SET id = 30 WHERE id = 7",
            "RESTORE %s VERSION AS OF 1")) {
      quick.execute(change.formatted(table));
      String sql = "SELECT * FROM " + table + " WHERE id > 0";
      assertThat(outcome(quick, sql)).as(change).hasSize(2).isEqualTo(outcome(stock, sql));
    }
    String earlier = "FROM " + table + " VERSION AS OF 3";
    assertThat(outcome(quick, earlier)).hasSize(2).isEqualTo(outcome(stock, earlier));
  }

  private static Map<String, Long> taken(Hearth session) {
    String counts = "SELECT java_method('dev.hearth.server.shortcuts.Shortcut', 'counts')";
    return session
        .query("SELECT explode(from_json((" + counts + "), 'map<string, bigint>'))")
        .list()
        .stream()
        .collect(Collectors.toMap(row -> row.text(0), row -> row.get(1, Long.class)));
  }

  @Test
  void everyShortcutIsTakenAndTheSettingLeavesNone() {
    String table = "delta.`" + folder.resolve("counted") + "`";
    quick.execute("CREATE TABLE " + table + " AS FROM range(3)");
    awaitPatches();
    for (Hearth session : List.of(quick, stock)) {
      for (String sql :
          List.of(
              "SELECT 1",
              "SELECT max(s) FROM (SELECT lag(id) OVER (ORDER BY id % 9, id) AS s FROM range(5000))",
              "SELECT /*+ MERGE(a) */ count(*) FROM range(5000) a LEFT JOIN range(9000) USING (id) WHERE id % 99 = 0",
              "SELECT count(*) FROM sales JOIN sales USING (id)",
              "SELECT shop, count(*) FROM parquet.`sales` GROUP BY 1",
              "INSERT OVERWRITE DIRECTORY 'written' USING json SELECT 1",
              "SELECT * FROM " + table + " WHERE id > 1",
              "SELECT * FROM " + table + " WHERE id > 1")) {
        outcome(session, sql);
      }
    }

    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () -> {
              quick.query("SHOW DATABASES").list();
              assertThat(taken(quick)).isNotEmpty().doesNotContainValue(0L);
            });
    stock.query("SHOW DATABASES").list();
    assertThat(taken(stock).values()).containsOnly(0L);
  }

  @Test
  void aSessionCanHaveSparksOwnPlans() {
    try (Hearth own = TestSpark.open(folder)) {
      own.execute("SET spark.hearth.shortcuts = false");

      assertThat(plan(own, "SELECT 1")).contains("OneRowRelation");
      assertThat(plan(own, "SELECT max(id) FROM parquet.`sales`")).contains("Exchange");
    }
  }

  @Test
  void aFilterNeverSeesTheRowsOfAFileThatDeltaSkips() {
    String table = "delta.`" + folder.resolve("skipped") + "`";
    quick.execute("CREATE TABLE " + table + " AS SELECT TIMESTAMP '2020-01-01' ts, 'n/a' s");
    quick.execute("INSERT INTO " + table + " VALUES (TIMESTAMP '2025-01-01', '5')");
    String sql = "SELECT s FROM " + table + " WHERE CAST(s AS INT) > 0 AND ts > ";

    for (int run = 0; run < 2; run++) {
      assertThat(quick.query(sql + "'2024-01-01'").list(String.class)).containsExactly("5");
      assertThat(outcome(quick, sql + "'2019-01-01'")).containsExactly("CAST_INVALID_INPUT");
    }
  }

  @Test
  void aLimitInASubqueryHidesNoError() {
    // Each of these is the first row of a file.
    for (int bad : new int[] {0, 166, 333}) {
      String sql =
          "SELECT count(*) FROM (SELECT * FROM sales WHERE 1 DIV (id - " + bad + ") < 9 LIMIT 1)";
      assertThat(outcome(quick, sql))
          .isEqualTo(outcome(stock, sql))
          .doesNotContain("PARSE_SYNTAX_ERROR");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM %s.`%s/absent`",
        "SELECT nothing FROM %s.`%s/sales`",
        "FROM %s.`%s/sales` VERSION AS OF 1",
        "DESCRIBE %s.`%s/sales`",
        "DESCRIBE HISTORY %s.`%s/sales`",
        "SHOW CREATE TABLE %s.`%s/sales`",
        "DELETE FROM %s.`%s/sales` WHERE id < 0",
        "UPDATE %s.`%s/sales` SET id = 1 WHERE id < 0",
        "INSERT INTO %s.`%s/absent` VALUES (1)",
        "ALTER TABLE %s.`%s/sales` ADD COLUMN c INT",
        "DROP TABLE %s.`%s/absent`",
        "REFRESH TABLE %s.`%s/sales`"
      })
  void aStatementThatAPathDoesNotFitHasSparksOwnError(String statement) {
    for (String format : List.of("parquet", "orc")) {
      String sql = statement.formatted(format, folder);
      assertThat(error(quick, sql)).isEqualTo(error(stock, sql));
    }
  }

  /**
   * Without the numbers that an engine gives to columns, or of the file whose task failed first.
   */
  private static String error(Hearth session, String sql) {
    return catchThrowable(() -> session.query(sql).list())
        .getMessage()
        .replaceAll("(#|part-)\\d+", "");
  }

  @Test
  void writtenFilesHaveTheModesThatHadoopGives() throws IOException {
    List<List<Object>> modes = new ArrayList<>();
    for (Hearth session : List.of(quick, stock)) {
      Path group = Files.createTempDirectory(folder, "group");
      Files.setAttribute(group, "unix:mode", Integer.parseInt("2770", 8));
      session.execute("CREATE TABLE delta.`" + group + "/t` AS SELECT 1 AS a");
      List<Object> found = new ArrayList<>();
      try (Stream<Path> files = Files.walk(group)) {
        for (Path file : files.toList()) {
          found.add(Files.getAttribute(file, "unix:mode"));
        }
      }
      modes.add(found);
    }
    assertThat(modes.get(0)).containsExactlyInAnyOrderElementsOf(modes.get(1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT shop, sum(amount), count(DISTINCT id % 5) FROM sales GROUP BY 1 ORDER BY 1",
        "SELECT count(*), max(id) FROM sales WHERE id < 0",
        "SELECT id, rank() OVER (PARTITION BY shop ORDER BY amount DESC) FROM sales ORDER BY 1",
        "SELECT shop, count(*) FROM sales GROUP BY 1 ORDER BY 1 DESC LIMIT 3 OFFSET 2",
        "SELECT id FROM sales LEFT JOIN (SELECT max(id) AS id, shop AS s FROM sales GROUP BY 2)"
            + " USING (id) WHERE s IS NULL ORDER BY 1"
      })
  void aQueryOfSmallFilesGivesTheSameRowsWithoutAShuffle(String sql) {
    assertThat(plan(stock, sql)).contains("ENSURE_REQUIREMENTS");
    assertThat(plan(quick, sql)).doesNotContain("ENSURE_REQUIREMENTS");
    assertThat(quick.query(sql).list()).isNotEmpty().isEqualTo(stock.query(sql).list());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT n, count(*) FROM sales, LATERAL explode(sequence(1, id + 1)) AS t(n) GROUP BY 1",
        "SELECT a.id + b.id, count(*) FROM sales a CROSS JOIN sales b GROUP BY 1",
        "SELECT shop, sum(drawn) FROM (SELECT *, rand(1) AS drawn FROM sales) GROUP BY 1"
      })
  void aQueryThatMultipliesRowsOrDrawsNumbersKeepsItsShuffles(String sql) {
    assertThat(plan(quick, sql)).contains("ENSURE_REQUIREMENTS").doesNotContain("Coalesce");
  }

  @Test
  void aSizeThatIsNoSizeIsRefusedWhenItIsSet() {
    assertThatThrownBy(() -> quick.execute("SET spark.hearth.singleTaskBytes = few"))
        .hasMessageContaining("spark.hearth.singleTaskBytes");
  }

  @Test
  void aSmallGroupedTableStillPrunesTheLargeOneThatItJoins() {
    quick
        .write("SELECT id, id % 12 AS part FROM range(0, 120, 1, 1)")
        .partitionBy(List.of("part"))
        .format(FileFormat.PARQUET)
        .toPath("parts");
    List<OperatorMetrics> run =
        Queries.measure(
            quick.query(
                "SELECT /*+ BROADCAST(s) */ p.id FROM parquet.`parts` p JOIN (SELECT int(shop) AS"
                    + " shop, count(*) AS n FROM sales WHERE id = 3 GROUP BY 1 HAVING n > 0) s"
                    + " ON p.part = s.shop"));
    assertThat(run)
        .filteredOn(operator -> operator.metrics().containsKey("numPartitions"))
        .extracting(operator -> operator.metrics().get("numPartitions").value())
        .containsExactly(1L);
  }

  @Test
  void aSmallDeltaTableShowsEachChangeFromAnySession() {
    String table = "delta.`" + folder.resolve("ledger") + "`";
    String some = "SELECT id FROM " + table + " WHERE id > 1 ORDER BY id";
    stock.execute(
        "CREATE TABLE %s TBLPROPERTIES (delta.enableDeletionVectors = true) AS FROM range(0, 4, 1, 1)"
            .formatted(table));
    assertThat(quick.query(some).list(Long.class)).containsExactly(2L, 3L);
    stock.execute("INSERT INTO " + table + " VALUES (0), (9)");
    assertThat(quick.query(some).list(Long.class)).containsExactly(2L, 3L, 9L);
    stock.execute("DELETE FROM " + table + " WHERE id = 3");
    assertThat(quick.query(some).list(Long.class)).containsExactly(2L, 9L);
    assertThat(quick.query("FROM " + table + " VERSION AS OF 0 LIMIT 9").list()).hasSize(4);
  }

  /** Not on the engine's class path. */
  public static final class Added {
    private Added() {}

    public static long twice(long number) {
      return 2 * number;
    }
  }

  @Test
  void aSessionThatAddsAClassRunsItInItsTasks() throws IOException {
    String file = Added.class.getName().replace('.', '/') + ".class";
    String sql = "SELECT reflect('" + Added.class.getName() + "', 'twice', id) FROM range(1, 3)";
    try (Hearth own = TestSpark.open(folder);
        SparkSession frames = own.dataFrames();
        InputStream code = Added.class.getResourceAsStream("/" + file)) {
      assertThat(own.query("FROM range(2)").list()).hasSize(2);
      frames.addArtifact(code.readAllBytes(), file);
      assertThat(own.query(sql).list(String.class)).containsExactly("2", "4");
    }
    assertThatThrownBy(() -> quick.query(sql).list()).isInstanceOf(StatementException.class);
  }

  @Test
  void constantsKeepTheirTypesAndValues() {
    String values =
        "SELECT NULL AS a, 1.50 AS b, 'é' AS c, X'00' = X'00' AS d, array(named_struct('k', 1L)) AS"
            + " e, TIMESTAMP '2026-03-29 01:30:00.000001' AS f, INTERVAL 1 DAY AS g";
    assertThat(plan(quick, values)).contains("LocalTableScan");
    assertThat(quick.query(values).table())
        .isEqualTo(quick.query(values + " FROM range(1)").table());
  }
}
