package dev.hearth.server;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.connect.service.SparkListenerConnectOperationCanceled;
import org.apache.spark.sql.connect.service.SparkListenerConnectOperationClosed;
import org.apache.spark.sql.connect.service.SparkListenerConnectOperationFinished;
import org.apache.spark.sql.connect.service.SparkListenerConnectOperationStarted;

/**
 * Cancels the jobs that start after their operation was cancelled. Adaptive execution submits
 * stages from other threads, which the operation's own cancel does not reach.
 */
final class StrayJobs extends SparkListener {
  private static final String REASON = "because its operation was cancelled";

  private final SparkContext context;
  private final Set<String> unfinished = new HashSet<>();
  private final Cache<String, Boolean> cancelled =
      CacheBuilder.newBuilder()
          .maximumSize(10_000)
          .expireAfterWrite(Duration.ofMinutes(10))
          .build();

  StrayJobs(SparkContext context) {
    this.context = context;
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerConnectOperationStarted started) {
      unfinished.add(started.jobTag());
    } else if (event instanceof SparkListenerConnectOperationFinished finished) {
      unfinished.remove(finished.jobTag());
    } else if (event instanceof SparkListenerConnectOperationCanceled operation) {
      cancel(operation.jobTag());
    } else if (event instanceof SparkListenerConnectOperationClosed closed
        && unfinished.remove(closed.jobTag())) {
      // An operation that is released as it is interrupted may report no cancel.
      cancel(closed.jobTag());
    }
  }

  private void cancel(String tag) {
    cancelled.put(tag, true);
    context.cancelJobsWithTag(tag, REASON);
  }

  @Override
  public void onJobStart(SparkListenerJobStart job) {
    for (String tag : Splitter.on(',').split(Activity.tags(job.properties()))) {
      if (cancelled.getIfPresent(tag) != null) {
        context.cancelJobsWithTag(tag, REASON);
      }
    }
  }
}
