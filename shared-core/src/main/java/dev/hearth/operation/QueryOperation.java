package dev.hearth.operation;

import dev.hearth.Hearth;
import dev.hearth.access.AccessLevel;
import dev.hearth.query.Query;
import dev.hearth.session.Parameters;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code query}: one statement that changes nothing, at any level of access. */
final class QueryOperation {
  record Arguments(
      @Argument(value = "", positional = true, body = true) String sql,
      @Argument("Values for :name markers") @Nullable Map<String, @Nullable Object> params,
      @Argument("Values for ? markers") @Nullable List<@Nullable Object> args,
      @Argument("Most rows (default 100, up to 100000)") @Nullable Integer limit) {}

  static final Operation<Arguments> OPERATION =
      new Operation<>(
          "query",
          "Run one read-only Spark SQL statement. Files are tables: parquet.`dir`, csv.`a.csv`."
              + " Decimals and huge integers come as exact strings.",
          Arguments.class,
          AccessLevel.READ,
          Operation.Impact.READS,
          QueryOperation::run);

  private QueryOperation() {}

  private static Reply run(Hearth hearth, Arguments arguments) {
    Query query =
        hearth
            .query(arguments.sql())
            .bindAll(Parameters.of(arguments.params(), arguments.args()))
            .limit(Limits.rows(arguments.limit()));
    return Reply.of(query.readOnly().rows());
  }
}
