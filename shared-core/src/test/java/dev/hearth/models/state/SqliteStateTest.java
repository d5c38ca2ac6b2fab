package dev.hearth.models.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hearth.error.InputException;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteStateTest extends StateContract {
  @Test
  void aNamedFileIsTakenFromTheWorkspace() throws IOException {
    use("jdbc:sqlite:my state.db");

    try (StateStore store = open()) {
      store.change("m", same -> same);
    }

    assertThat(folder.resolve("my state.db")).isNotEmptyFile();
  }

  @Test
  void sparkIsRefusedAsTheStore() throws IOException {
    use("spark");

    assertThatThrownBy(this::open).hasMessageContaining("Spark cannot keep");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgresql://me:hunter2/x@db/state",
        "postgresql://me:hunter2#x@db/state",
        "jdbc:postgresql://db/state?password=hunter2 x",
        "mysql://me:hunter2@db/state"
      })
  void aWrongUrlIsNotQuoted(String url) throws IOException {
    use(url);

    assertThatThrownBy(() -> Address.of(settings(folder)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("state_connection")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}
