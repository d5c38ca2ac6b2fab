package dev.hearth.advice;

import dev.hearth.error.StatementException;
import dev.hearth.format.TableName;
import dev.hearth.query.Runner;
import dev.hearth.sql.PathReference;
import dev.hearth.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The names of the columns of the first few tables and files that a statement uses. */
final class SourceColumns {
  private static final int MAX_SOURCES = 6;

  private SourceColumns() {}

  static List<String> of(Statement statement, Runner runner) {
    boolean readsTarget = statement.keyword().matches("(UPDATE|DELETE|MERGE).*");
    Stream<String> tables =
        Stream.concat(
                statement.tablesRead().stream(),
                statement.tablesWritten().stream().filter(each -> readsTarget))
            .map(TableName::text);
    Stream<String> files =
        statement.paths().stream()
            .filter(path -> path.form() == PathReference.Form.RELATION)
            .map(
                path -> statement.text().substring(path.relation().start(), path.relation().end()));
    List<String> names = new ArrayList<>();
    for (String source : Stream.concat(tables, files).distinct().limit(MAX_SOURCES).toList()) {
      try {
        runner.query("SELECT * FROM " + source).columns().forEach(each -> names.add(each.name()));
      } catch (StatementException e) {
        // The others still count.
      }
    }
    return names;
  }
}
