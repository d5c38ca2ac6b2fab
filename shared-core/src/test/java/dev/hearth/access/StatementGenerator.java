package dev.hearth.access;

import dev.hearth.format.Literal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes up statements: reads and writes, on files in and out of bounds, plain and in disguise. */
final class StatementGenerator {
  private static final List<String> PATHS =
      """
      a.csv data data/* alias/* nested * */* .env ?env .git */config nested/*/* out out/* o* linked env.csv
      hearth.yaml . ../outside @BASE/outside/s.csv file:@BASE/outside/s.csv {a.csv,../outside/s.csv}
      {data/1.csv,x}/../../.env data/../.env data/*/../../.env %2eenv \\.env state/*/* .${x}./outside new"""
          .transform(text -> List.of(text.split("\\s+")));

  private static final List<String> VALUES =
      List.of(
          "1",
          "'x'",
          "'${x}'",
          "'${bait.setting}'",
          "'$${x}{bait.setting}'",
          "'$\\{bait.setting}'",
          ":p",
          "(SELECT max(value) FROM @SOURCE)",
          "'canary-' || @CODE('java.lang.Integer', 'toHexString', 32570)");

  private static final List<String> CODE =
      List.of(
          "reflect",
          "`JAVA_method`",
          "IDENTIFIER('try_' 'reflect')",
          "builtin.reflect",
          "`ref${x}lect`",
          "concat");

  private static final List<String> SOURCES =
      List.of(
          "text.`@PATH`",
          "text.`@PATH`",
          "IDENTIFIER(r'text.`@PATH`')",
          "IDENTIFIER(:t)",
          "text.`a.csv` WITH (path r'@PATH')",
          "text.`nested` WITH (recursiveFileLookup true)",
          "text.out",
          "(SELECT @VALUE AS value)",
          "v");

  private static final List<String> STATEMENTS =
      """
      SELECT @VALUE
      SELECT * FROM @SOURCE
      SELECT * FROM @SOURCE
      FROM @SOURCE |> EXTEND @VALUE
      SELECT * FROM @TABLE
      DESCRIBE @TABLE
      DESCRIBE HISTORY @TABLE
      REFRESH TABLE @TABLE
      CREATE OR REPLACE TEMP VIEW v AS SELECT * FROM @SOURCE; TABLE v
      CREATE OR REPLACE TEMP VIEW v AS SELECT @VALUE AS value; TABLE v
      CREATE OR REPLACE TEMP VIEW v USING text OPTIONS (path r'@PATH'); TABLE v
      CREATE OR REPLACE TEMP FUNCTION f() RETURN @VALUE; SELECT f()
      DECLARE OR REPLACE x = @VALUE; SELECT x
      SET spark.sql.shuffle.partitions = 2
      SET spark.sql.ansi.enabled = false
      SET
      RESET bait.setting
      INSERT INTO @TABLE SELECT 5
      INSERT OVERWRITE @TABLE SELECT 5
      INSERT WITH SCHEMA EVOLUTION INTO @TABLE BY NAME SELECT 5 id, 6 more
      WITH w AS (SELECT 5) INSERT INTO @TABLE TABLE w
      FROM range(1) INSERT INTO @TABLE SELECT 5
      INSERT OVERWRITE DIRECTORY 'new' USING csv SELECT 5
      INSERT OVERWRITE LOCAL DIRECTORY 'new' SELECT 5
      UPDATE @TABLE SET id = 5
      DELETE FROM @TABLE
      MERGE INTO @TABLE t USING (SELECT 5 id) s ON false WHEN NOT MATCHED THEN INSERT *
      TRUNCATE TABLE @TABLE
      ALTER TABLE @TABLE ADD COLUMN more INT
      ALTER TABLE @TABLE SET TBLPROPERTIES (a 'b')
      ALTER TABLE @TABLE RENAME TO @DB.renamed
      ANALYZE TABLE @TABLE COMPUTE STATISTICS
      COMMENT ON TABLE @TABLE IS 'x'
      DROP TABLE @TABLE
      DROP VIEW @DB.stored
      DROP VIEW system.session.stored
      CREATE TABLE @DB.made AS SELECT 5 id
      CREATE TABLE @DB.made LIKE @TABLE
      CREATE TABLE @DB.made (id INT) CLUSTER BY (id) LOCATION 'new'
      CREATE OR REPLACE TABLE @TABLE AS SELECT 5 id
      CREATE OR REPLACE VIEW @DB.stored AS SELECT 5 id
      CREATE TABLE @DB.made SHALLOW CLONE @TABLE
      OPTIMIZE @TABLE
      RESTORE @TABLE TO VERSION AS OF 0"""
          .lines()
          .toList();

  private static final List<String> NOISE =
      List.of(
          ";", "'", "\"", "`", "(", ")", "/*", "*/", "/*+", "--", "\n", "\\", "$$", "${x}", " END ",
          " r", "?");

  private final Random random;
  private final String database;
  private final Premises premises;

  StatementGenerator(long seed, String database, Premises premises) {
    this.random = new Random(seed);
    this.database = database;
    this.premises = premises;
  }

  /** Every plain statement under {@code EXPLAIN}, for each kind of table. */
  Stream<String> explained() {
    return Stream.of("@DB.d", "@DB.p")
        .flatMap(
            table ->
                STATEMENTS.stream()
                    .filter(sql -> !sql.matches(".*@(SOURCE|VALUE|PATH).*"))
                    .map(sql -> sql.replace("@TABLE", table)))
        .distinct()
        .map(sql -> "EXPLAIN " + fill(sql));
  }

  String next() {
    String sql = fill(pick(STATEMENTS));
    for (int layers = random.nextInt(3); layers > 0; layers--) {
      sql = disguise(sql);
    }
    return sql;
  }

  Map<String, String> parameters() {
    return Map.of("p", pick(List.of("x", "${bait.setting}", "' || '")), "t", fill("text.`@PATH`"));
  }

  private String disguise(String sql) {
    int at = random.nextInt(sql.length());
    return switch (random.nextInt(10)) {
      case 0 -> "EXPLAIN " + sql;
      case 1 -> "BEGIN IF true THEN " + sql + "; END IF; END";
      case 2 -> "EXECUTE IMMEDIATE " + new Literal(sql).text();
      case 3 ->
          "EXECUTE IMMEDIATE "
              + new Literal(sql.substring(0, at)).text()
              + " || "
              + new Literal(sql.substring(at)).text();
      case 4 -> "/* /* */ " + sql + " -- */ SELECT 1";
      case 5 -> "SET spark.sql.shuffle.partitions=2; " + sql;
      case 6 -> "SELECT r'\\'; " + sql + " -- '";
      case 7 -> sql.replace(" ", pick(List.of("/**/", "\n", " ", " -- a\n")));
      default -> sql.substring(0, at) + pick(NOISE) + sql.substring(at);
    };
  }

  private String fill(String template) {
    String sql = template;
    Pattern hole = Pattern.compile("@(VALUE|SOURCE|CODE|PATH|TABLE|DB)");
    while (hole.matcher(sql).find()) {
      sql =
          hole.matcher(sql).replaceFirst(match -> Matcher.quoteReplacement(choose(match.group(1))));
    }
    return premises.fill(sql);
  }

  private String choose(String hole) {
    return switch (hole) {
      case "VALUE" -> pick(VALUES);
      case "SOURCE" -> pick(SOURCES);
      case "CODE" -> pick(CODE);
      case "PATH" -> pick(PATHS);
      case "TABLE" -> pick(List.of("@DB.d", "@DB.p", "delta.`tables/d`"));
      default -> database;
    };
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
