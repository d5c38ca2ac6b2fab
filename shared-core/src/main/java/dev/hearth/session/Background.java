package dev.hearth.session;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The process's background threads. They are daemons, and end when there is nothing to do. */
public final class Background {
  public static final Executor THREADS = Executors.newCachedThreadPool(Background::daemon);

  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Background::daemon);

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private Background() {}

  public static Future<?> after(Duration delay, Runnable task) {
    return TIMER.schedule(() -> THREADS.execute(task), delay.toMillis(), TimeUnit.MILLISECONDS);
  }

  public static Future<?> every(Duration period, Runnable task) {
    long millis = period.toMillis();
    return TIMER.scheduleWithFixedDelay(
        () -> THREADS.execute(task), millis, millis, TimeUnit.MILLISECONDS);
  }

  private static Thread daemon(Runnable task) {
    // Parsing and decoding recurse, so deep SQL needs more than the default stack.
    Thread thread = new Thread(null, task, "hearth", 16L << 20);
    thread.setDaemon(true);
    return thread;
  }
}
