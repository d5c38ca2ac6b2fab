package dev.hearth.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The ways to print rows. Each streams, so memory does not grow with the result. */
public enum OutputFormat {
  /** Aligned text, for people. */
  TABLE,
  /** One object with {@code columns}, {@code rows} and {@code truncated}. */
  JSON,
  /** One object a row. */
  JSONL,
  /** RFC 4180 quoting under a header. NULL is an empty field; the empty string is {@code ""}. */
  CSV;

  private static final int BUFFER = 1 << 16;

  /** Writes the remaining rows as UTF-8 and flushes; closes neither the rows nor the stream. */
  public void write(Rows rows, OutputStream out) throws IOException {
    switch (this) {
      case TABLE -> TextTable.write(rows, writer(out));
      case CSV -> writeCsv(rows, writer(out));
      case JSONL -> writeLines(rows, out);
      case JSON -> {
        try (JsonGenerator json = Json.generator(out)) {
          json.writeStartObject();
          writeFields(rows, json);
          json.writeEndObject();
          json.writeRaw('\n');
        }
      }
    }
  }

  /** The fields of the {@link #JSON} object, for a caller that adds more. */
  public static void writeFields(Rows rows, JsonGenerator json) throws IOException {
    json.writeFieldName("columns");
    ValueJson.writeColumns(json, rows.columns());
    json.writeArrayFieldStart("rows");
    while (rows.hasNext()) {
      ValueJson.writeArray(json, rows.next());
    }
    json.writeEndArray();
    json.writeBooleanField("truncated", rows.truncated());
  }

  private static Writer writer(OutputStream out) {
    return new BufferedWriter(new OutputStreamWriter(out, UTF_8), BUFFER);
  }

  private static void writeLines(Rows rows, OutputStream out) throws IOException {
    List<String> keys = ValueJson.keys(rows.columns());
    try (JsonGenerator json = Json.generator(out)) {
      while (rows.hasNext()) {
        ValueJson.writeObject(json, keys, rows.next());
        json.writeRaw('\n');
      }
    }
  }

  private static void writeCsv(Rows rows, Writer out) throws IOException {
    int width = rows.columns().size();
    writeRecord(out, width, i -> rows.columns().get(i).name());
    while (rows.hasNext()) {
      writeRecord(out, width, rows.next()::text);
    }
    out.flush();
  }

  private static void writeRecord(Writer out, int width, IntFunction<@Nullable String> fields)
      throws IOException {
    for (int i = 0; i < width; i++) {
      if (i > 0) {
        out.write(',');
      }
      String field = fields.apply(i);
      if (field != null) {
        out.write(needsQuotes(field) ? '"' + field.replace("\"", "\"\"") + '"' : field);
      }
    }
    out.write('\n');
  }

  private static boolean needsQuotes(String field) {
    for (int i = 0; i < field.length(); i++) {
      char c = field.charAt(i);
      if (c == ',' || c == '"' || c == '\n' || c == '\r') {
        return true;
      }
    }
    // Readers drop the spaces around a bare field.
    return field.isEmpty() || field.charAt(0) <= ' ' || field.charAt(field.length() - 1) <= ' ';
  }
}
