package dev.hearth.models.table;

import static java.util.stream.Collectors.joining;

import dev.hearth.error.Failure;
import dev.hearth.error.InputException;
import dev.hearth.models.definition.Audit;
import dev.hearth.result.Row;
import java.util.ArrayList;
import java.util.List;

/** Runs all of a model's audits in one query. */
final class Auditor {
  private Auditor() {}

  /** Fails unless the relation's rows pass. */
  static void check(RunSession spark, List<Audit> audits, String relation) {
    if (audits.isEmpty()) {
      return;
    }
    String counts = audits.stream().map(Audit::faults).collect(joining(", "));
    Row faults = spark.query("SELECT " + counts + " FROM " + relation).one(Row.class);
    List<String> failed = new ArrayList<>();
    for (int i = 0; i < audits.size(); i++) {
      if (faults.get(i) instanceof Long rows && rows > 0) {
        failed.add(audits.get(i).label() + " fails for " + rows + (rows == 1 ? " row" : " rows"));
      }
    }
    if (!failed.isEmpty()) {
      throw new InputException(
          Failure.of("AUDIT_FAILED", String.join("; ", failed) + ". These rows were not published.")
              .withAdvice("Correct the source or the query, then run again."));
    }
  }
}
