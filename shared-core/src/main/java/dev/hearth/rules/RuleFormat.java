package dev.hearth.rules;

/** The columns that applying a pack gives. */
public enum RuleFormat {
  /** The input's, {@code r_<rule>} for each rule, {@code action_<field>}, and {@code fired_any}. */
  WIDE,
  /** The input's, {@code fired_rules}, {@code actions} and {@code fired_any}. */
  NARROW,
  /** {@code fact_id}, {@code fired} and {@code out_json}. */
  FACTS
}
