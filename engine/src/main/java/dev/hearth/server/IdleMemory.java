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

  /** Spark frees its tables and shuffles only after a collection has found them unused. */
  private static final int COLLECTIONS = 3;

  private long lastWork = System.nanoTime();
  private boolean givenBack;

  /** To be called a few times a second. */
  void watch(boolean working) {
    if (working) {
      lastWork = System.nanoTime();
      givenBack = false;
    } else if (!givenBack && System.nanoTime() - lastWork > AFTER.toNanos()) {
      givenBack = true;
      shrinkHeap();
      trimNativeHeap();
    }
  }

  private static void shrinkHeap() {
    HotSpotDiagnosticMXBean jvm =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String usual = jvm.getVMOption(SPARE).getValue();
    jvm.setVMOption(SPARE, "50");
    for (int round = 0; round < COLLECTIONS; round++) {
      System.gc();
    }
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
