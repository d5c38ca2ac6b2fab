package dev.hearth.advice;

import dev.hearth.error.Failure;
import dev.hearth.error.Position;
import dev.hearth.error.Secrets;
import dev.hearth.sql.SqlToken;
import dev.hearth.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The words around an error, in a form that is easy to match: in upper case, one space apart,
 * without comments, and with {@code 0} for any number, {@code ''} or {@code ""} for any string, and
 * {@code NAME} for any name in backticks.
 */
final class Outline {
  private static final int TOKENS_EACH_SIDE = 40;

  private final String text;
  private final int start;
  private final String word;
  private final String previous;
  private final boolean secret;

  /** An error without a place is taken to be at the start. */
  Outline(Failure failure, Statement statement) {
    Position position = failure.position();
    int offset = position == null ? 0 : position.offset() - statement.offset();
    List<SqlToken> tokens =
        SqlToken.list(statement.text()).stream()
            .filter(token -> token.kind() != SqlToken.Kind.COMMENT)
            .toList();
    int at = (int) tokens.stream().takeWhile(token -> token.end() <= offset).count();
    String before = join(tokens.subList(Math.max(0, at - TOKENS_EACH_SIDE), at));
    String after = join(tokens.subList(at, Math.min(tokens.size(), at + TOKENS_EACH_SIDE)));
    text = before + after + " ";
    start = before.length() + 1;
    word = at < tokens.size() ? tokens.get(at).text() : "";
    previous = at > 0 ? tokens.get(at - 1).text() : "";
    int end = at < tokens.size() ? tokens.get(at).end() : 0;
    String upToWord = statement.text().substring(Math.max(0, end - word.length() - 300), end);
    secret = !Secrets.mask(upToWord).endsWith(word);
  }

  /** The word at the error, as typed. */
  String word() {
    return word;
  }

  /** The word before the error, as typed. */
  String previous() {
    return previous;
  }

  /** Whether the word at the error is a secret, by the name that stands before it. */
  boolean isSecret() {
    return secret;
  }

  /** Whether whole words of this shape hold the error, or end just before it. */
  boolean has(String shape) {
    Matcher match = Pattern.compile("(?<= )(?:" + shape + ")(?= )").matcher(text);
    for (int from = 0; match.find(from) && match.start() <= start; from = match.start() + 1) {
      if (start <= match.end() + 1) {
        return true;
      }
    }
    return false;
  }

  private static String join(List<SqlToken> tokens) {
    return tokens.stream().map(token -> " " + shape(token)).collect(Collectors.joining());
  }

  private static String shape(SqlToken token) {
    return switch (token.kind()) {
      case NUMBER -> "0";
      case STRING -> token.text().startsWith("\"") ? "\"\"" : "''";
      case QUOTED_NAME -> "NAME";
      default -> token.text().toUpperCase(Locale.ROOT);
    };
  }
}
