package dev.hearth.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.hearth.error.Failure;
import dev.hearth.format.TableName;
import io.delta.sql.parser.DeltaSqlBaseParser;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementTest {
  static Statement one(String sql) {
    List<Statement> statements = Script.split(sql);
    assertThat(statements).hasSize(1);
    return statements.get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '§',
      textBlock =
          """
          SELECT 1                                              # READ    # SELECT # true
          WITH a AS (SELECT 1) FROM a |> WHERE true             # READ    # SELECT # true
          SELECT reflect('a', 'b')                              # ADMIN   # SELECT # true
          SELECT * FROM IDENTIFIER(:t)                          # READ    # SELECT # true
          WITH a AS (SELECT 1) INSERT INTO t TABLE a            # WRITE   # INSERT # false
          FROM a INSERT INTO t SELECT *                         # WRITE   # INSERT # false
          BEGIN DECLARE x INT; SET x = 1; SELECT x; END         # READ    # BEGIN # false
          BEGIN SET x = 1; END                                  # SESSION # BEGIN # false
          BEGIN IF false THEN DROP TABLE t; END IF; END         # WRITE   # BEGIN # false
          EXECUTE IMMEDIATE 'SELECT ' || '1'                    # READ    # EXECUTE IMMEDIATE # false
          EXECUTE IMMEDIATE 'DROP TABLE t'                      # WRITE   # EXECUTE IMMEDIATE # false
          EXECUTE IMMEDIATE v                                   # ADMIN   # EXECUTE IMMEDIATE # false
          EXPLAIN DELETE FROM t                                 # READ    # EXPLAIN # false
          EXPLAIN EXECUTE IMMEDIATE 'DROP TABLE t'              # WRITE   # EXPLAIN # false
          CREATE TEMP VIEW v AS SELECT 1                        # SESSION # CREATE TEMPORARY VIEW # false
          CREATE VIEW v AS SELECT 1                             # WRITE   # CREATE VIEW # false
          SET spark.sql.shuffle.partitions = 4                  # SESSION # SET # false
          SET spark.sql.ansi.enabled = false                    # ADMIN   # SET # false
          DESCRIBE HISTORY t                                    # READ    # DESCRIBE HISTORY # false
          DESCRIBE history                                      # READ    # DESCRIBE # false
          OPTIMIZE t WHERE d = 1 ZORDER BY (a)                  # WRITE   # OPTIMIZE # false
          CREATE TABLE t (a INT) CLUSTER BY (a)                 # WRITE   # CREATE TABLE # false
          selec 1                                               # UNKNOWN # SELEC # false
          """)
  void aStatementIsJudgedByItsWholeContent(
      String sql, Effect effect, String keyword, boolean query) {
    Statement statement = one(sql);
    assertThat(statement.effect()).isEqualTo(effect);
    assertThat(statement.keyword()).isEqualTo(keyword);
    assertThat(statement.isQuery()).isEqualTo(query);
    assertThat(statement.isScript()).isEqualTo(sql.startsWith("BEGIN"));
  }

  @Test
  void everyKindOfStatementInBothGrammarsIsJudged() {
    Set<Class<?>> rules =
        Set.of(
            SqlBaseParser.StatementContext.class,
            SqlBaseParser.SetResetStatementContext.class,
            SqlBaseParser.SetStatementInsideSqlScriptContext.class,
            SqlBaseParser.DmlStatementNoWithContext.class,
            DeltaSqlBaseParser.StatementContext.class);
    List<String> kinds = kindsOf(rules);
    assertThat(kinds).hasSizeGreaterThan(100);
    // These three only wrap another statement.
    assertThat(kinds)
        .filteredOn(kind -> StatementKind.named(kind).equals(StatementKind.UNJUDGED))
        .containsExactlyInAnyOrder("DmlStatement", "PassThrough", "ClusterBy");
  }

  @Test
  void theGrammarHasNoWayToReachDataThatTheWalkDoesNotKnow() {
    assertThat(
            kindsOf(
                Set.of(
                    SqlBaseParser.RelationPrimaryContext.class,
                    SqlBaseParser.StreamRelationPrimaryContext.class,
                    SqlBaseParser.QueryPrimaryContext.class,
                    SqlBaseParser.QuerySpecificationContext.class,
                    SqlBaseParser.InsertIntoContext.class)))
        .containsExactlyInAnyOrder(
            """
            TableName ChangelogTableName TableValuedFunction StreamRelation InlineTableDefault2 \
            AliasedRelation AliasedQuery StreamTableName StreamTableValuedFunction Table Subquery \
            QueryPrimaryDefault InlineTableDefault1 FromStmt TransformQuerySpecification \
            RegularQuerySpecification InsertOverwriteTable InsertOverwriteHiveDir InsertOverwriteDir \
            InsertIntoTable InsertIntoReplaceUsing InsertIntoReplaceBooleanCond"""
                .split(" "));
  }

  private static List<String> kindsOf(Set<Class<?>> rules) {
    return Stream.of(SqlBaseParser.class, DeltaSqlBaseParser.class)
        .flatMap(parser -> Stream.of(parser.getDeclaredClasses()))
        .filter(type -> rules.contains(type.getSuperclass()))
        .map(type -> type.getSimpleName().replaceFirst("Context$", ""))
        .toList();
  }

  @Test
  void aSyntaxErrorHasSparksClassAndItsPlaceInTheScript() {
    Failure error =
        Script.split("SELECT 1;\nSELECT 2,\n '😀' FROM t WHERE a = = 1")
            .get(1)
            .syntaxError()
            .orElseThrow();
    assertThat(error.errorClass()).isEqualTo("PARSE_SYNTAX_ERROR");
    assertThat(error.sqlState()).isEqualTo("42601");
    assertThat(error.message()).isEqualTo("Syntax error at or near '=': extra input '='.");
    assertThat(error.position()).hasToString("line 3, column 23");
    assertThat(one("SELECT * FROM my-table").syntaxError().orElseThrow().errorClass())
        .isEqualTo("INVALID_IDENTIFIER");
    assertThat(one("SELECT 1 /* a").syntaxError().orElseThrow().errorClass())
        .isEqualTo("UNCLOSED_BRACKETED_COMMENT");
  }

  @Test
  void onlyMarkersCountAsParameters() {
    Statement none =
        one("SELECT '1'::int, cast(null AS struct<a:int>), ':x ?', '$2', v:a.b -- :y ?\nFROM t");
    assertThat(none.namedParameters()).isEmpty();
    assertThat(none.positionalParameters()).isZero();
    assertThat(one("SELECT :b, :a, :b, :limit FROM IDENTIFIER(:t)").namedParameters())
        .containsExactly("b", "a", "limit", "t");
    assertThat(
            one("SELECT ?, cast(? AS decimal(?, 2)) FROM csv.`f` WITH (sep ?)")
                .positionalParameters())
        .isEqualTo(4);
    assertThat(
            one("BEGIN DECLARE c CURSOR FOR SELECT ?; OPEN c USING 1; END").positionalParameters())
        .isZero();
  }

  @Test
  void tablesAreToldFromCtesByScope() {
    Statement statement =
        one(
            """
            WITH a AS (SELECT * FROM a), b AS (SELECT * FROM A JOIN db.b)
            MERGE INTO `my t` USING b ON EXISTS (WITH c AS (SELECT 1) TABLE c) AND EXISTS (TABLE c)
            WHEN MATCHED AND x IN (FROM IDENTIFIER('d.' || 'e')) THEN DELETE""");
    assertThat(statement.tablesRead())
        .extracting(TableName::text)
        .containsExactly("a", "db.b", "c", "d.e");
    assertThat(statement.tablesWritten()).containsExactly(TableName.of("my t"));
    assertThat(one("WITH RECURSIVE r AS (SELECT 1 UNION ALL SELECT * FROM r) TABLE r").tablesRead())
        .isEmpty();
    assertThat(one("DROP DATABASE d").tablesWritten()).isEmpty();
    assertThat(one("CREATE TABLE a SHALLOW CLONE b").tablesRead())
        .containsExactly(TableName.of("b"));
  }

  @Test
  void aFileRelationComesWithItsOptionsAndSpan() {
    Statement statement =
        one("SELECT * FROM CSV.`a``b.csv` WITH (header true, 'sep' = ';') TABLESAMPLE (1 ROWS) t");
    assertThat(statement.tablesRead()).isEmpty();
    PathReference path = statement.paths().get(0);
    assertThat(path.path()).isEqualTo("a`b.csv");
    assertThat(path.format()).isEqualTo("csv");
    assertThat(path.form()).isEqualTo(PathReference.Form.RELATION);
    assertThat(path.options()).containsExactly(entry("header", "true"), entry("sep", ";"));
    assertThat(path.relation().in(statement.text()))
        .isEqualTo("CSV.`a``b.csv` WITH (header true, 'sep' = ';')");
    assertThat(path.aliased()).isTrue();
  }
}
