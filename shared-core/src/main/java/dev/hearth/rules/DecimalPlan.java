package dev.hearth.rules;

/**
 * The types in which Spark does one exact operation. Where a result's type would pass 38 digits,
 * Spark rounds it, in a way that depends on a setting. So the operands are given types narrow
 * enough for that never to happen, and a value that does not fit its narrower type is an error.
 */
record DecimalPlan(Digits left, Digits right, Digits result) {
  /** The places to which a quotient is rounded, half up. */
  static final int QUOTIENT_SCALE = 10;

  /** Leaves room for a few more sums, so that a chain is not narrowed at every step. */
  private static final int SUM_PRECISION = 34;

  private static final int WIDE_PRODUCT_SCALE = 16;

  /** What is left of 38 digits for a remainder that is shifted past the quotient's places. */
  private static final int REMAINDER_PRECISION = Digits.MAX - QUOTIENT_SCALE - 3;

  private static final int WIDE_DIVISION_SCALE = 12;

  static DecimalPlan of(Operator operator, Digits left, Digits right) {
    return switch (operator) {
      case MULTIPLY -> product(left, right);
      case DIVIDE -> quotient(left, right);
      case REMAINDER -> {
        Digits both = left.union(right).within(Digits.MAX);
        yield new DecimalPlan(both, both, both);
      }
      default -> sum(left, right);
    };
  }

  private static DecimalPlan sum(Digits left, Digits right) {
    Digits both = left.union(right);
    both = both.precision() < Digits.MAX ? both : both.within(SUM_PRECISION);
    return new DecimalPlan(
        left.atMost(both), right.atMost(both), new Digits(both.whole() + 1, both.scale()));
  }

  private static DecimalPlan product(Digits left, Digits right) {
    int mostScale =
        left.scale() + right.scale() > Digits.KEPT_SCALE ? WIDE_PRODUCT_SCALE : Digits.KEPT_SCALE;
    Digits a = left;
    Digits b = right;
    while (a.precision() + b.precision() >= Digits.MAX) {
      boolean places = a.scale() + b.scale() > mostScale;
      boolean first = places ? a.scale() > b.scale() : a.whole() > b.whole();
      Digits wider = first ? a : b;
      Digits cut = new Digits(wider.whole() - (places ? 0 : 1), wider.scale() - (places ? 1 : 0));
      a = first ? cut : a;
      b = first ? b : cut;
    }
    return new DecimalPlan(a, b, new Digits(a.whole() + b.whole() + 1, a.scale() + b.scale()));
  }

  private static DecimalPlan quotient(Digits left, Digits right) {
    // With this many places, Spark's quotient is too fine for a second rounding to go wrong.
    Digits padded = left.union(new Digits(0, QUOTIENT_SCALE - 1));
    DecimalPlan direct =
        new DecimalPlan(
            padded, right, new Digits(left.whole() + right.scale() + 1, QUOTIENT_SCALE));
    if (direct.dividesDirectly()) {
      return direct;
    }
    Digits both = left.union(right);
    int scale =
        Math.min(both.scale(), Math.max(WIDE_DIVISION_SCALE, REMAINDER_PRECISION - right.whole()));
    Digits a = left.atMost(new Digits(Digits.MAX - scale, scale));
    Digits b = right.atMost(new Digits(REMAINDER_PRECISION - scale, scale));
    int whole = Math.min(a.whole() + b.scale(), Digits.LONG.whole()) + 1;
    return new DecimalPlan(a, b, new Digits(whole, QUOTIENT_SCALE));
  }

  /** Whether Spark's own division serves. If not, the quotient comes from long division. */
  boolean dividesDirectly() {
    return left.scale() >= QUOTIENT_SCALE - 1
        && left.precision() + right.precision() + right.scale() < Digits.MAX;
  }
}
