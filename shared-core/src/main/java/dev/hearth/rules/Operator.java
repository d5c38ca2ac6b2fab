package dev.hearth.rules;

import java.util.Arrays;
import java.util.List;

/** What a {@link Expression.Call} does. */
enum Operator {
  OR("or"),
  AND("and"),
  NOT("not"),
  IS_NULL("== null"),
  EQUAL("=="),
  NOT_EQUAL("!="),
  LESS("<"),
  AT_MOST("<="),
  GREATER(">"),
  AT_LEAST(">="),
  /** A value, then the items of a written list. Any other {@code in} is a {@link #CONTAINS}. */
  IN("in"),
  CONTAINS("contains"),
  MATCHES("matches"),
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  REMAINDER("%"),
  LIST("[]"),
  ABS("abs"),
  LEN("len"),
  STR("str"),
  INT("int"),
  FLOAT("float");

  private final String spelling;

  Operator(String spelling) {
    this.spelling = spelling;
  }

  String spelling() {
    return spelling;
  }

  static List<Operator> functions() {
    return List.of(ABS, LEN, STR, INT, FLOAT);
  }

  static Operator spelled(String text) {
    return Arrays.stream(values())
        .filter(each -> each.spelling.equals(text))
        .findAny()
        .orElseThrow();
  }
}
