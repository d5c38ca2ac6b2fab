package dev.hearth.engine;

import dev.hearth.config.Connection;
import java.util.Map;

/** A connection's Spark settings, for a Spark process other than the engine. */
public final class SparkDefaults {
  private SparkDefaults() {}

  /** {@code config} and {@code app_name}, over {@code spark-defaults.conf}. */
  public static Map<String, String> of(Connection connection) {
    return new FixedSettings(connection).spark();
  }
}
