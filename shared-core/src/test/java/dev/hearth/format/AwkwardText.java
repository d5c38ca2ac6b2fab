package dev.hearth.format;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Strings made of the pieces that trip up quoting and escaping. */
final class AwkwardText {
  private static final List<String> PIECES =
      List.of(
          "a",
          "Z",
          "r",
          "u0041",
          "0",
          "12",
          "_",
          " ",
          "'",
          "''",
          "\"",
          "`",
          "\\",
          "%",
          "%2F",
          ".",
          ",",
          ";",
          ":",
          "=",
          "/",
          "?",
          "&",
          "+",
          "@",
          "#",
          "*",
          "^",
          "(",
          ")",
          "[",
          "]",
          "<",
          ">",
          "$",
          "{",
          "}",
          "${x}",
          "${env:HOME}",
          "--",
          "/*",
          "*/",
          "\n",
          "\r",
          "\t",
          "\u001a",
          "\u007f",
          "é",
          "日本",
          "😀",
          "select",
          "null");

  private AwkwardText() {}

  static Arbitrary<String> any() {
    return Arbitraries.of(PIECES).list().ofMaxSize(8).map(pieces -> String.join("", pieces));
  }

  static Arbitrary<String> nonEmpty() {
    return any().filter(text -> !text.isEmpty());
  }

  /** Every piece alone, then this many mixtures; the same on every run. None is empty. */
  static List<String> sample(int mixtures) {
    Random random = new Random(1);
    Stream<String> mixed =
        Stream.generate(
            () -> String.join("", random.ints(4, 0, PIECES.size()).mapToObj(PIECES::get).toList()));
    return Stream.concat(PIECES.stream(), mixed.limit(mixtures)).distinct().toList();
  }
}
