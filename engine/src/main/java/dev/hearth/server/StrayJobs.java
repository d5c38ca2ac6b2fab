package dev.hearth.server;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.time.Duration;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.connect.service.SparkListenerConnectOperationCanceled;

/**
 * Cancels the jobs that start after their operation was cancelled. Adaptive execution submits
 * stages from other threads, which the operation's own cancel does not reach.
 */
final class StrayJobs extends SparkListener {
  private static final String REASON = "because its operation was cancelled";

  private final SparkContext context;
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
    if (event instanceof SparkListenerConnectOperationCanceled operation) {
      cancelled.put(operation.jobTag(), true);
      context.cancelJobsWithTag(operation.jobTag(), REASON);
    }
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
