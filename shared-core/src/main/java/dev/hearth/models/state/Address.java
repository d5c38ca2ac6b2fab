package dev.hearth.models.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hearth.config.Settings;
import dev.hearth.error.InputException;
import dev.hearth.error.Secrets;
import dev.hearth.format.JdbcUrl;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.postgresql.Driver;
import org.sqlite.SQLiteConfig;

/** Where the state is. Its {@code toString} holds no secret. */
sealed interface Address {
  Connection connect() throws SQLException;

  default String withoutPassword(String message) {
    return message;
  }

  static Address of(Settings settings) {
    String text = settings.connection().stateConnection();
    if (text == null) {
      return new Sqlite(settings.stateFolder().resolve("models.db"));
    } else if (text.matches("jdbc:sqlite:[^:?]+")) {
      return new Sqlite(settings.workspace().root().resolve(text.substring(12)));
    } else if (text.matches("(?s)(jdbc:)?postgres(ql)?://.*")) {
      return Postgres.parse(text);
    }
    throw new InputException(
        (text.matches("(?is)(spark|sc:|delta|jdbc:(hive|spark|sc|databricks)).*")
                ? "Spark cannot keep the models' state: it has no locks, and no transactions across tables. "
                : "")
            + "state_connection must be postgresql://user:password@host/database, a jdbc:postgresql:// URL, or jdbc:sqlite:FILE.");
  }

  record Sqlite(Path file) implements Address {
    @Override
    public Connection connect() throws SQLException {
      SQLiteConfig config = new SQLiteConfig();
      config.setBusyTimeout(60_000);
      return config.createConnection("jdbc:sqlite:" + file.toUri());
    }

    @Override
    public String toString() {
      return file.toString();
    }
  }

  /**
   * The driver logs a URL that it cannot read, so it is given the parameters apart.
   *
   * @param server {@code //host:port/database}
   */
  record Postgres(String server, Properties parameters) implements Address {
    static Postgres parse(String text) {
      Properties parameters = new Properties();
      parameters.setProperty("ApplicationName", "Hearth models");
      parameters.setProperty("loginTimeout", "20");
      parameters.setProperty("tcpKeepAlive", "true");
      try {
        URI uri = new URI(text.replaceFirst("^jdbc:", ""));
        String authority = String.valueOf(uri.getRawAuthority());
        int at = authority.lastIndexOf('@');
        if (at >= 0) {
          String[] login = authority.substring(0, at).split(":", 2);
          parameters.setProperty("user", decode(login[0]));
          if (login.length == 2) {
            parameters.setProperty("password", decode(login[1]));
          }
        }
        String hosts = authority.substring(at + 1);
        String query = uri.getRawQuery() == null ? "" : uri.getRawQuery();
        if (uri.getRawAuthority() != null
            && uri.getRawFragment() == null
            && uri.getRawPath().matches("(/[^/@]*)?")
            && hosts.matches("([\\w.-]++|\\[[\\w:]++])(:\\d{1,5})?(,[\\w.:,-]++)?")) {
          parameters.putAll(JdbcUrl.parse("jdbc:postgresql://host/db?" + query).params());
          return new Postgres(
              "//" + hosts + (uri.getRawPath().isEmpty() ? "/" : uri.getRawPath()), parameters);
        }
      } catch (URISyntaxException | InputException ignored) {
        // Their messages quote the text.
      }
      throw new InputException(
          "state_connection is not a valid URL. In a password, write signs such as @, / and # as %40, %2F and %23.");
    }

    private static String decode(String text) {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    @Override
    public Connection connect() throws SQLException {
      Connection connection = new Driver().connect("jdbc:postgresql:" + server, parameters);
      if (connection == null) {
        throw new SQLException("the URL is not PostgreSQL's");
      }
      return connection;
    }

    @Override
    public String withoutPassword(String message) {
      String password = parameters.getProperty("password", "");
      return password.isEmpty() ? message : message.replace(password, Secrets.MASK);
    }

    @Override
    public String toString() {
      return "postgresql:" + server;
    }
  }
}
