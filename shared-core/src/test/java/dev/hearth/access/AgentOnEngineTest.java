package dev.hearth.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.Hearth;
import dev.hearth.error.AccessDeniedException;
import dev.hearth.error.StatementException;
import dev.hearth.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The check and the rewrite of relative paths, on the path that statements really take. */
class AgentOnEngineTest {
  private static Path workspace;
  private static Hearth owner;
  private static Hearth reader;
  private static Hearth writer;

  @BeforeAll
  static void open(@TempDir Path folder) throws IOException {
    workspace = Files.createDirectory(folder.resolve("it's [a] `b` {c} 50%20"));
    Files.writeString(workspace.resolve("a.csv"), "1\n");
    Files.writeString(workspace.resolve("b.csv"), "2\n");
    Files.writeString(folder.resolve("secret.csv"), "3\n");
    owner = TestSpark.open(workspace);
    reader =
        owner.restrictedTo(
            AccessPolicy.of(AccessLevel.READ, workspace, List.of(), folder.resolve("home"), false));
    writer =
        owner.restrictedTo(
            AccessPolicy.of(
                AccessLevel.WRITE, workspace, List.of(), folder.resolve("home"), false));
  }

  @AfterAll
  static void close() {
    owner.close();
  }

  @Test
  void relativePathsMeanTheWorkspaceWhateverItsName() {
    assertThat(reader.query("SELECT * FROM text.`*.csv`").list(String.class))
        .containsExactlyInAnyOrder("1", "2");
    assertThat(reader.query("EXECUTE IMMEDIATE 'SELECT * FROM text.`b.csv`'").one(String.class))
        .isEqualTo("2");
    reader.execute("CREATE TEMP VIEW lines USING text OPTIONS (path 'a.csv')");
    assertThat(reader.query("TABLE lines").one(String.class)).isEqualTo("1");
  }

  @Test
  void aRelativePathInAParameterMeansTheWorkspaceToo() {
    assertThat(
            reader
                .query("SELECT * FROM IDENTIFIER(:t)")
                .bind("t", "text.`a.csv`")
                .one(String.class))
        .isEqualTo("1");
    assertThat(
            reader
                .query("SELECT value || ? FROM IDENTIFIER(?) WITH (path ?) WHERE value <> ?")
                .bind("!")
                .bind("text.`a.csv`")
                .bind("b.csv")
                .bind("0")
                .list(String.class))
        .containsExactlyInAnyOrder("1!", "2!");
    assertThat(
            reader
                .query("EXECUTE IMMEDIATE ?")
                .bind("TABLE text.`b.csv`")
                .readOnly()
                .one(String.class))
        .isEqualTo("2");
  }

  @Test
  void aWriterWritesWhereTheRelativePathSays(@TempDir Path plain) {
    try (Hearth client = TestSpark.open(plain)) {
      Hearth agent =
          client.restrictedTo(
              AccessPolicy.of(AccessLevel.WRITE, plain, List.of(), workspace, false));
      agent.execute("CREATE TABLE delta.`my table` USING delta AS SELECT 1 id");
      assertThat(agent.query("DESCRIBE HISTORY 'my table'").list()).hasSize(1);
      assertThat(plain.resolve("my table/_delta_log")).isDirectory();
    }
    writer.execute("INSERT OVERWRITE DIRECTORY 'made' USING text SELECT 'x'");
    assertThat(workspace.resolve("made")).isDirectoryContaining("glob:**.txt");
  }

  @Test
  void whatIsRefusedDoesNotRun() {
    assertThatThrownBy(
            () -> reader.execute("INSERT OVERWRITE DIRECTORY 'refused' USING csv SELECT 1"))
        .isInstanceOf(AccessDeniedException.class)
        .hasMessageContaining("hearth mcp --allow write");
    assertThat(workspace.resolve("refused")).doesNotExist();
    assertThatThrownBy(
            () -> writer.query("TABLE IDENTIFIER(?)").bind("text.`../secret.csv`").columns())
        .isInstanceOf(AccessDeniedException.class)
        .hasMessageContaining("hearth mcp --root DIR");
    assertThat(owner.query("TABLE text.`../secret.csv`").one(String.class)).isEqualTo("3");
  }

  @Test
  void aVariableInAParameterOrBehindAnEscapeStaysText() {
    String variable = "${system:java.version}";
    assertThat(reader.query("SELECT :v").bind("v", variable).one(String.class)).isEqualTo(variable);
    reader.execute("CREATE TEMP VIEW escaped AS SELECT '$\\{system:java.version}' v");
    assertThat(reader.query("TABLE escaped").one(String.class)).isEqualTo(variable);
    assertThat(
            reader
                .query("EXECUTE IMMEDIATE 'SELECT ?' USING '$\\{system:java.version}'")
                .one(String.class))
        .isEqualTo(variable);
  }

  @Test
  void aReaderCanDropItsTempView() {
    reader.execute("CREATE TEMP VIEW mine AS SELECT 1; DROP VIEW system.session.mine");
    assertThat(reader.query("SHOW VIEWS LIKE 'mine'").list()).isEmpty();
  }

  @Test
  void anErrorPointsAtWhatWasTypedThoughThePathGrew() {
    assertThatThrownBy(() -> reader.query("SELECT * FROM text.`a.csv` WHERE nope").list())
        .isInstanceOfSatisfying(
            StatementException.class,
            e -> assertThat(e.position().orElseThrow().column()).isEqualTo(34));
  }
}
