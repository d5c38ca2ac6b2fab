package dev.hearth.catalog;

import dev.hearth.error.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a search looks for, in any letter case. A plain word matches anywhere in a name. With {@code
 * *} or {@code %} for any text it must match the whole name, and {@code |} parts alternatives.
 */
public final class NamePattern {
  private static final int MAX_LENGTH = 500;

  /** For each alternative, the texts between its wildcards. */
  private final List<List<String>> alternatives = new ArrayList<>();

  private final String text;

  /** Null or blank matches everything. */
  public NamePattern(@Nullable String pattern) {
    text = pattern == null ? "" : pattern.strip().toLowerCase(Locale.ROOT);
    if (text.length() > MAX_LENGTH) {
      throw new InputException("A pattern may have " + MAX_LENGTH + " characters.");
    }
    for (String each : text.split("\\|", -1)) {
      List<String> pieces = List.of(each.strip().split("[*%]", -1));
      if (!each.isBlank()) {
        alternatives.add(pieces.size() == 1 ? List.of("", pieces.get(0), "") : pieces);
      }
    }
  }

  public boolean matchesAll() {
    return text.matches("[*%]*");
  }

  /** Whether the pattern is this very name. */
  public boolean is(String name) {
    return text.equalsIgnoreCase(name);
  }

  public boolean matches(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return matchesAll() || is(name) || alternatives.stream().anyMatch(each -> fits(each, lower));
  }

  /** Whether a comment, or any word of it, matches. */
  boolean occursIn(String prose) {
    return !prose.isEmpty()
        && (matches(prose)
            || Arrays.stream(prose.split("[^\\p{L}\\p{N}_]+")).anyMatch(this::matches));
  }

  private static boolean fits(List<String> pieces, String name) {
    if (!name.startsWith(pieces.get(0))) {
      return false;
    }
    int at = pieces.get(0).length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      at = name.indexOf(piece, at);
      if (at < 0) {
        return false;
      }
      at += piece.length();
    }
    String last = pieces.get(pieces.size() - 1);
    return name.length() - last.length() >= at && name.endsWith(last);
  }
}
