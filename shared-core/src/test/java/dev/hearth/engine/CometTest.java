package dev.hearth.engine;

import static dev.hearth.engine.Outcome.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.hearth.Hearth;
import dev.hearth.plan.ExplainMode;
import dev.hearth.plan.Finding;
import dev.hearth.plan.Finding.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code accelerator: comet}, a query has the outcome that it has with Comet turned off. */
@Tag("slow")
class CometTest {
  private static final String EDGES =
      """
      SELECT id, int(id % 3) AS k, int(i) AS i, bigint(l) AS l, double(d) AS d, s, date(day) AS day,
        timestamp(day || ' 01:30:00.000001') AS ts, CAST(m AS DECIMAL(12, 2)) AS m
      FROM VALUES
        (0, 0, 0, '0.0', '', '1970-01-01', 0), (1, -1, 7, '-0.0', ' 12 ', '2026-03-29', 2.5),
        (2, 2147483647, 9223372036854775807, 'NaN', 'İstanbul ß', '0001-01-01', -2.5),
        (3, -2147483648, -9223372036854775808, 'Infinity', '😀é\\n', '9999-12-31', 9999999999.99),
        (4, NULL, NULL, NULL, NULL, NULL, NULL), (5, 25, -15, '0.285', '1e3', '1582-10-10', 0.05),
        (6, 7, 100, '1e-7', '2026-1-2', '2024-02-29', 1.15), (7, 7, 5, '-2.5', 'a,b%', '2026-10-25', -0.01)
        t(id, i, l, d, s, day, m)""";

  private static final String EXPRESSIONS =
      """
      i + 1; i * i; -l; abs(i); l DIV i; l % i; pmod(l, 3); try_divide(l, i); m / 3; m * m * m * m; m % 0.7
      d = 0; d < 0; d IN (0.0D, double('NaN')); greatest(d, 0D); round(d, 2); round(m, 1); bround(m); round(i, -1)
      ceil(d); floor(m); sqrt(d); ln(d); pow(d, 0.3); exp(m); sin(m); log10(d); signum(d); hash(d, s, m, ts); xxhash64(s, day)
      string(d); string(m); string(ts); string(day); int(d); try_cast(d AS INT); try_cast(s AS INT); int(s)
      try_cast(s AS DOUBLE); try_cast(s AS DATE); try_cast(s AS TIMESTAMP); try_cast(s AS DECIMAL(9, 2))
      try_cast(d AS DECIMAL(9, 2)); double(m); float(l); bigint(ts); date(ts); timestamp(day); boolean(i)
      upper(s); lower(s); initcap(s); length(s); reverse(s); trim(s); substring(s, -2, 5); lpad(s, 4, 'é')
      replace(s, '', 'x'); translate(s, 'é1', 'E'); instr(s, 'é'); split(s, ','); split_part(s, ',', 2)
      s LIKE '%_é%'; s RLIKE '^\\\\w+$'; regexp_replace(s, '\\\\s', '_'); regexp_extract(s, '(\\\\d+)'); md5(s)
      concat(s, s); concat_ws('-', s, i); s < 'a'; ascii(s); repeat(s, k); levenshtein(s, 'ae')
      year(day); weekofyear(day); dayofweek(day); last_day(day); datediff(day, DATE '2000-01-01'); date_add(day, k)
      trunc(day, 'week'); date_trunc('day', ts); date_trunc('month', ts); hour(ts); unix_timestamp(ts)
      date_format(ts, 'yyyy-MM-dd HH:mm'); add_months(day, 1); months_between(ts, day); from_unixtime(i)
      array_contains(array(d), 0D); array_distinct(array(d, 0D)); sort_array(array(d, 0D)); to_json(struct(d, m, ts))""";

  private static final String QUERIES =
      """
      SELECT d, count(*) FROM $t GROUP BY d
      SELECT min(d), max(d), max(s), min(ts), avg(m), sum(m), avg(i), count(DISTINCT d) FROM $t
      SELECT sum(l) FROM $t WHERE l > 0
      SELECT k, sum(i), bit_or(l), median(m), stddev(m) > 1, count_if(d > 0) FROM $t GROUP BY k
      SELECT id, rank() OVER (ORDER BY d), sum(m) OVER (ORDER BY id ROWS 1 PRECEDING), lag(s) OVER (ORDER BY id) FROM $t
      SELECT a.id, b.id FROM $t a JOIN $t b ON a.d = b.d
      SELECT /*+ MERGE(b) */ a.id, b.id FROM $t a FULL JOIN $t b ON a.i = b.i AND a.id < b.id
      SELECT id FROM $t WHERE i NOT IN (SELECT i FROM $t WHERE k = 1)
      SELECT id FROM $t WHERE d = 0 OR day < DATE '1582-10-15'
      SELECT id FROM $t WHERE d > 1e300""";

  @TempDir static Path temporary;
  private static OwnEngine engine;
  private static Hearth session;

  @BeforeAll
  static void open() throws IOException {
    engine = OwnEngine.in(temporary);
    engine.configure("accelerator: comet, config: {spark.sql.session.timeZone: Europe/London}");
    session = Hearth.open(engine.options());
  }

  @AfterAll
  static void close() {
    session.close();
    engine.close();
  }

