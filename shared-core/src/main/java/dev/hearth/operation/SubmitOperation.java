package dev.hearth.operation;

import static java.util.Objects.requireNonNullElse;

import dev.hearth.Hearth;
import dev.hearth.access.AccessLevel;
import dev.hearth.error.Failure;
import dev.hearth.jobs.Job;
import dev.hearth.jobs.JobResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code submit}: runs a jar or a Python file through spark-submit. */
final class SubmitOperation {
  record Arguments(
      @Argument(value = "", positional = true) String path,
      @Argument(value = "", positional = true) @Nullable List<String> args,
      @Argument("") @Nullable String className,
      @Argument("connect (default) sees our tables") Job.@Nullable DeployMode deployMode) {}

  static final Operation<Arguments> OPERATION =
      new Operation<>(
          "submit",
          "Run a .jar or .py job with spark-submit.",
          Arguments.class,
          AccessLevel.ADMIN,
          Operation.Impact.CHANGES_DATA,
          SubmitOperation::run);

  private SubmitOperation() {}

  private static Reply run(Hearth hearth, Arguments given) {
    JobResult result =
        hearth
            .jobs()
            .submit(
                new Job(
                    given.path(),
                    requireNonNullElse(given.args(), List.of()),
                    given.className(),
                    requireNonNullElse(given.deployMode(), Job.DeployMode.CONNECT)));
    return new Reply.Fields(
        result,
        result.exitCode() == 0
            ? null
            : Failure.of("JOB_FAILED", "The job ended with exit code " + result.exitCode() + "."));
  }
}
