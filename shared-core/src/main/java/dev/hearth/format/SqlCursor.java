package dev.hearth.format;

import dev.hearth.error.InputException;
import dev.hearth.error.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.util.SparkParserUtils$;

/**
 * Reads names, strings and punctuation by the rules of Spark's lexer, passing over white space and
 * comments. The lexer itself takes too long to load for the start-up path.
 */
final class SqlCursor {
  private static final String CLAUSE = "IDENTIFIER";
  private static final Pattern NUMBER =
      Pattern.compile("\\d++(?:[LSY]|(?:E\\d++)?(?:[FD]|BD)?)", Pattern.CASE_INSENSITIVE);

  /** Spark's lexer, which checks data types after us, slows down sharply on nested comments. */
  private static final int MAX_COMMENT_DEPTH = 8;

  private final Syntax syntax;
  private final String text;
  private int at;

  SqlCursor(Syntax syntax, String text) {
    this.syntax = syntax;
    this.text = text;
  }

  /** The offset of the next token. */
  int next() {
    while (at < text.length()) {
      char c = text.charAt(at);
      if (Character.isWhitespace(c) || Character.isSpaceChar(c)) {
        at++;
      } else if (text.startsWith("--", at)) {
        skipLineComment();
      } else if (text.startsWith("/*", at)) {
        skipBlockComment();
      } else {
        break;
      }
    }
    return at;
  }

  boolean atEnd() {
    return next() == text.length();
  }

  void expectEnd(String cause) {
    if (!atEnd()) {
      throw refuse(cause);
    }
  }

  boolean sees(char symbol) {
    return charAt(next()) == symbol;
  }

  boolean sees(String keyword) {
    int start = next();
    boolean found = accept(keyword);
    at = start;
    return found;
  }

  boolean accept(char symbol) {
    boolean found = sees(symbol);
    at += found ? 1 : 0;
    return found;
  }

  void expect(char symbol) {
    if (!accept(symbol)) {
      throw refuse("expected " + symbol);
    }
  }

  /** Consumes the word, in any case, if it is next. */
  boolean accept(String keyword) {
    int start = next();
    if (word().equalsIgnoreCase(keyword)) {
      return true;
    }
    at = start;
    return false;
  }

  /** Consumes the word and an opening parenthesis, if both are next. */
  boolean acceptCall(String keyword) {
    int start = next();
    if (accept(keyword) && accept('(')) {
      return true;
    }
    at = start;
    return false;
  }

  /** Consumes and returns what the pattern matches here; empty if it does not match. */
  String take(Pattern pattern) {
    Matcher match = pattern.matcher(text).region(next(), text.length());
    if (!match.lookingAt()) {
      return "";
    }
    at = match.end();
    return match.group();
  }

  /** Consumes one word, string, quoted name or symbol, and returns it as written. */
  String token() {
    int start = next();
    if (seesString()) {
      at = endOfString(start);
    } else if (sees('`')) {
      backticked();
    } else if (word().isEmpty() && at < text.length()) {
      at++;
    }
    return text.substring(start, at);
  }

  /** Names with dots between them. */
  List<String> names() {
    List<String> parts = new ArrayList<>();
    do {
      if (acceptCall(CLAUSE)) {
        parts.addAll(new SqlCursor(syntax, string()).namesInClause());
        expect(')');
      } else {
        parts.add(name());
      }
    } while (accept('.'));
    return parts;
  }

  /** Names with dots between them, which fill the text. */
  List<String> onlyNames() {
    List<String> parts = names();
    expectEnd("a name with other characters than letters, digits and _ needs backticks");
    return parts;
  }

  private List<String> namesInClause() {
    List<String> parts = new ArrayList<>();
    do {
      parts.add(name());
    } while (accept('.'));
    expectEnd("the string in IDENTIFIER() is not a name");
    return parts;
  }

  private String name() {
    if (sees('`')) {
      return backticked();
    }
    int start = at;
    String word = word();
    if (word.isEmpty()) {
      throw refuse(atEnd() || sees('.') ? "a name is missing" : "expected a name");
    }
    if (Character.isDigit(word.charAt(0)) && NUMBER.matcher(word).matches()) {
      at = start;
      throw refuse("a name that reads as a number needs backticks");
    }
    return word;
  }

  boolean seesString() {
    int start = next();
    int quote = charAt(isRaw(start) ? start + 1 : start);
    return quote == '\'' || quote == '"';
  }

  /** The value of a string literal. Neighbouring literals join, as they do in SQL. */
  String string() {
    if (!seesString()) {
      throw refuse("expected a string in quotes");
    }
    StringBuilder value = new StringBuilder();
    while (seesString()) {
      String token = token();
      boolean plain =
          token.indexOf('\\') < 0 && token.indexOf(token.charAt(0), 1) == token.length() - 1;
      value.append(
          plain
              ? token.substring(1, token.length() - 1)
              : SparkParserUtils$.MODULE$.unescapeSQLString(token, false));
    }
    return value.toString();
  }

  InputException refuse(String cause) {
    return syntax.refuse(cause, Position.at(text, at));
  }

  private String word() {
    int start = next();
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (!Character.isLetter(c) && c != '_' && (c < '0' || c > '9')) {
        break;
      }
      at += Character.charCount(c);
    }
    return text.substring(start, at);
  }

  private String backticked() {
    int end = text.indexOf('`', at + 1);
    while (end >= 0 && charAt(end + 1) == '`') {
      end = text.indexOf('`', end + 2);
    }
    if (end < 0) {
      throw refuse("the backtick is never closed");
    }
    String name = text.substring(at + 1, end).replace("``", "`");
    at = end + 1;
    return name;
  }

  private int endOfString(int start) {
    boolean raw = isRaw(start);
    int open = raw ? start + 1 : start;
    char quote = text.charAt(open);
    for (int i = open + 1; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!raw && (c == '\\' || (c == quote && charAt(i + 1) == quote))) {
        i++;
      } else if (c == quote) {
        return i + 1;
      }
    }
    throw refuse("the quote is never closed");
  }

  private boolean isRaw(int start) {
    return charAt(start) == 'r' || charAt(start) == 'R';
  }

  private void skipLineComment() {
    while (at < text.length() && charAt(at) != '\n' && charAt(at) != '\r') {
      at += text.startsWith("\\\n", at) ? 2 : 1;
    }
  }

  private void skipBlockComment() {
    int depth = 0;
    int i = at;
    do {
      if (i >= text.length()) {
        throw refuse("the comment is never closed");
      }
      int step = text.startsWith("/*", i) ? 1 : text.startsWith("*/", i) ? -1 : 0;
      depth += step;
      if (depth > MAX_COMMENT_DEPTH) {
        throw refuse("comments nest more than " + MAX_COMMENT_DEPTH + " deep");
      }
      i += step == 0 ? 1 : 2;
    } while (depth > 0);
    at = i;
  }

  private int charAt(int index) {
    return index < text.length() ? text.charAt(index) : -1;
  }
}
