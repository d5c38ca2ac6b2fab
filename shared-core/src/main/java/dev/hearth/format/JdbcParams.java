package dev.hearth.format;

import dev.hearth.error.Secrets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The two ways in which JDBC drivers take parameters at the end of a URL. */
enum JdbcParams {
  /** {@code ?a=b&c=d}, percent-encoded. */
  QUERY("(?<key>[^&=]++)(?:=(?<value>[^&]*+))?") {
    @Override
    String decode(String written) {
      return Percent.decodeQuery(JdbcUrl.SYNTAX, written);
    }

    @Override
    String write(Map<String, String> params) {
      StringJoiner text = new StringJoiner("&", "?", "").setEmptyValue("");
      params.forEach((key, value) -> text.add(Percent.encode(key) + "=" + Percent.encode(value)));
      return text.toString();
    }
  },

  /** {@code ;a=b;c={d;e}}, where braces protect a value and a closing brace in it is doubled. */
  SEMICOLONS("(?<key>[^;=]++)(?:=(?<value>\\s*+\\{(?:[^}]++|}})*+}?[^;]*+|[^;]*+))?") {
    @Override
    String decode(String written) {
      String text = written.strip();
      return text.startsWith("{") && text.endsWith("}")
          ? text.substring(1, text.length() - 1).replace("}}", "}")
          : text;
    }

    @Override
    String write(Map<String, String> params) {
      StringBuilder text = new StringBuilder();
      params.forEach(
          (key, value) -> {
            if (NEEDS_BRACES.matcher(key).find()) {
              throw JdbcUrl.SYNTAX.refuse("a parameter's name holds ; = { } or outer space");
            }
            boolean plain = !NEEDS_BRACES.matcher(value).find();
            text.append(';').append(key).append('=');
            text.append(plain ? value : "{" + value.replace("}", "}}") + "}");
          });
      return text.toString();
    }
  };

  private static final Pattern NEEDS_BRACES =
      Pattern.compile("[;={}]|^\\p{javaWhitespace}|\\p{javaWhitespace}\\z");

  private final Pattern parameter;

  JdbcParams(String parameter) {
    this.parameter = Pattern.compile(parameter);
  }

  abstract String decode(String written);

  /** The parameters with the character that introduces them; empty if there are none. */
  abstract String write(Map<String, String> params);

  /** Reads what follows the introducing character. A name alone has the empty value. */
  Map<String, String> read(String text) {
    Map<String, String> params = new LinkedHashMap<>();
    for (Matcher match = parameter.matcher(text); match.find(); ) {
      String key = decode(match.group("key"));
      String value = match.group("value");
      if (!key.isEmpty()) {
        params.put(key, value == null ? "" : decode(value));
      }
    }
    return Collections.unmodifiableMap(params);
  }

  /** The text with each secret value replaced, and all else as it was written. */
  String mask(String text) {
    StringBuilder masked = new StringBuilder();
    int copied = 0;
    for (Matcher match = parameter.matcher(text); match.find(); ) {
      if (match.group("value") != null && holdsSecret(match)) {
        masked.append(text, copied, match.start("value")).append(Secrets.MASK);
        copied = match.end();
      }
    }
    return masked.append(text, copied, text.length()).toString();
  }

  private boolean holdsSecret(Matcher match) {
    String value = decode(match.group("value"));
    return !value.isEmpty() && !Secrets.maskValue(decode(match.group("key")), value).equals(value);
  }
}
