package dev.hearth.kernel.display;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;

/** Lays out a nested value's compact JSON. It works on the text, which may have been cut. */
final class NestedText {
  private static final int MAX_INDENT = 8;

  private NestedText() {}

  /** On one line, with a space after each comma and colon. */
  static String spaced(String json) {
    return layOut(json, false);
  }

  /** With a line for each field of an object. */
  static String indented(String json) {
    return layOut(json, true);
  }

  private static String layOut(String json, boolean breaks) {
    StringBuilder text = new StringBuilder();
    Deque<Character> open = new ArrayDeque<>();
    int depth = 0;
    boolean quoted = false;
    boolean escaped = false;
    for (int i = 0; i < json.length(); i++) {
      char c = json.charAt(i);
      if (quoted || c == '"') {
        quoted = !quoted || escaped || c != '"';
        escaped = !escaped && c == '\\';
        text.append(c);
        continue;
      }
      if (c == '}' || c == ']') {
        open.poll();
        text.append(c == '}' && breaks ? line(--depth) : "");
      }
      text.append(c);
      if (c == '{' || c == '[') {
        open.push(c);
        text.append(c == '{' && breaks ? line(++depth) : "");
      } else if (c == ',' || c == ':') {
        text.append(c == ',' && breaks && Objects.equals(open.peek(), '{') ? line(depth) : " ");
      }
    }
    return text.toString();
  }

  private static String line(int depth) {
    return "\n" + "  ".repeat(Math.max(0, Math.min(depth, MAX_INDENT)));
  }
}