  private static String stored(String name, String query) {
    Path path = temporary.resolve(name);
    session.execute("INSERT OVERWRITE DIRECTORY '%s' USING parquet %s".formatted(path, query));
    return "parquet.`" + path + "`";
  }

  private static String plan(String sql) {
    return session.query("EXPLAIN " + sql).one(String.class);
  }

  private static void assertAlike(List<String> queries) {
    session.execute("SET spark.comet.enabled = false");
    List<List<Object>> expected = queries.stream().map(sql -> outcome(session, sql)).toList();
    session.execute("SET spark.comet.enabled = true");
    assertThat(expected).filteredOn(it -> it.size() == 2).hasSizeGreaterThan(queries.size() / 2);
    SoftAssertions.assertSoftly(
        softly -> {
          for (int index = 0; index < queries.size(); index++) {
            List<Object> found = outcome(session, queries.get(index));
            // Comet has other classes for some errors.
            if (found.size() == 2 || expected.get(index).size() == 2) {
              softly.assertThat(found).as(queries.get(index)).isEqualTo(expected.get(index));
            }
          }
        });
  }

  @Test
  void valuesAtTheEdgesOfEachTypeAreSparks() {
    String table = stored("edges", EDGES);
    assertThat(plan("SELECT i + 1 FROM " + table)).contains("CometNativeScan", "CometProject");
    List<String> queries = new ArrayList<>(QUERIES.replace("$t", table).lines().toList());
    for (String expression : EXPRESSIONS.split("; |\n", -1)) {
      queries.add("SELECT id, " + expression + " FROM " + table);
    }
    assertAlike(queries);
  }

  @Test
  void decimalsAreSparks() {
    DecimalCases cases = new DecimalCases(1);
    String table = stored("decimals", cases.rows());
    for (int round = 0; round < 3; round++) {
      assertAlike(cases.queries(table));
    }
    String nearlyOne =
        stored("nines", "SELECT CAST(0.99999999999999999999 AS DECIMAL(22, 20)) AS m");
    assertAlike(List.of("SELECT int(m), smallint(m), try_cast(m AS TINYINT) FROM " + nearlyOne));
  }

  @Test
  void generatedQueriesOfDeltaAndParquetAreSparks() throws IOException {
    ShortcutCases cases = new ShortcutCases(1, Files.createTempDirectory(temporary, "seed"));
    List<String> queries = new ArrayList<>();
    for (int table = 0; table < 5; table++) {
      cases.nextTable().forEach(session::execute);
      for (int query = 0; query < 6; query++) {
        queries.add(cases.nextQuery());
      }
    }
    assertAlike(queries);
  }

  @Test
  void aNativeRunIsMeasuredAndExplained() {
    String table = stored("measured", "SELECT id, id % 7 AS k FROM range(50000)");
    String sql = "SELECT k, sum(id) FROM " + table + " WHERE id >= 100 GROUP BY k";

    assertThat(session.explain(sql, ExplainMode.ANALYZE).text())
        .contains("== Time ==", "Run: 7 rows", "CometHashAggregate", "rows=49900");
  }

  @Test
  void aNativePlanHasSparksFindings() {
    session.execute(
        "CREATE TABLE parts USING parquet PARTITIONED BY (k) AS SELECT id, id % 3 k FROM range(99)");
    String sql =
        "SELECT rank() OVER (ORDER BY a.id) FROM parts a JOIN parts b ON a.id % 5 = b.id % 5 WHERE b.k = 1";

    assertThat(session.explain(sql, ExplainMode.ANALYZE).findings())
        .extracting(Finding::kind)
        .contains(Kind.NO_PARTITION_FILTER, Kind.UNPARTITIONED_WINDOW, Kind.JOIN_MULTIPLIES_ROWS);
  }

  @Test
  void aCrossJoinStopsAtItsTimeLimit() {
    String table = stored("crossed", "FROM range(400000)");
    String sql = "SELECT max(a.id ^ b.id) FROM %1$s a, %1$s b".formatted(table);
    assertThat(plan(sql)).contains("CometNativeScan");

    assertThatThrownBy(() -> session.query(sql).timeout(Duration.ofSeconds(3)).list())
        .hasMessageContaining("TIMED_OUT");
    await()
        .atMost(Duration.ofSeconds(40))
        .pollInterval(Duration.ofSeconds(1))
        .until(busyMillis(engine.process()), millis -> millis < 300);
  }

  /** The processor time since it was last asked. */
  private static Callable<Long> busyMillis(ProcessHandle process) {
    AtomicLong before = new AtomicLong();
    return () -> {
      long now = process.info().totalCpuDuration().orElseThrow().toMillis();
      return now - before.getAndSet(now);
    };
  }

  @Test
  void sparkReadsTheOldCalendarAndNestedColumns() {
    session.execute("SET spark.sql.parquet.datetimeRebaseModeInWrite = LEGACY");
    String old = stored("old", "SELECT DATE '1000-01-01' AS day");
    session.execute("RESET spark.sql.parquet.datetimeRebaseModeInWrite");
    String sql = "SELECT string(day) FROM " + old + " WHERE day = DATE '1000-01-01'";
    assertThat(session.query(sql).list(String.class)).containsExactly("1000-01-01");
    assertThat(plan("FROM " + stored("nested", "SELECT array(1) AS a")))
        .doesNotContain("CometNativeScan");
  }
}
