package dev.hearth.jobs;

import java.util.ArrayDeque;
import java.util.Deque;

/** What must be undone after a job, last first, also if this process is told to end meanwhile. */
final class Cleanup implements AutoCloseable {
  private final Deque<Runnable> steps = new ArrayDeque<>();
  private final Thread hook = new Thread(this::run, "hearth-job-cleanup");

  Cleanup() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  synchronized void add(Runnable step) {
    steps.push(step);
  }

  private synchronized void run() {
    while (!steps.isEmpty()) {
      steps.pop().run();
    }
  }

  @Override
  public void close() {
    run();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException ignored) {
      // The process is ending already.
    }
  }
}
