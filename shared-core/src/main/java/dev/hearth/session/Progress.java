package dev.hearth.session;

import org.jspecify.annotations.Nullable;

/**
 * How far a call has come. Totals grow as Spark plans further stages.
 *
 * @param activity what is going on when it is not a Spark job, such as the engine's start
 */
public record Progress(
    @Nullable String activity,
    int stagesDone,
    int stages,
    long tasksDone,
    long tasks,
    long bytesRead) {

  public static Progress of(String activity) {
    return new Progress(activity, 0, 0, 0, 0, 0);
  }
}
