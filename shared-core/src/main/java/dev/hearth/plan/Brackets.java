package dev.hearth.plan;

import java.util.ArrayList;
import java.util.List;

/** Reads the lists in a plan's text. Spark does not quote strings there, so this never fails. */
final class Brackets {
  private Brackets() {}

  /** The parts between the commas that are outside all round and square brackets. */
  static List<String> items(String list) {
    return split(list, "([", ")]");
  }

  /** The same for the fields of a struct type, where angle brackets count too. */
  static List<String> fields(String list) {
    return split(list, "(<", ")>");
  }

  /** What the bracket at this index encloses; the rest of the text if it is never closed. */
  static String inside(String text, int opening) {
    char open = text.charAt(opening);
    char close = ")]>".charAt("([<".indexOf(open));
    int depth = 0;
    for (int i = opening; i < text.length(); i++) {
      if (text.charAt(i) == open) {
        depth++;
      } else if (text.charAt(i) == close && --depth == 0) {
        return text.substring(opening + 1, i);
      }
    }
    return text.substring(opening + 1);
  }

  /** What follows a marker that ends in a bracket, up to its partner; empty without the marker. */
  static String after(String marker, String text) {
    int start = text.indexOf(marker);
    return start < 0 ? "" : inside(text, start + marker.length() - 1);
  }

  private static List<String> split(String list, String opening, String closing) {
    List<String> items = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < list.length(); i++) {
      char c = list.charAt(i);
      if (opening.indexOf(c) >= 0) {
        depth++;
      } else if (closing.indexOf(c) >= 0) {
        depth = Math.max(0, depth - 1);
      } else if (c == ',' && depth == 0) {
        items.add(list.substring(start, i).strip());
        start = i + 1;
      }
    }
    if (!list.isBlank()) {
      items.add(list.substring(start).strip());
    }
    return items;
  }
}
