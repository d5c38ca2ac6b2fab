package dev.hearth.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  private static List<String> texts(String script) {
    return Script.split(script).stream().map(Statement::text).toList();
  }

  @Test
  void emptyStatementsAndCommentsAloneAreDropped() {
    assertThat(texts("SELECT 1;; SELECT ';' ;")).containsExactly("SELECT 1", "SELECT ';'");
    assertThat(texts("-- hello\nSELECT 1; -- bye")).containsExactly("SELECT 1");
    assertThat(texts("SELECT 1 -- note\n/* and */")).containsExactly("SELECT 1");
    assertThat(texts(" /* a; /* b; */ c; */ ; \n")).isEmpty();
    assertThat(texts("")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a\\';b', \"c;\"\"d\", `e;``f`",
        "SELECT r'\\', ';'",
        "SELECT /* a /* b; */ c; */ 1",
        "SELECT -- a;\n 1",
        "SELECT /*+ REPARTITION(2) */ 1",
        "SELECT 1 AS begin",
        "SELECT '😀;' AS end",
        "SET a=b",
        "SET spark.driver.extraJavaOptions=-Da=1",
        "CREATE VIEW v WITH METRICS LANGUAGE YAML AS $$ a; b $$",
        "BEGIN END",
        "BEGIN SELECT 1; SELECT 2; END",
        "BEGIN NOT ATOMIC SELECT 1; END",
        "BEGIN BEGIN SELECT 1; END; a: BEGIN SELECT 2; END a; END",
        "BEGIN SELECT begin, end, CASE WHEN a THEN begin ELSE begin END FROM t; END",
        "BEGIN IF CASE WHEN true THEN begin END THEN BEGIN SELECT 1; END; ELSE SELECT 2; END IF; END",
        "BEGIN CASE 1 WHEN 1 THEN SELECT 1; WHEN 2 THEN BEGIN SELECT 2; END; END CASE; END",
        "BEGIN WHILE false DO BEGIN SELECT 1; END; END WHILE; END",
        "BEGIN l: LOOP BEGIN LEAVE l; END; END LOOP l; REPEAT SELECT 1; UNTIL true END REPEAT; END",
        "BEGIN FOR r AS SELECT 1 x DO SELECT r.x; END FOR; END",
        "BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN SELECT 1; END; SELECT 2; END"
      })
  void aSemicolonEndsAStatementOnlyAtTheTopLevel(String sql) {
    assertThat(texts(sql + "; DROP TABLE t")).containsExactly(sql, "DROP TABLE t");
    assertThat(Script.split(sql).get(0).syntaxError()).isEmpty();
  }

  @Test
  void aSettingKeepsAValueThatLooksLikeAComment() {
    assertThat(texts("SET a=--b")).containsExactly("SET a=--b");
    assertThat(texts("SET a=b -- why")).containsExactly("SET a=b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a; DROP TABLE t",
        "SELECT 1 /* a; DROP TABLE t",
        "BEGIN SELECT 1; DROP TABLE t"
      })
  void whatIsNeverClosedRunsToTheEndAndIsASyntaxError(String sql) {
    assertThat(texts(sql)).containsExactly(sql);
    assertThat(Script.split(sql).get(0).effect()).isEqualTo(Effect.UNKNOWN);
  }

  @Test
  void aStatementKnowsItsPlaceInTheScript() {
    String script = "SELECT '😀';\n  SELECT '😀', 1 +* 2";
    Statement second = Script.split(script).get(1);
    assertThat(second.source()).isEqualTo(script);
    assertThat(script.substring(second.offset())).isEqualTo(second.text());
  }

  @Test
  void tokensAreListedForIncompleteSql() {
    assertThat(SqlToken.list("select a.`b c`, 1.5 /* x */ from csv.`da"))
        .extracting(token -> token.kind() + " " + token.text() + (token.closed() ? "" : "…"))
        .containsExactly(
            "KEYWORD select",
            "NAME a",
            "SIGN .",
            "QUOTED_NAME `b c`",
            "SIGN ,",
            "NUMBER 1.5",
            "COMMENT /* x */",
            "KEYWORD from",
            "NAME csv",
            "SIGN .",
            "QUOTED_NAME `da…");
  }

  @Test
  void theSummaryPlacesEachErrorInTheWholeScript() {
    String script = "oops;\nSELECT '😀'; nope; no\n; SELECT 1 /* a";
    assertThat(ScriptSummary.of(script).details())
        .filteredOn(detail -> detail.error() != null)
        .extracting(detail -> detail.error().line() + ":" + detail.error().column())
        .containsExactly("1:1", "2:13", "2:19", "3:12");
  }

  @Test
  void theSummaryTellsWhatEachStatementDoes() {
    ScriptSummary summary =
        ScriptSummary.of(
            "INSERT INTO a.b SELECT :x FROM c, csv.`f.csv`;\nSELECT 1 FROM t WHERE AND b c");
    assertThat(summary.count()).isEqualTo(2);
    assertThat(summary.details().get(0))
        .isEqualTo(
            new ScriptSummary.Detail(
                "INSERT",
                "write",
                List.of("c", "csv.`f.csv`"),
                List.of("a.b"),
                List.of("x"),
                null));
    assertThat(summary.details().get(1).effect()).isEqualTo("unknown");
    assertThat(summary.details().get(1).error().line()).isEqualTo(2);
  }
}
