package dev.hearth.cli.install;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.hearth.error.InputException;
import dev.hearth.result.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JSON object that is edited as text, so that its comments, layout and numbers stay as they are.
 *
 * @param lenient whether comments and trailing commas are allowed
 */
record JsonText(String text, boolean lenient) {
  private static final Pattern INDENT = Pattern.compile("\n([ \t]++)\"");

  /** Where a value is in the text. An object has its members, down to the depth that was asked. */
  private record Span(int start, int end, boolean isObject, Map<String, Span> members) {}

  boolean has(List<String> path) {
    Span span = parse(path.size());
    for (String key : path) {
      span = span.members().get(key);
      if (span == null) {
        return false;
      }
    }
    return true;
  }

  /** With this value at these keys. Objects that are missing on the way are added. */
  JsonText with(List<String> path, Object value) {
    Span span = parse(path.size());
    for (int depth = 0; depth < path.size(); depth++) {
      if (!span.isObject()) {
        throw new InputException(
            (depth == 0 ? "it" : "its " + String.join(".", path.subList(0, depth)))
                + " is not a JSON object");
      }
      Span member = span.members().get(path.get(depth));
      if (member == null) {
        return addFirst(span, depth, path.get(depth)).with(path, value);
      }
      span = member;
    }
    return splice(span.start(), span.end(), Json.mapper().valueToTree(value).toString());
  }

  /** Adds an empty object. As the first member, it needs no comma among the user's comments. */
  private JsonText addFirst(Span object, int depth, String key) {
    int inside = object.start() + 1;
    String member = line(depth + 1) + Json.text(json -> json.writeString(key)) + ": {}";
    if (text.substring(inside, object.end() - 1).isBlank()) {
      return splice(inside, object.end() - 1, member + line(depth));
    }
    return splice(inside, inside, member + (object.members().isEmpty() ? "" : ","));
  }

  private String line(int depth) {
    Matcher indent = INDENT.matcher(text);
    return (text.contains("\r\n") ? "\r\n" : "\n")
        + (indent.find() ? indent.group(1) : "  ").repeat(depth);
  }

  private JsonText splice(int start, int end, String part) {
    return new JsonText(text.substring(0, start) + part + text.substring(end), lenient);
  }

  private Span parse(int depth) {
    JsonFactory factory =
        JsonFactory.builder()
            .configure(JsonReadFeature.ALLOW_JAVA_COMMENTS, lenient)
            .configure(JsonReadFeature.ALLOW_TRAILING_COMMA, lenient)
            .build();
    char[] characters = text.toCharArray();
    if (text.startsWith("\uFEFF")) {
      characters[0] = ' ';
    }
    try (JsonParser json = factory.createParser(characters)) {
      if (json.nextToken() == null) {
        throw new InputException("it holds no JSON object");
      }
      Span root = value(json, depth);
      if (json.nextToken() != null) {
        throw invalid(json.currentTokenLocation());
      }
      return root;
    } catch (JsonProcessingException e) {
      // The parser's own message quotes the text, which may be another server's secret.
      throw invalid(Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Span value(JsonParser json, int depth) throws IOException {
    int start = (int) json.currentTokenLocation().getCharOffset();
    boolean isObject = json.isExpectedStartObjectToken();
    Map<String, Span> members = new HashMap<>();
    if (isObject && depth > 0) {
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        String key = json.currentName();
        json.nextToken();
        // Of two members with one name, clients use the last.
        members.put(key, value(json, depth - 1));
      }
    } else {
      json.skipChildren().finishToken();
    }
    return new Span(start, (int) json.currentLocation().getCharOffset(), isObject, members);
  }

  private static InputException invalid(JsonLocation place) {
    return new InputException(
        place.getLineNr() < 0
            ? "it is nested too deeply, or has too long a name or number"
            : "it is not valid JSON at line %d, column %d"
                .formatted(place.getLineNr(), place.getColumnNr()));
  }
}
