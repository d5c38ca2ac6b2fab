package dev.hearth.format;

import static java.util.stream.Collectors.joining;

import dev.hearth.error.Secrets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Settings, one {@code key=value} a line. {@link #toString} hides secrets.
 *
 * @param map the settings, in the order in which their keys first appear
 */
public record Confs(Map<String, String> map) {
  private static final Syntax SYNTAX =
      new Syntax("settings", "spark.executor.memory=2g, and each further setting on its own line");

  public Confs {
    map = Collections.unmodifiableMap(new LinkedHashMap<>(map));
    map.forEach(
        (key, value) -> {
          String line = new Conf(key, value).text();
          if (line.contains("\n") || line.contains("\r")) {
            throw SYNTAX.refuse("a key or value holds a line break");
          }
          if (key.startsWith("#") || !key.equals(key.strip()) || !value.equals(value.strip())) {
            throw SYNTAX.refuse("a line cannot keep a leading #, or space around a key or value");
          }
        });
  }

  /** These settings; of two with one key, the later value wins. */
  public static Confs of(List<Conf> confs) {
    Map<String, String> map = new LinkedHashMap<>();
    confs.forEach(conf -> map.put(conf.key(), conf.value()));
    return new Confs(map);
  }

  /** Skips blank lines, {@code #} comments, and space around keys and values. */
  public static Confs parse(String text) {
    Map<String, String> map = new LinkedHashMap<>();
    List<String> lines = text.lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      if (line.indexOf('=') < 1) {
        throw SYNTAX.refuse("line " + (i + 1) + " is not key=value");
      }
      Conf conf = Conf.parse(line);
      map.put(conf.key().strip(), conf.value().strip());
    }
    return new Confs(map);
  }

  public List<Conf> confs() {
    return map.entrySet().stream().map(e -> new Conf(e.getKey(), e.getValue())).toList();
  }

  /** These settings with {@value Secrets#MASK} for each secret. */
  public Confs masked() {
    return of(confs().stream().map(Conf::masked).toList());
  }

  public String text() {
    return confs().stream().map(Conf::text).collect(joining("\n"));
  }

  @Override
  public String toString() {
    return masked().text();
  }
}
