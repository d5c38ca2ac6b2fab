package dev.hearth.kernel.cell;

import dev.hearth.catalog.Catalog;
import dev.hearth.kernel.display.Replies;
import dev.hearth.operation.Operation;
import dev.hearth.operation.Reply;
import dev.hearth.query.Query;
import dev.hearth.query.Runner;
import dev.hearth.session.Call;
import dev.hearth.session.Parameters;
import dev.hearth.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Any operation of the core as a magic: given the notebook's parameters, and drawn by its shape.
 */
final class OperationMagic {
  private OperationMagic() {}

  static Magic of(Operation<?> operation) {
    return new Magic(
        operation.name(),
        operation.description(),
        operation.parameters(),
        Map.of(),
        (cell, given) -> run(cell, operation, given, cell.notebook().parameters()));
  }

  static void run(Cell cell, Operation<?> operation, Map<String, Object> given, Parameters values) {
    Map<String, Object> arguments = new HashMap<>(given);
    if (values.isEmpty() || given.containsKey("args")) {
      draw(cell, operation, arguments);
    } else if (operation.parameters().stream().anyMatch(each -> each.name().equals("params"))) {
      arguments.putIfAbsent("params", values.named());
      draw(cell, operation, arguments);
    } else if (operation.impact() != Operation.Impact.CHANGES_SESSION
        && given.get("sql") instanceof String sql
        && hasMarkers(cell.hearth().query(sql).statement())) {
      drawThroughView(cell, operation, arguments, cell.hearth().query(sql).bindAll(values));
    } else {
      draw(cell, operation, arguments);
    }
  }

  private static boolean hasMarkers(Statement statement) {
    return statement.isQuery() && !statement.namedParameters().isEmpty();
  }

  /** An operation that takes no values, and keeps no view, reads a passing view that holds them. */
  private static void drawThroughView(
      Cell cell, Operation<?> operation, Map<String, Object> arguments, Query query) {
    String view = "hearth_query_" + UUID.randomUUID().toString().substring(0, 8);
    Runner quiet = cell.hearth().runner().quiet();
    new Catalog(quiet).createTempView(view, query);
    try {
      arguments.put("sql", "SELECT * FROM " + view);
      draw(cell, operation, arguments);
    } finally {
      quiet.with(Call.unwatched()).query("DROP VIEW IF EXISTS " + view).execute();
    }
  }

  private static void draw(Cell cell, Operation<?> operation, Map<String, Object> arguments) {
    try (Reply reply = operation.run(cell.hearth(), arguments)) {
      cell.show(Replies.draw(reply).display());
      reply.throwIfFailed();
    }
  }
}
