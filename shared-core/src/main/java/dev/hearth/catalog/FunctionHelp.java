package dev.hearth.catalog;

import dev.hearth.error.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What Spark says of a function. A part that it lacks is empty.
 *
 * @param examples statements, each after {@code >}, with their results
 */
public record FunctionHelp(String name, String usage, String arguments, String examples) {
  private static final Pattern HEADING =
      Pattern.compile(
          "(?m)^\\s*(Function|Class|Usage|Extended Usage|Arguments|Examples|Note|Since|Deprecated):");

  /** From the rows of {@code DESCRIBE FUNCTION EXTENDED}. */
  static FunctionHelp of(String name, List<String> rows) {
    String text = String.join("\n", rows);
    Map<String, String> parts = new HashMap<>();
    Matcher heading = HEADING.matcher(text);
    for (boolean found = heading.find(); found; ) {
      String title = heading.group(1);
      int start = heading.end();
      found = heading.find();
      parts.putIfAbsent(
          title, tidy(text.substring(start, found ? heading.start() : text.length())));
    }
    // A function in SQL has no usage, but its inputs, result, comment and body.
    String own = parts.containsKey("Class") ? "" : signature(rows);
    return new FunctionHelp(
        name,
        parts.getOrDefault("Usage", own).replaceFirst("^N/A\\.$", ""),
        parts.getOrDefault("Arguments", ""),
        parts.getOrDefault("Examples", ""));
  }

  private static String signature(List<String> rows) {
    List<String> kept = new ArrayList<>();
    boolean wanted = false;
    for (String row : rows) {
      wanted = row.startsWith(" ") ? wanted : row.matches("(?s)(Input|Returns|Comment|Body):.*");
      if (wanted) {
        kept.add(row);
      }
    }
    return Secrets.mask(tidy(String.join("\n", kept)));
  }

  private static String tidy(String text) {
    return text.lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .collect(Collectors.joining("\n"));
  }
}
