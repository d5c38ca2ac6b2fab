package dev.hearth.models.state;

import dev.hearth.error.ConnectionException;
import dev.hearth.error.Failure;
import dev.hearth.error.Secrets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JDBC connection, whose failures are Hearth's own. Not thread-safe. */
final class Database implements AutoCloseable {
  interface Reader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Address address;
  private final Connection connection;

  Database(Address address) {
    this.address = address;
    try {
      connection = address.connect();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  <T> List<T> query(String sql, Reader<T> reader, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      List<T> all = new ArrayList<>();
      try (ResultSet rows = bound(statement, values).executeQuery()) {
        while (rows.next()) {
          all.add(reader.read(rows));
        }
      }
      return all;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  void update(String sql, @Nullable Object... values) {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      bound(statement, values).executeUpdate();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static PreparedStatement bound(PreparedStatement statement, @Nullable Object[] values)
      throws SQLException {
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  boolean hasTable(String name) {
    try (ResultSet tables =
        connection.getMetaData().getTables(null, connection.getSchema(), name, null)) {
      return tables.next();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  void transaction(Runnable work) {
    try {
      connection.setAutoCommit(false);
      boolean committed = false;
      try {
        work.run();
        connection.commit();
        committed = true;
      } finally {
        if (!committed) {
          connection.rollback();
        }
        connection.setAutoCommit(true);
      }
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** The cause is left out, since a driver's message may quote the URL. */
  private ConnectionException failure(SQLException cause) {
    String reason = Secrets.mask(address.withoutPassword(String.valueOf(cause.getMessage())));
    return new ConnectionException(
        Failure.of("STATE_FAILED", "Cannot use the models' state in " + address + ": " + reason)
            .withAdvice("Check the database and state_connection, then run again."));
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException ignored) {
      // Everything is committed, and the server frees the locks of a connection that broke.
    }
  }
}
