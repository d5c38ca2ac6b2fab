package dev.hearth.models.state;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.format.JdbcUrl;
import dev.hearth.testing.TestSpark;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Run by .ci/checks/models_postgres.sh, which starts a server that is thrown away afterwards. */
@Tag("postgres")
class PostgresStateTest extends StateContract {
  private final String url =
      requireNonNull(System.getenv("HEARTH_TEST_POSTGRES"), "HEARTH_TEST_POSTGRES is not set");
  private final String schema = TestSpark.uniqueName("state");

  @BeforeEach
  void useANewSchema() throws IOException {
    use(url + "&currentSchema=" + schema);
    try (Database database = new Database(Address.of(settings(folder)))) {
      database.update("CREATE SCHEMA " + schema);
    }
  }

  private String libpqUrl(String password) {
    JdbcUrl jdbc = JdbcUrl.parse(url);
    return "postgresql://%s:%s@%s:%d/%s"
        .formatted(jdbc.params().get("user"), password, jdbc.host(), jdbc.port(), jdbc.database());
  }

  @Test
  void theUrlMayBeInPostgresOwnForm() throws IOException {
    use(libpqUrl(JdbcUrl.parse(url).params().get("password")));

    try (StateStore store = open()) {
      assertThat(store.read(schema)).isEqualTo(ModelState.NEW);
    }
  }

  @Test
  void aWrongPasswordIsNotShown() throws IOException {
    use(libpqUrl("hunter2"));

    assertThatThrownBy(this::open)
        .hasMessageContaining("authentication failed")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}
