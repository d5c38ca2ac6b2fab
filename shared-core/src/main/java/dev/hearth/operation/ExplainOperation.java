package dev.hearth.operation;

import dev.hearth.Hearth;
import dev.hearth.access.AccessLevel;
import dev.hearth.plan.ExplainMode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code explain}: a statement's plan, with findings ahead of it. */
final class ExplainOperation {
  private static final int MOST_CHARACTERS = 24_000;

  record Arguments(
      @Argument(value = "", positional = true, body = true) String sql,
      @Argument("Default formatted") @Nullable ExplainMode mode) {}

  static final Operation<Arguments> OPERATION =
      new Operation<>(
          "explain",
          "Show a statement's plan, with advice on slow or wrong scans, joins and windows. Never"
              + " runs a write. Mode analyze runs a query for rows and time per operator.",
          Arguments.class,
          AccessLevel.READ,
          Operation.Impact.READS,
          ExplainOperation::run);

  private ExplainOperation() {}

  private static Reply run(Hearth hearth, Arguments arguments) {
    ExplainMode mode = Objects.requireNonNullElse(arguments.mode(), ExplainMode.FORMATTED);
    return new Reply.Text(hearth.explain(arguments.sql(), mode).text(MOST_CHARACTERS));
  }
}
