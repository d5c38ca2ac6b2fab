package dev.hearth.format;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The id of a Spark application. Its shape tells which cluster manager gave it out. */
public record AppId(String id) {
  private static final Syntax SYNTAX =
      new Syntax("application id", "application_1700000000000_0042");

  /** Who gave out an id. */
  public enum Kind {
    YARN("application_(\\d++)_(\\d++)", "application", "_", "cluster_timestamp", "sequence"),
    STANDALONE("app-(\\d++)-(\\d++)", "app", "-", "timestamp", "number"),
    LOCAL("local-(\\d++)", "local", "-", "millis"),
    KUBERNETES("spark-(?:\\p{XDigit}{32}|application-\\d++)", "", ""),
    UNKNOWN("", "", "");

    private final Pattern shape;
    private final String prefix;
    private final String separator;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> numberNames;

    Kind(String shape, String prefix, String separator, String... numberNames) {
      this.shape = Pattern.compile(shape);
      this.prefix = prefix;
      this.separator = separator;
      this.numberNames = List.of(numberNames);
    }

    public static Kind parse(String text) {
      try {
        return valueOf(text.toUpperCase(Locale.ROOT));
      } catch (IllegalArgumentException e) {
        throw SYNTAX.refuse("the kind must be yarn, standalone, local, kubernetes or unknown");
      }
    }

    /** The names of the numbers that such an id holds, in order. */
    public List<String> numberNames() {
      return numberNames;
    }

    public String text() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public AppId {
    id = id.strip();
    if (id.isEmpty()) {
      throw SYNTAX.refuse("it is empty");
    }
  }

  public static AppId parse(String text) {
    return new AppId(text);
  }

  /** The id of this kind that holds these numbers, in the order of {@link Kind#numberNames}. */
  public static AppId of(Kind kind, List<String> numbers) {
    if (kind.numberNames.isEmpty()) {
      throw SYNTAX.refuse("an id of the kind " + kind.text() + " has no parts; give the whole id");
    }
    AppId id = new AppId(kind.prefix + kind.separator + String.join(kind.separator, numbers));
    if (id.kind() != kind) {
      throw SYNTAX.refuse("it needs digits for " + String.join(" and ", kind.numberNames));
    }
    return id;
  }

  public Kind kind() {
    for (Kind kind : Kind.values()) {
      if (kind.shape.matcher(id).matches()) {
        return kind;
      }
    }
    return Kind.UNKNOWN;
  }

  /** The numbers in the id, by name. They stay text, and so keep their leading zeros. */
  public Map<String, String> numbers() {
    Kind kind = kind();
    Map<String, String> numbers = new LinkedHashMap<>();
    Matcher match = kind.shape.matcher(id);
    if (match.matches()) {
      kind.numberNames.forEach(name -> numbers.put(name, match.group(numbers.size() + 1)));
    }
    return Collections.unmodifiableMap(numbers);
  }

  public String text() {
    return id;
  }

  @Override
  public String toString() {
    return text();
  }
}
