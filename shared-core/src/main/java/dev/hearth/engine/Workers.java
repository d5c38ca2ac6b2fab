package dev.hearth.engine;

/** Where a driver's tasks run. The engine is built with this same class. */
public enum Workers {
  /** In the driver's own process. */
  IN_PROCESS,

  /** In a standalone cluster that is reached over loopback, and so sees this machine's files. */
  THIS_MACHINE,

  /** In a cluster whose hosts all mount the files in use at the same paths, as the user states. */
  SHARED_DISK,

  /** In a cluster that cannot see this machine's files. */
  OTHER_HOSTS;

  /** Whether nothing outside this machine has to reach the driver. */
  public boolean areOnLoopback() {
    return this == IN_PROCESS || this == THIS_MACHINE;
  }
}
