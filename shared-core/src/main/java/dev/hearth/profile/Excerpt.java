package dev.hearth.profile;

/**
 * Long text as its start, its length and its hash. Excerpts are as distinct as their texts, so a
 * huge cell is counted rightly, yet never held in a sketch or sent.
 */
final class Excerpt {
  private static final int KEPT = 80;

  private Excerpt() {}

  /** SQL for the excerpt of a string. A short string is its own. */
  static String sql(String text) {
    return "IF(length(%1$s) > %2$d, concat(left(%1$s, %2$d), length(%1$s) - %2$d, ' ', xxhash64(%1$s)), %1$s)"
        .formatted(text, KEPT);
  }

  /** An excerpt for a reader. */
  static String shown(String excerpt) {
    if (excerpt.codePointCount(0, excerpt.length()) <= KEPT) {
      return excerpt;
    }
    int end = excerpt.offsetByCodePoints(0, KEPT);
    String cut = excerpt.substring(end, excerpt.lastIndexOf(' '));
    return excerpt.substring(0, end) + "... (" + cut + " more characters)";
  }
}
