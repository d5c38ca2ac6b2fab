package dev.hearth.format;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code column=value} folders of a partitioned table, named as Spark names them on Unix. */
public record PartitionPath(List<Partition> partitions) {
  private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";
  private static final Syntax SYNTAX = new Syntax("partition path", "year=2024/month=01");
  private static final Pattern SPECIAL =
      Pattern.compile("[\\x01-\\x1F\\x7F\"#%'*/:=?\\\\{\\[\\]^]");
  private static final Pattern ESCAPE = Pattern.compile("%(\\p{XDigit}{2})");

  /**
   * One folder.
   *
   * @param value null for SQL's {@code NULL}, and for the empty string, which shares its folder
   */
  public record Partition(String column, @Nullable String value) {
    public Partition {
      if (column.isEmpty()) {
        throw SYNTAX.refuse("a column has no name");
      }
      value = "".equals(value) || NULL_FOLDER.equals(value) ? null : value;
    }

    /** The folder's name. */
    public String text() {
      return escape(column) + "=" + (value == null ? NULL_FOLDER : escape(value));
    }
  }

  public PartitionPath {
    partitions = List.copyOf(partitions);
  }

  /**
   * Reads the last run of {@code column=value} segments, as Spark's partition discovery does. A
   * path without any has no partitions.
   */
  public static PartitionPath parse(String text) {
    String[] segments = text.split("/++", -1);
    Deque<Partition> found = new ArrayDeque<>();
    for (int i = segments.length - 1; i >= 0; i--) {
      String segment = segments[i];
      int equals = segment.indexOf('=');
      if (equals >= 0) {
        String column = unescape(segment.substring(0, equals));
        if (equals == segment.length() - 1) {
          throw SYNTAX.refuse(Syntax.show(column) + " has no value; null is " + NULL_FOLDER);
        }
        found.addFirst(new Partition(column, unescape(segment.substring(equals + 1))));
      } else if (!found.isEmpty()) {
        break;
      }
    }
    return new PartitionPath(List.copyOf(found));
  }

  /** The folders, relative to the table's own. */
  public String text() {
    return partitions.stream().map(Partition::text).collect(joining("/"));
  }

  private static String escape(String text) {
    HexFormat hex = HexFormat.of().withUpperCase();
    return SPECIAL.matcher(text).replaceAll(c -> "%" + hex.toHexDigits((byte) c.group().charAt(0)));
  }

  /** Each escape is one character, not a byte of UTF-8, and a stray {@code %} stays. */
  private static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(
                    Character.toString(HexFormat.fromHexDigits(code.group(1)))));
  }

  @Override
  public String toString() {
    return text();
  }
}
