package dev.hearth.sql;

import dev.hearth.error.Failure;
import org.antlr.v4.runtime.ParserRuleContext;

/** What a grammar made of a text. */
sealed interface Parsed {
  /**
   * A tree of Spark's grammar.
   *
   * @param statement the one statement or block under {@code root}
   */
  record BySpark(ParserRuleContext root, ParserRuleContext statement) implements Parsed {}

  record ByDelta(ParserRuleContext root, ParserRuleContext statement) implements Parsed {}

  record Invalid(Failure failure, int offset) implements Parsed {}
}
