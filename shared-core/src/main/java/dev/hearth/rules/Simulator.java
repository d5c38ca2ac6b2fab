package dev.hearth.rules;

import static java.util.stream.Collectors.joining;

import dev.hearth.rules.Expression.Call;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evaluates facts of one type, and explains each rule that did not fire. */
final class Simulator {
  private static final int MAX_VALUES_SHOWN = 4;
  private static final int MAX_VALUE_CHARACTERS = 60;

  /** One of the conditions that must all hold. */
  private record Part(Expression expression, Terms.Term term) {}

  private final Terms terms = new Terms();
  private final CheckedPack pack;
  private final Evaluator evaluator;
  private final Predicate<Rule> onAgenda;
  private final List<List<Part>> conditions = new ArrayList<>();

  Simulator(CheckedPack pack, Predicate<Rule> onAgenda) {
    this.pack = pack;
    this.onAgenda = onAgenda;
    this.evaluator = new Evaluator(pack, terms);
    for (Rule rule : pack.rules()) {
      conditions.add(
          conjuncts(rule.condition()).map(each -> new Part(each, terms.of(each))).toList());
    }
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof Call call && call.operator() == Operator.AND
        ? call.operands().stream().flatMap(Simulator::conjuncts)
        : Stream.of(condition);
  }

  Simulation simulate(Object fact) {
    @Nullable Object[] slots = evaluator.slots(fact);
    Outcome outcome = evaluator.run(slots);
    List<Simulation.Miss> misses = new ArrayList<>();
    Map<String, Rule> winners = new HashMap<>();
    Rule stopper = null;
    for (int i = 0; i < conditions.size(); i++) {
      Rule rule = pack.rules().get(i);
      String group = rule.attributes().activationGroup();
      Rule winner = group == null ? null : winners.get(group);
      String reason;
      if (!onAgenda.test(rule)) {
        reason = "agenda group \"" + rule.attributes().agendaGroup() + "\" is not in this run";
      } else if (stopper != null) {
        reason = "stopped by rule " + stopper.quotedName();
      } else if (winner != null) {
        reason =
            "rule " + winner.quotedName() + " fired first in activation group \"" + group + '"';
      } else {
        reason = unmet(conditions.get(i), slots);
      }
      if (reason != null) {
        misses.add(new Simulation.Miss(rule.name(), reason));
        continue;
      }
      stopper = rule.attributes().stopOnFire() ? rule : null;
      if (group != null) {
        winners.put(group, rule);
      }
    }
    return new Simulation(outcome, misses);
  }

  /** The first part that does not hold, with the values that it read. */
  private @Nullable String unmet(List<Part> parts, @Nullable Object[] slots) {
    for (Part part : parts) {
      Object holds = part.term().of(slots);
      if (!(holds instanceof Boolean flag && flag)) {
        String values =
            part.expression()
                .fields()
                .map(
                    field ->
                        String.join(".", field.path()) + " = " + shown(slots[terms.slot(field)]))
                .distinct()
                .limit(MAX_VALUES_SHOWN)
                .collect(joining(", "));
        return part.expression().span().excerpt(pack.source())
            + (holds == null ? " is unknown" : " is false")
            + (values.isEmpty() ? "" : " (" + values + ")");
      }
    }
    return null;
  }

  private static String shown(@Nullable Object value) {
    String text = value instanceof BigDecimal exact ? exact.toPlainString() : String.valueOf(value);
    if (text.length() > MAX_VALUE_CHARACTERS) {
      text = text.substring(0, text.offsetByCodePoints(MAX_VALUE_CHARACTERS, -1)) + "...";
    }
    return value instanceof String ? '"' + text + '"' : text;
  }
}
