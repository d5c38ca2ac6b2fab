package dev.hearth.session;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hearth.Hearth;
import dev.hearth.testing.TestSpark;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFramesTest {
  @TempDir Path folder;

  @Test
  void aPipelineSharesViewsAndItsCloseLeavesTheSession() throws Exception {
    try (Hearth spark = TestSpark.open(folder)) {
      spark.execute("CREATE TEMP VIEW numbers AS SELECT id FROM range(10)");

      try (SparkSession frames = spark.dataFrames()) {
        frames
            .table("numbers")
            .groupBy(col("id").mod(2).as("odd"))
            .agg(sum("id").as("total"))
            .createTempView("totals");
        assertThat(frames.table("totals").orderBy("odd").collectAsList())
            .map(row -> row.getLong(1))
            .containsExactly(20L, 25L);
      }

      assertThat(spark.count("totals")).isEqualTo(2);
      assertThat(spark.takeNotes()).isEmpty();
    }
  }

  @Test
  void aStreamingQueryFillsAViewThatSqlReads() throws Exception {
    Path inbox = Files.createDirectory(folder.resolve("inbox"));
    Files.writeString(inbox.resolve("1.json"), "{\"n\":1}\n");

    try (Hearth spark = TestSpark.open(folder);
        SparkSession frames = spark.dataFrames()) {
      StreamingQuery stream =
          frames
              .readStream()
              .schema("n int")
              .json(inbox.toString())
              .writeStream()
              .format("memory")
              .queryName("arrivals")
              .start();
      try {
        stream.processAllAvailable();
        Files.writeString(inbox.resolve("2.json"), "{\"n\":2}\n");
        stream.processAllAvailable();

        assertThat(spark.query("SELECT sum(n) FROM arrivals").one(long.class)).isEqualTo(3);
      } finally {
        stream.stop();
      }
    }
  }
}
