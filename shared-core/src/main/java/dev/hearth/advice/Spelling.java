package dev.hearth.advice;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Picks the names that a wrong one was most likely meant to be. */
final class Spelling {
  private static final int MAX_OFFERS = 3;
  private static final int MAX_LENGTH = 128;
  private static final int MIN_PART = 4;
  private static final int CONTAINS = 4;
  private static final int FAR = 5;

  private Spelling() {}

  /** The nearest few, or none if none is near. Case and underscores do not count. */
  static <T> List<T> nearest(String wrong, Collection<T> known, Function<T, String> name) {
    String typed = plain(wrong);
    DamerauLevenshteinDistance edits =
        new DamerauLevenshteinDistance(Math.min(3, (typed.length() + 3) / 5));
    TreeMap<Integer, Set<T>> byDistance = new TreeMap<>();
    for (T each : known) {
      int distance = distance(typed, plain(name.apply(each)), edits);
      byDistance.computeIfAbsent(distance, unused -> new LinkedHashSet<>()).add(each);
    }
    return byDistance.headMap(FAR).values().stream()
        .limit(1)
        .flatMap(Set::stream)
        .sorted(Comparator.comparing(each -> Math.abs(name.apply(each).length() - wrong.length())))
        .limit(MAX_OFFERS)
        .toList();
  }

  private static int distance(String typed, String known, DamerauLevenshteinDistance edits) {
    int shorter = Math.min(typed.length(), known.length());
    int count = typed.length() > MAX_LENGTH ? -1 : edits.apply(typed, known);
    if (count == 0 || (count > 0 && count < Math.max(typed.length(), known.length()) - 1)) {
      return count;
    }
    return shorter >= MIN_PART && (known.contains(typed) || typed.contains(known)) ? CONTAINS : FAR;
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[_ -]", "");
  }
}
