package dev.hearth.result;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Values as JSON that no reader rounds: what a double cannot hold exactly is a string. */
public final class ValueJson {
  private static final long LARGEST_EXACT = 1L << 53;

  private ValueJson() {}

  public static void write(JsonGenerator json, ColumnType type, @Nullable Object value)
      throws IOException {
    if (value == null) {
      json.writeNull();
      return;
    }
    switch (type.kind()) {
      case BOOLEAN -> json.writeBoolean((boolean) value);
      case TINYINT, SMALLINT, INT, BIGINT -> {
        long number = ((Number) value).longValue();
        if (-LARGEST_EXACT <= number && number <= LARGEST_EXACT) {
          json.writeNumber(number);
        } else {
          json.writeString(Long.toString(number));
        }
      }
      case FLOAT, DOUBLE -> {
        if (Double.isFinite(((Number) value).doubleValue())) {
          json.writeNumber(ValueText.of(type, value));
        } else {
          json.writeString(value.toString());
        }
      }
      case ARRAY -> {
        json.writeStartArray();
        for (Object element : (List<?>) value) {
          write(json, type.child(0), element);
        }
        json.writeEndArray();
      }
      case MAP -> writeMap(json, type.child(0), type.child(1), (Map<?, ?>) value);
      case STRUCT, SPATIAL -> writeObject(json, keys(type.children()), (Row) value);
      case VARIANT -> json.writeRawValue(((Variant) value).json());
      default -> json.writeString(ValueText.of(type, value));
    }
  }

  /** A row as an array of its values. */
  public static void writeArray(JsonGenerator json, Row row) throws IOException {
    json.writeStartArray();
    for (int i = 0; i < row.columns().size(); i++) {
      write(json, row.columns().get(i).type(), row.get(i));
    }
    json.writeEndArray();
  }

  /** A row as an object, under the names that {@link #keys} gave. */
  public static void writeObject(JsonGenerator json, List<String> keys, Row row)
      throws IOException {
    json.writeStartObject();
    for (int i = 0; i < keys.size(); i++) {
      json.writeFieldName(keys.get(i));
      write(json, row.columns().get(i).type(), row.get(i));
    }
    json.writeEndObject();
  }

  /** The columns' names and types, as the array that replies hold under {@code columns}. */
  public static void writeColumns(JsonGenerator json, List<Column> columns) throws IOException {
    json.writeStartArray();
    for (Column column : columns) {
      json.writeStartObject();
      json.writeStringField("name", column.name());
      json.writeStringField("type", column.type().text());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  /** The columns' names, with a repeated {@code a} as {@code a_2}: readers drop repeated keys. */
  public static List<String> keys(List<Column> columns) {
    List<String> keys = new ArrayList<>(columns.size());
    columns.forEach(column -> keys.add(column.name()));
    Set<String> taken = new HashSet<>(keys);
    if (taken.size() < keys.size()) {
      Map<String, Integer> seen = new HashMap<>();
      for (int i = 0; i < keys.size(); i++) {
        String name = keys.get(i);
        int count = seen.merge(name, 1, Integer::sum);
        while (count > 1 && !taken.add(name + "_" + count)) {
          count = seen.merge(name, 1, Integer::sum);
        }
        keys.set(i, count > 1 ? name + "_" + count : name);
      }
    }
    return keys;
  }

  private static void writeMap(JsonGenerator json, ColumnType key, ColumnType value, Map<?, ?> map)
      throws IOException {
    if (key.isNested()) {
      json.writeStartArray();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeStartArray();
        write(json, key, entry.getKey());
        write(json, value, entry.getValue());
        json.writeEndArray();
      }
      json.writeEndArray();
    } else {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(ValueText.of(key, entry.getKey()));
        write(json, value, entry.getValue());
      }
      json.writeEndObject();
    }
  }
}
