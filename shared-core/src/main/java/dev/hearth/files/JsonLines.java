package dev.hearth.files;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.hearth.result.Column;
import dev.hearth.result.ColumnType;
import dev.hearth.result.Json;
import dev.hearth.result.Row;
import dev.hearth.result.ValueJson;
import dev.hearth.result.ValueText;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows as JSON objects for a file, where every number is a JSON number with all its digits. */
final class JsonLines {
  private final List<String> keys;

  JsonLines(List<Column> columns) {
    this.keys = ValueJson.keys(columns);
  }

  String line(Row row) {
    return Json.text(json -> writeObject(json, keys, row));
  }

  private static void writeObject(JsonGenerator json, List<String> names, Row row)
      throws IOException {
    json.writeStartObject();
    for (int i = 0; i < names.size(); i++) {
      json.writeFieldName(names.get(i));
      write(json, row.columns().get(i).type(), row.get(i));
    }
    json.writeEndObject();
  }

  private static void write(JsonGenerator json, ColumnType type, @Nullable Object value)
      throws IOException {
    if (value instanceof BigDecimal || value instanceof Long) {
      json.writeNumber(ValueText.of(type, value));
    } else if (value instanceof Row struct) {
      writeObject(json, ValueJson.keys(type.children()), struct);
    } else if (value instanceof List<?> elements) {
      json.writeStartArray();
      for (Object element : elements) {
        write(json, type.child(0), element);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> map && !type.child(0).isNested()) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(ValueText.of(type.child(0), entry.getKey()));
        write(json, type.child(1), entry.getValue());
      }
      json.writeEndObject();
    } else {
      ValueJson.write(json, type, value);
    }
  }
}
