package dev.hearth.server;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import javax.management.JMException;
import javax.management.ObjectName;

/** Gives back the memory that the last large query took, once the engine has been left alone. */
final class IdleMemory {
  private static final Duration AFTER = Duration.ofMinutes(2);
  private static final String SPARE = "MaxHeapFreeRatio";

  /** The parallel collector takes a twentieth off its young space at each cheap collection. */
  private static final int MOST_STEPS = 100;

  private static final long SMALL_YOUNG_BYTES = 192 << 20;
  private static final int GARBAGE_BYTES = 1 << 16;

  private long lastWork = System.nanoTime();
  private int steps;

  /** A field, so that the compiler cannot leave the garbage out. */
  private byte[] garbage = {};

  /** To be called a few times a second. */
  void watch(boolean working) {
    if (working) {
      lastWork = System.nanoTime();
      steps = 0;
    } else if (steps <= MOST_STEPS && System.nanoTime() - lastWork > AFTER.toNanos()) {
      if (steps++ == MOST_STEPS || !fillYoungSpace()) {
        steps = MOST_STEPS + 1;
        shrinkHeap();
        trimNativeHeap();
      }
    }
  }

  /** Brings about a collection of young objects, unless their space is small already. */
  private boolean fillYoungSpace() {
    long room =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("PS Eden Space"))
            .mapToLong(pool -> pool.getUsage().getCommitted())
            .sum();
    for (long left = room; room > SMALL_YOUNG_BYTES && left > 0; left -= garbage.length) {
      garbage = new byte[GARBAGE_BYTES];
    }
    return room > SMALL_YOUNG_BYTES;
  }

  private static void shrinkHeap() {
    HotSpotDiagnosticMXBean jvm =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String usual = jvm.getVMOption(SPARE).getValue();
    jvm.setVMOption(SPARE, "50");
    // The first lets Spark free what only weak references hold.
    System.gc();
    System.gc();
    jvm.setVMOption(SPARE, usual);
  }

  /** The C library keeps what the compilers and the codecs have freed. */
  private static void trimNativeHeap() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "systemTrimNativeHeap",
              null,
              null);
    } catch (JMException e) {
      // Only the JVMs for Linux have this command.
    }
  }
}
