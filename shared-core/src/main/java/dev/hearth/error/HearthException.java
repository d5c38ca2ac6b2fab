package dev.hearth.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure that the caller can act on. Its message is {@link Failure#render}. */
public abstract sealed class HearthException extends RuntimeException
    permits AccessDeniedException,
        CancelledException,
        ConnectionException,
        InputException,
        OutcomeUnknownException,
        StatementException {
  private static final long serialVersionUID = 1;

  private final transient Failure failure;

  HearthException(Failure failure, @Nullable Throwable cause) {
    super(failure.render(), cause);
    this.failure = failure;
  }

  public Failure failure() {
    return failure;
  }

  public String errorClass() {
    return failure.errorClass();
  }

  public Optional<String> sqlState() {
    return Optional.ofNullable(failure.sqlState());
  }

  public Optional<Position> position() {
    return Optional.ofNullable(failure.position());
  }
}
