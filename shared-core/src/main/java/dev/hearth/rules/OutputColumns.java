package dev.hearth.rules;

import dev.hearth.error.InputException;
import dev.hearth.result.Column;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The names of the columns that rules and result fields get. */
final class OutputColumns {
  private OutputColumns() {}

  static String of(String prefix, String name) {
    return prefix + name.replace(' ', '_').replace('-', '_');
  }

  /** Equal for two names that would share a column, since Spark's names ignore case. */
  static String key(String name) {
    return of("", name).toLowerCase(Locale.ROOT);
  }

  static void checkRuleNames(List<Rule> declared, Diagnostics diagnostics) {
    Map<String, Rule> owners = new HashMap<>();
    for (Rule rule : declared) {
      Rule rival = owners.putIfAbsent(key(rule.name()), rule);
      if (rival != null) {
        diagnostics.error(
            rule.span(),
            "Rules %s and %s would share the column %s. Rename one."
                .formatted(rival.quotedName(), rule.quotedName(), of("r_", rule.name())));
      }
    }
  }

  /** Refuses an input whose columns could not be told from each other, or from the added ones. */
  static void requireDistinct(List<Column> input, Collection<String> added) {
    Set<String> seen = new HashSet<>();
    Stream.concat(input.stream().map(Column::name), added.stream())
        .filter(name -> !seen.add(name.toLowerCase(Locale.ROOT)))
        .findFirst()
        .ifPresent(
            name -> {
              throw new InputException(
                  "There would be two columns named " + name + ". Rename or drop the input's.");
            });
  }
}
