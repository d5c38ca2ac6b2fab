package dev.hearth.server.comet;

import java.util.Map;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/** What {@code accelerator: comet} sets up. */
public final class Comet implements SparkSessionExtensionsProvider {
  public static final String PLUGIN = "org.apache.spark.CometPlugin";

  /** Natively, their last digit can differ. */
  private static final String INEXACT =
      "Acos Acosh Asin Asinh Atan Atan2 Atanh Cbrt Cos Cosh Cot Csc Exp Expm1 Hypot Log Log10 Log1p"
          + " Log2 Logarithm Pow Sec Sin Sinh Tan Tanh";

  /** With as much memory outside the heap as in it. */
  public static void configure(Map<String, String> settings, long heapMib) {
    settings.put(
        "spark.shuffle.manager",
        "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager");
    settings.put("spark.memory.offHeap.enabled", "true");
    settings.put("spark.memory.offHeap.size", heapMib + "m");
    // Else a library that does not load would leave a plain Spark with half its memory.
    settings.put("spark.comet.nativeLoadRequired", "true");
    settings.put("spark.comet.nativeUdf.enabled", "false");
    // Spark reads the files that Comet may not, Delta's among them, and Comet goes on from there.
    settings.put("spark.comet.convert.parquet.enabled", "true");
    // Nothing can stop native code, and a join without keys is how a query most often runs away.
    settings.put("spark.comet.exec.broadcastNestedLoopJoin.enabled", "false");
    // Natively, -0.0 and NaN compare otherwise.
    settings.put("spark.comet.exec.strictFloatingPoint", "true");
    // Natively, a renamed column of an earlier snapshot is NULL.
    settings.put("spark.comet.scan.icebergNative.enabled", "false");
    for (String function : INEXACT.split(" ", -1)) {
      settings.put("spark.comet.expression." + function + ".enabled", "false");
    }
  }

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(session -> new SparkScans());
    extensions.injectPreCBORule(session -> new SparkCasts());
    return BoxedUnit.UNIT;
  }
}
