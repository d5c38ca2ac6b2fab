package dev.hearth.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparkSetupTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          app_name: x                                                         | IN_PROCESS
          master: 'local[2]'                                                  | IN_PROCESS
          master: 'spark://localhost:7077'                                    | THIS_MACHINE
          master: 'spark://localhost:7077,b:7077'                             | OTHER_HOSTS
          master: 'spark://127.0.0.1:7077', config: {spark.driver.host: box}  | OTHER_HOSTS
          master: 'k8s://https://localhost:6443'                              | OTHER_HOSTS
          config: {spark.master: yarn}                                        | OTHER_HOSTS
          master: yarn, config: {spark.hearth.sharedDisk: true}               | SHARED_DISK
          """)
  void theDriverLeavesLoopbackOnlyForWorkersElsewhere(String keys, Workers workers)
      throws IOException {
    SparkSetup setup = setup(keys);

    assertThat(setup.workers()).isEqualTo(workers);
    assertThat(setup.environment().get("SPARK_LOCAL_IP"))
        .isEqualTo(workers.areOnLoopback() ? "127.0.0.1" : "theirs");
  }

  @Test
  void keysWinOverConfigAndThatOverTheDefaultsOfSparkHome() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("spark/conf")).resolve("spark-defaults.conf"),
        "spark.master yarn\nspark.a 1\nspark.b 1\nspark.jars.packages g:a:1\n");

    SparkSetup setup =
        setup(
            "spark_home: ../spark, master: local, packages: ['g:b:2'], jars: ['/a, b.jar'],"
                + " config: {spark.b: 2}");

    assertThat(setup.settings())
        .isEqualTo(
            Map.of(
                "spark.master", "local",
                "spark.a", "1",
                "spark.b", "2",
                "spark.jars.packages", "g:a:1,g:b:2",
                "spark.jars", "file:///a%2C%20b.jar"));
  }

  @Test
  void aJarThatIsBuiltAgainCountsAsAChangedSetting() throws IOException {
    Path jar = Files.writeString(folder.resolve("a.jar"), "old");
    Map<String, String> started = setup("jars: [../a.jar]").fixed().digests();
    Files.writeString(jar, "newer");

    assertThat(setup("jars: [../a.jar]").fixed().differences(started)).containsExactly("jars");
  }

  @Test
  void aWrongCoordinateIsAnErrorInItsFile() {
    assertThatThrownBy(() -> setup("packages: [postgresql]"))
        .hasMessageContainingAll("hearth.yaml", "group:artifact:version");
  }

  private SparkSetup setup(String keys) throws IOException {
    OwnEngine engine = OwnEngine.in(folder).with("SPARK_LOCAL_IP", "theirs");
    engine.configure(keys);
    return SparkSetup.of(Settings.resolve(engine.options()));
  }
}
