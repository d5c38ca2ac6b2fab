package example;

import org.apache.spark.sql.SparkSession;

/** A job that prints how many rows each table among its arguments has. */
public final class CountRows {
  private CountRows() {}

  public static void main(String[] tables) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    for (String table : tables) {
      System.out.println(table + ": " + spark.table(table).count() + " rows");
    }
    spark.stop();
  }
}
