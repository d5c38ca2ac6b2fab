package dev.hearth.models.table;

import dev.hearth.query.Query;
import dev.hearth.query.Runner;
import dev.hearth.query.Scope;
import dev.hearth.session.Call;
import dev.hearth.session.Session;
import org.jspecify.annotations.Nullable;

/**
 * A run's own Spark session, opened when it is first needed. Every statement passes the caller's
 * access check, and has its relative paths start from the workspace.
 */
public final class RunSession implements AutoCloseable {
  private final Runner caller;
  private @Nullable Runner own;

  public RunSession(Runner caller) {
    Scope scope = new Scope(caller.policy(), caller.session().settings().workspace().root());
    this.caller = caller.within(settings -> scope).quiet();
  }

  Runner runner() {
    if (own == null) {
      Session fresh = caller.session().fresh(caller.call());
      own = caller.on(fresh);
      // In any other zone, to_date(ts) and the text macros would cut days elsewhere than batches.
      fresh.set("spark.sql.session.timeZone", "UTC", Call.unwatched());
    }
    return own;
  }

  Query query(String sql) {
    return runner().query(sql);
  }

  void execute(String sql) {
    query(sql).execute();
  }

  /** Runs a step that a cancelled call must not leave half done. */
  void finish(String sql) {
    runner().with(Call.unwatched()).query(sql).execute();
  }

  /** Whether {@code INSERT OVERWRITE} replaces only the partitions that it writes. */
  void overwriteOnlyWrittenPartitions(boolean only) {
    String mode = only ? "dynamic" : "static";
    runner().session().set("spark.sql.sources.partitionOverwriteMode", mode, Call.unwatched());
  }

  String defaultFormat() {
    return runner().session().get("spark.sql.sources.default", caller.call()).orElse("parquet");
  }

  Call call() {
    return caller.call();
  }

  @Override
  public void close() {
    if (own != null) {
      own.session().close();
    }
  }
}
