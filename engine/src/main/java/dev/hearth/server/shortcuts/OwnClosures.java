package dev.hearth.server.shortcuts;

import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.spark.SparkContext;

/**
 * Takes Spark's own functions as they are. For each one that a job uses, Spark would parse the
 * class that holds it and serialize it on trial, to find the mistakes of a user's Scala code.
 */
final class OwnClosures {
  private OwnClosures() {}

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    patches.prepend(
        SparkContext.class,
        "clean",
        2,
        """
        if ($1 != null && $1.getClass().isSynthetic()
            && $1.getClass().getName().startsWith("org.apache.spark.")) return $1;""");
    Shortcut.OWN_CLOSURES.count();
  }
}
