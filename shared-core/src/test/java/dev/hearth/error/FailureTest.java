package dev.hearth.error;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailureTest {
  @Test
  void theCaretStandsUnderTheFaultWithSecretsCovered() {
    String sql = "SELECT 1;\n\tCREATE TABLE t OPTIONS (password 'hunter2') oops";
    Failure failure =
        Failure.of("PARSE_SYNTAX_ERROR", "Syntax error.")
            .at(Position.at(sql, sql.indexOf("oops")))
            .withAdvice("Try again.");

    assertThat(failure.render())
        .isEqualTo(
            """
            [PARSE_SYNTAX_ERROR] Syntax error.
            line 2, column 46:
             CREATE TABLE t OPTIONS (password '*******') oops
                                                         ^
            Try again.""");
  }

  @Test
  void aHugeFailureStaysUnderAThousandCharacters() {
    String huge = "😀 ".repeat(200_000);

    assertThat(Failure.of("BIG", huge).at(Position.at(huge, 300_000)).withAdvice(huge).render())
        .hasSizeLessThan(1000)
        .contains("^");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          sc://h/;token=abc;user_id=u | sc://h/;token=***;user_id=u
          jdbc:postgresql://u:p@ss@h/db?password=x&ssl=true | jdbc:postgresql://u:***@h/db?password=***&ssl=true
          jdbc:oracle:thin:scott/tiger@h:1521:s | jdbc:oracle:thin:scott/***@h:1521:s
          OPTIONS (user 'u', PASSWORD 'it''s', 'token' = "t") | OPTIONS (user 'u', PASSWORD '***', 'token' = "***")
          SET fs.s3a.secret.key = abc/def | SET fs.s3a.secret.key = ***
          SET `fs.azure.account.key.x.dfs.core.windows.net`=abc | SET `fs.azure.account.key.x.dfs.core.windows.net`=***
          jdbc:sqlserver://h:1433;user=me@srv;password={a;b};x=1 | jdbc:sqlserver://h:1433;user=me@srv;password=***;x=1
          {"api_key": "k"} | {"api_key": "***"}
          """)
  void secretsAreMasked(String text, String masked) {
    assertThat(Secrets.mask(text)).isEqualTo(masked);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT token, password FROM users",
        "The token was refused: try again",
        "Unrecognized token 'nul'",
        "SELECT * FROM parquet.`s3://bucket/a@b`",
        "SELECT design = 1, signal = 2"
      })
  void otherTextIsLeftAlone(String text) {
    assertThat(Secrets.mask(text)).isEqualTo(text);
  }
}
