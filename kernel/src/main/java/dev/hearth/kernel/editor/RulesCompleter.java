package dev.hearth.kernel.editor;

import dev.hearth.rules.RuleCompletion;
import java.util.Optional;

/** Completes rules, with the columns of the magic's {@code --table} or {@code --sql}. */
final class RulesCompleter implements BodyCompleter {
  @Override
  public Completions complete(Body body, Lookup lookup) {
    Optional<String> input =
        body.flags()
            .apply("table")
            .map(table -> "SELECT * FROM " + table)
            .or(() -> body.flags().apply("sql"));
    RuleCompletion found =
        RuleCompletion.at(
            body.text(), body.cursor(), () -> lookup.columns(input.stream().toList()));
    return new Completions(
        found.start(),
        body.cursor(),
        found.matches().stream().map(match -> Match.word(match.text(), match.kind())).toList());
  }
}
