package dev.hearth.server.shortcuts;

import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.spark.sql.catalyst.util.DateTimeUtils$;
import org.apache.spark.unsafe.types.UTF8String;

/** Two everyday functions, without the objects that Spark makes for each row. */
final class PlainFunctions {
  private PlainFunctions() {}

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    // split_part at one sign: Java splits at an escaped character without compiling a pattern.
    patches.prepend(
        UTF8String.class,
        "splitSQL",
        2,
        """
        if ($1.numBytes() == 1 && $1.getByte(0) > 0 && !Character.isLetterOrDigit((char) $1.getByte(0)))
          return split("\\\\".concat($1.toString()), $2);""");
    // A timestamp's date.
    patches.prepend(
        DateTimeUtils$.class,
        "microsToDays",
        2,
        """
        { long second = Math.floorDiv($1, 1000000L);
          int offset = $2.getRules().getOffset(java.time.Instant.ofEpochSecond(second)).getTotalSeconds();
          return (int) Math.floorDiv(second + (long) offset, 86400L); }""");
    Shortcut.PLAIN_FUNCTIONS.count();
  }
}
