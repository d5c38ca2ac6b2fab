package dev.hearth.server;

import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.streaming.StreamingQueryListener.QueryStartedEvent;
import org.apache.spark.sql.streaming.StreamingQueryListener.QueryTerminatedEvent;

/** The streaming queries of all sessions. They are work even between two batches. */
final class StreamingQueries extends SparkListener {
  private final Set<UUID> runs = ConcurrentHashMap.newKeySet();

  boolean anyRunning() {
    return !runs.isEmpty();
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof QueryStartedEvent started) {
      runs.add(started.runId());
    } else if (event instanceof QueryTerminatedEvent ended) {
      runs.remove(ended.runId());
    }
  }
}
