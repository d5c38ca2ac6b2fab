package dev.hearth.rules;

import java.math.BigDecimal;

/** How many digits an exact number may have before and after its point. */
record Digits(int whole, int scale) {
  static final int MAX = 38;
  static final Digits NONE = new Digits(0, 0);
  static final Digits LONG = new Digits(19, 0);

  /** Places after the point that are kept before any whole digit is given up. */
  static final int KEPT_SCALE = 24;

  static Digits of(BigDecimal value) {
    return new Digits(Math.max(0, value.precision() - value.scale()), Math.max(0, value.scale()));
  }

  int precision() {
    return whole + scale;
  }

  Digits union(Digits other) {
    return new Digits(Math.max(whole, other.whole), Math.max(scale, other.scale));
  }

  Digits atMost(Digits other) {
    return new Digits(Math.min(whole, other.whole), Math.min(scale, other.scale));
  }

  /** These digits, cut to a precision. */
  Digits within(int precision) {
    int kept = Math.min(scale, Math.max(precision - whole, Math.min(KEPT_SCALE, precision - 9)));
    return new Digits(Math.min(whole, precision - kept), kept);
  }

  String sql() {
    return "DECIMAL(" + Math.max(1, precision()) + "," + scale + ")";
  }
}
