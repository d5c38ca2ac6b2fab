package dev.hearth.catalog;

import dev.hearth.format.Identifier;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file that SQL can query, or a folder that is one data set.
 *
 * @param path from the caller's folder, or absolute if it lies outside
 * @param bytes null for a folder
 */
public record DataFile(String path, String format, @Nullable Long bytes) {
  private static final Pattern EXTENSION =
      Pattern.compile(
          "(?i)\\.(?:(parquet|orc|avro)|(csv|tsv|psv|json|jsonl|ndjson)(?:\\.(?:gz|bz2|zst))?)$");

  /** The format that a file's name tells. */
  public static Optional<String> formatOf(String name) {
    Matcher match = EXTENSION.matcher(name);
    if (!match.find()) {
      return Optional.empty();
    }
    String extension = match.group(match.start(1) < 0 ? 2 : 1).toLowerCase(Locale.ROOT);
    return Optional.of(
        extension.endsWith("sv") ? "csv" : extension.contains("json") ? "json" : extension);
  }

  /** What follows {@code FROM} to query it. */
  public String sqlName() {
    String literal = format.equals("delta") ? path : path.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
    return format + "." + new Identifier(literal).text();
  }
}
