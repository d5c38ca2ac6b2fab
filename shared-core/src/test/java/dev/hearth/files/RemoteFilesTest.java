package dev.hearth.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.Hearth;
import dev.hearth.engine.Endpoint;
import dev.hearth.engine.Engine;
import dev.hearth.testing.TestSpark;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The engine, reached by its URL as any cluster is. */
class RemoteFilesTest extends FilesFixture {
  private Hearth remote;

  @BeforeAll
  void connect() {
    String url =
        spark.settings().connection().remote() == null
            ? urlOfEngine()
            : System.getenv("HEARTH_TEST_REMOTE");
    remote = Hearth.open(TestSpark.options(folder).withRemote(url));
    remote.execute(
        "SET spark.sql.csv.parser.columnPruning.enabled = true; SET spark.sql.legacy.javaCharsets = false");
  }

  private String urlOfEngine() {
    Endpoint engine = Engine.of(spark.settings()).ensureRunning(activity -> {});
    return "sc://localhost:" + engine.port() + "/;token=" + engine.token();
  }

  @AfterAll
  void disconnect() {
    remote.close();
  }

  @Test
  void theRewriteNeedsNoSettingOfTheServer() throws IOException {
    save(
        "ansi.csv",
        "Titel\n\nort;preis\nKöln €;1.226,56\n".getBytes(Charset.forName("windows-1252")));
    save("ragged.csv", "a,b\n1,2\n3\n");
    save("towns/plz=01067/a.json", "{\"n\":1}\n");

    assertThat(
            shown(
                remote
                    .read(folder + "/ansi.csv")
                    .option("encoding", "windows-1252")
                    .open()
                    .query()))
        .endsWith("Köln €|1226.56");
    assertThatThrownBy(() -> remote.query("SELECT a FROM csv.`" + folder + "/ragged.csv`").list())
        .hasMessageContaining("line 3");
    assertThat(shown(remote.query("SELECT * FROM json.`" + folder + "/towns`")))
        .endsWith("1|01067");
  }

  @Test
  void aLocalFileIsUploadedAndAResultIsSavedLocally() throws IOException {
    save("up.csv", "plz;n\n01067;1,5\n");
    save("up.json", "{\"plz\":\"01067\",\"m\":2}\n{\"plz\":\"1\"}\n");
    assertThatThrownBy(() -> remote.read("up.csv").open())
        .hasMessageContainingAll("cluster", "option local");

    remote.read("up.csv").option("local", "true").open().createView("a");
    remote.read("up.json").option("local", "true").open().createView("b");
    Files.delete(folder.resolve("up.csv"));
    remote.write("SELECT * FROM a JOIN b USING (plz)").toLocalPath("down.json");

    assertThat(textOf("down.json")).isEqualTo("{\"plz\":\"01067\",\"n\":1.50,\"m\":2}\n");
  }

  @Test
  void onTheClusterOnlyWhatIsSafeIsWritten() {
    String path = folder + "/there";
    Write write = remote.write("SELECT * FROM range(2)");

    assertThatThrownBy(() -> write.toPath("report.csv"))
        .hasMessageContainingAll("cluster", "option local");
    write.mode(WriteMode.OVERWRITE).toPath(path);
    assertThat(remote.takeNotes()).anyMatch(note -> note.contains("cluster's disk"));
    assertThatThrownBy(() -> write.mode(WriteMode.OVERWRITE).toPath(path))
        .hasMessageContaining("UNSAFE_OVERWRITE");
    write.mode(WriteMode.APPEND).toPath(path);
    assertThat(shown(remote.read(path).open().query())).hasSize(5);
  }

  @Test
  void aWriteOnTheClusterCountsItsRows() {
    assertThat(remote.write("SELECT * FROM range(2)").toPath(folder + "/counted").rows())
        .isEqualTo(2);
  }

  @Test
  void deltaOnTheClusterCanBeOverwritten() {
    String path = folder + "/there";
    Write write = remote.write("SELECT * FROM range(2)");

    write.toPath(path + ".delta");
    assertThat(write.mode(WriteMode.OVERWRITE).toPath(path + ".delta").rows()).isEqualTo(2);
  }
}
