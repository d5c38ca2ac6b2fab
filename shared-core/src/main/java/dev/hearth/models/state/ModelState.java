package dev.hearth.models.state;

import dev.hearth.models.time.Ranges;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one model.
 *
 * @param table the table or view that the rest describes
 * @param queryHash that of the query that last wrote
 * @param done the intervals that are built and still valid
 * @param builtUntil for a model that is built whole, the end of the last complete interval at that
 *     time; null when it must be built again
 * @param revision counts invalidations, so that a run notices one that came while it worked
 */
public record ModelState(
    @Nullable Table table,
    @Nullable String queryHash,
    Ranges done,
    @Nullable LocalDateTime builtUntil,
    long revision,
    @Nullable Stage stage) {

  public static final ModelState NEW = new ModelState(null, null, Ranges.NONE, null, 0, null);

  /**
   * One table or view, told from any other that had or will have its name.
   *
   * @param shape what its intervals meant: the model's kind and time column
   * @param seal lets a run see that it is untouched without asking Spark
   */
  public record Table(String id, String shape, @Nullable String seal) {}

  /**
   * A scratch table that holds a batch.
   *
   * @param publishing whether its rows are whole and audited, and the target may hold some of them
   *     in place of its own
   */
  public record Stage(String name, boolean publishing) {}

  /** For another table, or none, nothing is done and nothing waits to be published. */
  public ModelState describing(@Nullable Table found) {
    if (found == null || table == null || !found.id().equals(table.id())) {
      Stage useless = stage == null ? null : new Stage(stage.name(), false);
      return new ModelState(found, queryHash, Ranges.NONE, null, revision, useless);
    }
    return found.shape().equals(table.shape())
        ? new ModelState(found, queryHash, done, builtUntil, revision, stage)
        : new ModelState(found, queryHash, Ranges.NONE, null, revision, stage);
  }

  public ModelState withStage(@Nullable Stage other) {
    return new ModelState(table, queryHash, done, builtUntil, revision, other);
  }

  /** The model's own run is about to change these intervals. */
  public ModelState reopened(Ranges ranges) {
    return new ModelState(table, queryHash, done.minus(ranges), null, revision, stage);
  }

  /** What these intervals were made from has changed. */
  public ModelState invalidated(Ranges ranges) {
    return new ModelState(table, queryHash, done.minus(ranges), null, revision + 1, stage);
  }

  public ModelState built(String hash, Ranges ranges, @Nullable LocalDateTime until) {
    return new ModelState(table, hash, done.plus(ranges), until, revision, stage);
  }
}
