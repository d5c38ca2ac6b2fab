package dev.hearth.query;

import dev.hearth.error.Secrets;
import dev.hearth.result.Column;
import dev.hearth.result.Row;
import dev.hearth.result.Rows;
import dev.hearth.result.Table;
import dev.hearth.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Masks secrets where a command lists settings or options: Spark echoes what SET was given. */
final class SettingRows {
  private SettingRows() {}

  static Rows masked(Statement statement, Rows rows) {
    List<Column> columns = rows.columns();
    if (statement.isQuery()
        || !statement.keyword().matches("(SET|SHOW).*")
        || columns.size() < 2
        || !columns.get(0).name().equals("key")
        || !columns.get(1).name().equals("value")) {
      return rows;
    }
    Table table = rows.toTable();
    List<Row> masked = table.rows().stream().map(SettingRows::masked).toList();
    return new Table(columns, masked, table.truncated()).open();
  }

  private static Row masked(Row row) {
    List<@Nullable Object> values = new ArrayList<>(row.values());
    if (row.get(0) instanceof String key && row.get(1) instanceof String value) {
      values.set(1, Secrets.maskValue(key, value));
    }
    return Row.of(row.columns(), values);
  }
}
