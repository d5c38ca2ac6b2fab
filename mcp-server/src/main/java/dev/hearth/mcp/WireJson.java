package dev.hearth.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.hearth.result.Json;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema.ClientCapabilities;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JSON for the SDK, with exact decimals. Handshakes and tool calls are read and written with
 * Jackson's streaming API alone: its data binding, which serves the rest, takes longer to load than
 * everything else before the tool list.
 */
public final class WireJson implements McpJsonMapper {
  public static final WireJson MAPPER = new WireJson();

  static final JsonFactory FACTORY = new JsonFactory();

  private static final int DECIMAL_DIGITS = 38;

  private WireJson() {}

  @Override
  public <T> @Nullable T readValue(String text, Class<T> type) throws IOException {
    try (JsonParser json = FACTORY.createParser(text)) {
      json.nextToken();
      Object value = read(json);
      if (json.nextToken() != null) {
        throw new JsonParseException(json, "More than one value");
      }
      return convertValue(value, type);
    } catch (NumberFormatException e) {
      throw new IOException(e);
    }
  }

  @Override
  public <T> @Nullable T readValue(byte[] bytes, Class<T> type) throws IOException {
    return readValue(new String(bytes, UTF_8), type);
  }

  @Override
  public <T> T readValue(String text, TypeRef<T> type) throws IOException {
    return convertValue(readValue(text, Object.class), type);
  }

  @Override
  public <T> T readValue(byte[] bytes, TypeRef<T> type) throws IOException {
    return readValue(new String(bytes, UTF_8), type);
  }

  private static @Nullable Object read(JsonParser json) throws IOException {
    if (json.isExpectedStartObjectToken()) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        json.nextToken();
        object.put(key, read(json));
      }
      return object;
    }
    if (json.isExpectedStartArrayToken()) {
      List<@Nullable Object> array = new ArrayList<>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        array.add(read(json));
      }
      return array;
    }
    if (!json.hasCurrentToken()) {
      throw new JsonParseException(json, "No value");
    }
    return switch (json.currentToken()) {
      case VALUE_NUMBER_INT -> json.getNumberValue();
      case VALUE_NUMBER_FLOAT -> exact(json.getDecimalValue());
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      case VALUE_NULL -> null;
      default -> json.getText();
    };
  }

  /**
   * JSON has no way to ask for a double, so a number such as 1e-40, which only fits one, is one.
   */
  private static Number exact(BigDecimal number) {
    long digits =
        Math.max(0, (long) number.precision() - number.scale()) + Math.max(0, number.scale());
    if (digits <= DECIMAL_DIGITS) {
      return number;
    }
    double near = number.doubleValue();
    return Double.isFinite(near) && near != 0 && number.precision() <= 17 ? (Number) near : number;
  }

  @Override
  public <T> @Nullable T convertValue(@Nullable Object value, Class<T> type) {
    if (value == null || type.isInstance(value)) {
      return type.cast(value);
    }
    if (value instanceof Map<?, ?> map) {
      if (type == ClientCapabilities.class && map.isEmpty()) {
        return type.cast(ClientCapabilities.NONE);
      }
      if (map.get("jsonrpc") instanceof String version
          && map.get("method") instanceof String name) {
        if (type == JSONRPCRequest.class) {
          return type.cast(new JSONRPCRequest(version, name, map.get("id"), map.get("params")));
        }
        if (type == JSONRPCNotification.class) {
          return type.cast(new JSONRPCNotification(version, name, map.get("params")));
        }
      }
    }
    return Json.mapper().convertValue(value, type);
  }

  @Override
  @SuppressWarnings("unchecked") // The SDK converts a result only to a map.
  public <T> T convertValue(@Nullable Object value, TypeRef<T> type) {
    return value instanceof PlainResult plain
        ? (T) plain.toMap()
        : Json.mapper().convertValue(value, Json.mapper().constructType(type.getType()));
  }

  @Override
  public String writeValueAsString(Object value) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(value, json);
    }
    return text.toString();
  }

  @Override
  public byte[] writeValueAsBytes(Object value) throws IOException {
    return writeValueAsString(value).getBytes(UTF_8);
  }

  private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
    if (value instanceof JSONRPCResponse response) {
      json.writeStartObject();
      json.writeStringField("jsonrpc", response.jsonrpc());
      if (response.id() != null) {
        json.writeObjectField("id", response.id());
      }
      json.writeFieldName(response.error() == null ? "result" : "error");
      write(response.error() == null ? response.result() : response.error(), json);
      json.writeEndObject();
    } else if (value instanceof Map<?, ?> object) {
      json.writeStartObject();
      for (Map.Entry<?, ?> field : object.entrySet()) {
        json.writeFieldName(String.valueOf(field.getKey()));
        write(field.getValue(), json);
      }
      json.writeEndObject();
    } else if (value instanceof List<?> array) {
      json.writeStartArray();
      for (Object element : array) {
        write(element, json);
      }
      json.writeEndArray();
    } else if (value instanceof Record) {
      Json.mapper().writeValue(json, value);
    } else {
      json.writeObject(value);
    }
  }
}
