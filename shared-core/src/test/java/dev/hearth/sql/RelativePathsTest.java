package dev.hearth.sql;

import static dev.hearth.sql.StatementTest.one;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RelativePathsTest {
  private static String resolved(String sql, String folder, Map<String, String> parameters) {
    return RelativePaths.resolve(Rewrite.of(one(sql)), Path.of(folder), parameters).text();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM csv.`@a.csv` WITH (path '@b.csv', basePath = '@c') JOIN parquet.`@d`",
        "SELECT * FROM json.`@../*.json`",
        "DESCRIBE csv.`@a.csv`",
        "MERGE INTO delta.`@t` USING delta.`@s` ON true WHEN MATCHED THEN DELETE",
        "CREATE TABLE t USING csv OPTIONS (path '@a') TBLPROPERTIES (source_url 'b')",
        "CREATE TABLE t (a INT) LOCATION '@a'",
        "CREATE TABLE t (a INT) TBLPROPERTIES ('path' = '@a')",
        "CREATE DATABASE d LOCATION '@a'",
        "ALTER TABLE t ADD PARTITION (p = 1) LOCATION '@a'",
        "CREATE TEMP VIEW v USING json OPTIONS (PATH '@a')",
        "CREATE TEMP VIEW v USING org.elasticsearch OPTIONS (path 'index')",
        "INSERT OVERWRITE DIRECTORY '@a' USING csv SELECT 1",
        "INSERT OVERWRITE LOCAL DIRECTORY '@a' SELECT 1",
        "LOAD DATA LOCAL INPATH '@a' INTO TABLE t",
        "CREATE FUNCTION f AS 'C' USING JAR '@a.jar'",
        "ADD JAR \"@a.jar\" \"ivy://a:b:1\"",
        "REFRESH '@a'",
        "SELECT * FROM csv.`@d/${day}.csv`, csv.`@a.csv`, csv.`${dir}/a.csv`, ${t} LIMIT ${n}",
        "INSERT OVERWRITE DIRECTORY '@out/${day}' USING csv SELECT ${n}",
        "VACUUM '@a'",
        "OPTIMIZE delta.`@a` ZORDER BY (c)",
        "DESCRIBE HISTORY '@a'",
        "CONVERT TO DELTA parquet.`@a`",
        "CREATE TABLE delta.`@a` SHALLOW CLONE delta.`@b` LOCATION '@c'",
        "SELECT * FROM table_changes_by_path('@a', 0), table_changes('delta.`@b`', 0)",
        "EXECUTE IMMEDIATE 'SELECT * FROM csv.`@a.csv`'",
        "SELECT 'a.csv' FROM csv.`/a.csv`, csv.`s3a://b/a.csv`, csv.`file:/a`, db.`my table`, parquet.tbl"
      })
  void everyRelativePathAndNothingElseGetsTheFolder(String sql) {
    assertThat(resolved(sql.replace("@", ""), "/w", Map.of())).isEqualTo(sql.replace("@", "/w/"));
  }

  @Test
  void theFoldersNameIsNeitherAGlobNorSql() {
    String folder = "/a [1]/it's `50%`";
    assertThat(resolved("TABLE csv.`*.csv`", folder, Map.of()))
        .isEqualTo("TABLE csv.`/a \\[1\\]/it's ``50%``/*.csv`");
    assertThat(resolved("VACUUM 'x'", folder, Map.of()))
        .isEqualTo("VACUUM '/a [1]/it\\'s `50%`/x'");
  }

  @Test
  void aTildeIsTheHomeFolder() {
    assertThat(resolved("TABLE csv.`~/a.csv`", "/w", Map.of()))
        .isEqualTo("TABLE csv.`" + System.getProperty("user.home") + "/a.csv`");
  }

  @Test
  void aBareWordIsAPathOnlyIfItIsReadAndExists(@TempDir Path folder) throws IOException {
    Files.createDirectory(folder.resolve("events"));
    assertThat(
            resolved(
                "INSERT INTO delta.events FROM parquet.events, parquet.other",
                folder.toString(),
                Map.of()))
        .isEqualTo("INSERT INTO delta.events FROM parquet.`" + folder + "/events`, parquet.other");
  }

  @Test
  void aPathFromAParameterIsResolvedAndPositionsStayAsTheyWere() {
    assertThat(resolved("SELECT :t FROM IDENTIFIER(:t)", "/w", Map.of("t", "csv.`a`")))
        .isEqualTo("SELECT :t FROM csv.`/w/a`");
    assertThat(
            resolved(
                "SELECT ? FROM IDENTIFIER(?) WITH (path ?) WHERE ?",
                "/w",
                Map.of("2", "csv.`a`", "3", "b")))
        .isEqualTo(
            "SELECT ? FROM IDENTIFIER(coalesce('csv.`/w/a`', ?)) WITH (path '/w/' ?) WHERE ?");
  }

  @Test
  void anEarlierEditIsLeftAloneAndPlacesMapBackToTheSource() {
    String script = "SELECT 1; SELECT * FROM csv.`a`, csv.`b` WHERE oops";
    Statement statement = Script.split(script).get(1);
    Rewrite first = Rewrite.of(statement).replace(statement.paths().get(0).relation(), "v");
    Rewrite both = RelativePaths.resolve(first, Path.of("/work space"));
    assertThat(first.text()).isEqualTo("SELECT * FROM v, csv.`b` WHERE oops");
    assertThat(both.text()).isEqualTo("SELECT * FROM v, csv.`/work space/b` WHERE oops");
    assertThat(both.sourceOffset(both.text().indexOf("oops"))).isEqualTo(script.indexOf("oops"));
    assertThat(both.sourceOffset(both.text().indexOf("space")))
        .isEqualTo(script.indexOf("csv.`b`"));
    assertThat(both.sourceOffset(0)).isEqualTo(statement.offset());
    assertThatThrownBy(() -> both.replace(15, 17, "x"))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
