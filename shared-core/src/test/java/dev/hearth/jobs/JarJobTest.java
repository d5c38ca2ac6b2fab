package dev.hearth.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hearth.Hearth;
import dev.hearth.jobs.Job.DeployMode;
import dev.hearth.testing.TestJars;
import dev.hearth.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarJobTest {
  @TempDir Path folder;

  private Job job(String body, String... arguments) throws IOException {
    String source =
        """
        import org.apache.spark.sql.*;
        public class Main {
          public static void main(String[] words) {
            SparkSession spark = SparkSession.builder().getOrCreate();
            %s
          }
        }
        """
            .formatted(body);
    TestJars.build(folder.resolve("job.jar"), Map.of("Main", source), folder);
    return Job.of("job.jar", arguments).withClassName("Main");
  }

  @Test
  void aJobReadsTheEnginesTablesAndLeavesTheSharedSessionOpen() throws IOException {
    TestJars.build(
        folder.resolve("job.jar"), Map.of("CountRows", TestJars.example("CountRows")), folder);
    String view = TestSpark.uniqueName("stored");
    try (Hearth spark = TestSpark.open(folder)) {
      spark.execute("CREATE VIEW " + view + " AS SELECT * FROM range(3)");
      try {
        spark.execute("CREATE TEMP VIEW mine AS SELECT 1");
        JobResult result =
            spark.jobs().submit(Job.of("job.jar", view).withClassName("example.CountRows"));
        assertThat(result.output()).contains(view + ": 3 rows");
        assertThat(result.exitCode()).isZero();
        assertThat(spark.count("mine")).isEqualTo(1);
      } finally {
        spark.execute("DROP VIEW " + view);
      }
    }
  }

  @Test
  @Tag("slow")
  void aJobsLambdaRunsOnTheServerAndCancellingStopsIt() throws IOException {
    String tag = TestSpark.uniqueName("job");
    Job job =
        job(
            """
            spark.addTag(words[0]);
            spark.range(0, Long.MAX_VALUE, 1, 1)
                .filter((org.apache.spark.api.java.function.FilterFunction<Long>) id -> id < 0)
                .count();
            """,
            tag);
    try (Hearth spark = TestSpark.open(folder)) {
      CompletableFuture<JobResult> running = spark.async(own -> own.jobs().submit(job));
      try {
        await()
            .atMost(Duration.ofMinutes(3))
            .pollInterval(Duration.ofSeconds(1))
            .until(() -> running.isDone() || TestSpark.runningTasks(spark, tag) > 0);
        assertThat(running.getNow(null)).isNull();
      } finally {
        running.cancel(true);
      }
      TestSpark.awaitStopped(spark, tag);
    }
  }

  @Test
  @Tag("slow")
  void inClientModeAJobHasASparkContextOfItsOwnAndItsExitCodeComesBack() throws IOException {
    Job job =
        job(
            "spark.sparkContext(); System.out.println(spark.range(4).count() + \"<\" + words[0] + words[1] + \">\");"
                + " System.exit(7);",
            "",
            "--x y");
    try (Hearth spark = TestSpark.open(folder)) {
      JobResult result = spark.jobs().submit(job.withDeployMode(DeployMode.CLIENT));
      assertThat(result.output()).contains("4<--x y>").doesNotContain("INFO");
      assertThat(result.exitCode()).isEqualTo(7);
    }
  }
}
