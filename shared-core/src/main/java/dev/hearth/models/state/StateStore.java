package dev.hearth.models.state;

import dev.hearth.config.Settings;
import dev.hearth.error.ConnectionException;
import dev.hearth.error.Failure;
import dev.hearth.error.InputException;
import dev.hearth.models.time.Range;
import dev.hearth.models.time.Ranges;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The state of every model, by the same SQL in SQLite and PostgreSQL. Times are seconds since 1970.
 * Not thread-safe; any number of stores may share one database.
 */
public final class StateStore implements AutoCloseable {
  private static final int VERSION = 1;
  private static final int RUNS_KEPT = 100;
  private static final List<String> SCHEMA =
      List.of(
          "hearth_schema (id INTEGER PRIMARY KEY, version INTEGER NOT NULL)",
          """
          hearth_models (model TEXT PRIMARY KEY, table_id TEXT, shape TEXT, seal TEXT,
            query_hash TEXT, built_until BIGINT, revision BIGINT NOT NULL,
            stage TEXT, publishing BOOLEAN NOT NULL)""",
          """
          hearth_intervals (model TEXT NOT NULL, done_from BIGINT NOT NULL,
            done_until BIGINT NOT NULL, PRIMARY KEY (model, done_from))""",
          """
          hearth_runs (model TEXT NOT NULL, number BIGINT NOT NULL, started BIGINT NOT NULL,
            intervals TEXT NOT NULL, outcome TEXT NOT NULL, PRIMARY KEY (model, number))""");

  private final Address address;
  private final Database database;
  private boolean exists;

  private StateStore(Address address) {
    this.address = address;
    this.database = new Database(address);
  }

  /** Connects. The tables are made at the first change, so that reading changes nothing. */
  public static StateStore open(Settings settings) {
    StateStore store = new StateStore(Address.of(settings));
    try {
      store.look();
      return store;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  /** Whether the tables are there. Another process may make them at any time. */
  private boolean look() {
    if (!exists && database.hasTable("hearth_schema")) {
      for (int version : database.query("SELECT version FROM hearth_schema", it -> it.getInt(1))) {
        if (version > VERSION) {
          throw new InputException(
              Failure.of(
                      "STATE_TOO_NEW",
                      "The models' state in %s has version %d, and this Hearth reads version %d."
                          .formatted(address, version, VERSION))
                  .withAdvice("Upgrade Hearth."));
        }
      }
      exists = true;
    }
    return exists;
  }

  private void create() {
    try {
      database.transaction(
          () -> {
            SCHEMA.forEach(table -> database.update("CREATE TABLE " + table));
            database.update("INSERT INTO hearth_schema VALUES (1, ?)", VERSION);
          });
      exists = true;
    } catch (ConnectionException e) {
      if (!look()) {
        throw e;
      }
    }
  }

  /** The right to run a model, or empty while another run has it. */
  public Optional<RunLock> lock(String model) {
    return address instanceof Address.Sqlite sqlite
        ? RunLock.beside(sqlite.file(), model)
        : RunLock.in(database, model);
  }

  public ModelState read(String model) {
    if (!look()) {
      return ModelState.NEW;
    }
    // One statement, so that both tables are seen at one moment.
    List<ModelState> rows =
        database.query(
            "SELECT * FROM hearth_models LEFT JOIN hearth_intervals USING (model) WHERE model = ?",
            StateStore::state,
            model);
    if (rows.isEmpty()) {
      return ModelState.NEW;
    }
    ModelState any = rows.get(0);
    Ranges done = new Ranges(rows.stream().flatMap(row -> row.done().list().stream()).toList());
    return new ModelState(
        any.table(), any.queryHash(), done, any.builtUntil(), any.revision(), any.stage());
  }

  private static ModelState state(ResultSet row) throws SQLException {
    String id = row.getString("table_id");
    String stage = row.getString("stage");
    LocalDateTime from = time(row, "done_from");
    LocalDateTime until = time(row, "done_until");
    return new ModelState(
        id == null ? null : new ModelState.Table(id, row.getString("shape"), row.getString("seal")),
        row.getString("query_hash"),
        from == null || until == null ? Ranges.NONE : Ranges.of(new Range(from, until)),
        time(row, "built_until"),
        row.getLong("revision"),
        stage == null ? null : new ModelState.Stage(stage, row.getBoolean("publishing")));
  }

  public void change(String model, UnaryOperator<ModelState> change) {
    change(Map.of(model, change));
  }

  /** Changes all these models' states, or none. */
  public void change(Map<String, UnaryOperator<ModelState>> changes) {
    alone(() -> changes.forEach((model, change) -> write(model, change.apply(read(model)))));
  }

  private void write(String model, ModelState state) {
    ModelState.Table table = state.table();
    ModelState.Stage stage = state.stage();
    database.update("DELETE FROM hearth_models WHERE model = ?", model);
    database.update("DELETE FROM hearth_intervals WHERE model = ?", model);
    database.update(
        "INSERT INTO hearth_models VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        model,
        table == null ? null : table.id(),
        table == null ? null : table.shape(),
        table == null ? null : table.seal(),
        state.queryHash(),
        seconds(state.builtUntil()),
        state.revision(),
        stage == null ? null : stage.name(),
        stage != null && stage.publishing());
    for (Range done : state.done().list()) {
      database.update(
          "INSERT INTO hearth_intervals VALUES (?, ?, ?)",
          model,
          seconds(done.from()),
          seconds(done.until()));
    }
  }

  /** Records that a run begins, and forgets the oldest. The caller holds the model's lock. */
  public void runStarted(String model, Instant now, String intervals) {
    alone(
        () -> {
          long number = lastNumber(model) + 1;
          database.update(
              "INSERT INTO hearth_runs VALUES (?, ?, ?, ?, ?)",
              model,
              number,
              now.getEpochSecond(),
              intervals,
              RunRecord.UNFINISHED);
          database.update(
              "DELETE FROM hearth_runs WHERE model = ? AND number <= ?", model, number - RUNS_KEPT);
        });
  }

  public void runEnded(String model, String outcome) {
    database.update(
        "UPDATE hearth_runs SET outcome = ? WHERE model = ? AND number = ?",
        outcome,
        model,
        lastNumber(model));
  }

  public Optional<RunRecord> lastRun(String model) {
    if (!look()) {
      return Optional.empty();
    }
    return database
        .query(
            "SELECT * FROM hearth_runs WHERE model = ? ORDER BY number DESC LIMIT 1",
            row ->
                new RunRecord(
                    Instant.ofEpochSecond(row.getLong("started")),
                    row.getString("intervals"),
                    row.getString("outcome")),
            model)
        .stream()
        .findFirst();
  }

  private long lastNumber(String model) {
    return database
        .query("SELECT max(number) FROM hearth_runs WHERE model = ?", row -> row.getLong(1), model)
        .get(0);
  }

  /** A transaction that starts by writing the one version row, so that writers take turns. */
  private void alone(Runnable work) {
    if (!look()) {
      create();
    }
    database.transaction(
        () -> {
          database.update("UPDATE hearth_schema SET version = version");
          work.run();
        });
  }

  private static @Nullable Long seconds(@Nullable LocalDateTime time) {
    return time == null ? null : time.toEpochSecond(ZoneOffset.UTC);
  }

  private static @Nullable LocalDateTime time(ResultSet row, String column) throws SQLException {
    long seconds = row.getLong(column);
    return row.wasNull() ? null : LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
  }

  @Override
  public void close() {
    database.close();
  }
}
