package dev.hearth.server;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.jspecify.annotations.Nullable;

/** The tasks that are running, by their jobs' tags. */
public final class Activity extends SparkListener {
  private static final Map<Long, String> RUNNING = new ConcurrentHashMap<>();

  /** A cancelled stage may still start a task, so its tags are kept beyond its end. */
  private final Cache<Integer, String> stages = CacheBuilder.newBuilder().maximumSize(2000).build();

  public Activity() {}

  /**
   * How many running tasks have a job tag that contains this text, such as an operation's id or
   * tag. In SQL: {@code java_method('dev.hearth.server.Activity', 'runningTasks', :tag)}.
   */
  public static long runningTasks(String tag) {
    return RUNNING.values().stream().filter(tags -> tags.contains(tag)).count();
  }

  /** A job's tags, with commas between them. */
  static String tags(@Nullable Properties job) {
    return job == null ? "" : job.getProperty("spark.job.tags", "");
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted stage) {
    stages.put(stage.stageInfo().stageId(), tags(stage.properties()));
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart task) {
    RUNNING.put(
        task.taskInfo().taskId(),
        Objects.requireNonNullElse(stages.getIfPresent(task.stageId()), ""));
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd task) {
    RUNNING.remove(task.taskInfo().taskId());
  }
}
