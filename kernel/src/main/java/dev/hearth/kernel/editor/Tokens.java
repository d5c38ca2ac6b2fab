package dev.hearth.kernel.editor;

import dev.hearth.sql.SqlToken;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** The tokens of the statement at the cursor, without comments, and how its brackets pair up. */
final class Tokens {
  private static final SqlToken NOTHING = new SqlToken(SqlToken.Kind.SIGN, 0, "", 0, true);

  private final String sql;
  private final List<SqlToken> tokens = new ArrayList<>();
  private final int[] partner;
  private final int[] opener;
  private boolean inComment;

  Tokens(String sql, int cursor) {
    this.sql = sql;
    for (SqlToken token : SqlToken.list(sql)) {
      if (token.kind() == SqlToken.Kind.COMMENT) {
        boolean open =
            !token.closed() || (token.text().startsWith("--") && !token.text().endsWith("\n"));
        inComment |=
            token.start() < cursor && (cursor < token.end() || (cursor == token.end() && open));
      } else if (!token.is(";")) {
        tokens.add(token);
      } else if (token.start() < cursor) {
        tokens.clear();
      } else {
        break;
      }
    }
    partner = new int[size()];
    opener = new int[size() + 1];
    Deque<Integer> open = new ArrayDeque<>(List.of(-1));
    for (int i = 0; i < size(); i++) {
      opener[i] = open.element();
      partner[i] = is(i, "(") ? size() : i;
      if (is(i, "(")) {
        open.push(i);
      } else if (is(i, ")") && open.size() > 1) {
        partner[open.pop()] = i;
      }
    }
    opener[size()] = open.element();
  }

  boolean inComment() {
    return inComment;
  }

  int size() {
    return tokens.size();
  }

  /** Beyond either end is a sign with no text. */
  SqlToken get(int index) {
    return index >= 0 && index < size() ? tokens.get(index) : NOTHING;
  }

  boolean is(int index, String... words) {
    return Arrays.stream(words).anyMatch(get(index)::is);
  }

  boolean isName(int index) {
    return switch (get(index).kind()) {
      case KEYWORD, NAME, QUOTED_NAME -> true;
      default -> false;
    };
  }

  /** A name without its quotes. */
  String name(int index) {
    SqlToken token = get(index);
    String text = token.text();
    return token.kind() != SqlToken.Kind.QUOTED_NAME
        ? text
        : text.substring(1, text.length() - (token.closed() ? 1 : 0)).replace("``", "`");
  }

  /** How many tokens start before an offset. */
  int countBefore(int offset) {
    return (int) tokens.stream().filter(token -> token.start() < offset).count();
  }

  /** The opening bracket that a token is within, or -1. */
  int opener(int index) {
    return opener[index];
  }

  /** The next token within the same brackets. */
  int next(int index) {
    return Math.min(size(), partner[index] + 1);
  }

  /** Where the tokens within an opening bracket end; for -1, the statement's end. */
  int closer(int opening) {
    return opening < 0 ? size() : partner[opening];
  }

  /** The first token of the dotted name that this one continues. */
  int startOfName(int index) {
    int start = index;
    while (is(start - 1, ".") && isName(start - 2)) {
      start -= 2;
    }
    return start;
  }

  /** The names from one token up to another, without the dots between them. */
  List<String> parts(int from, int to) {
    return IntStream.iterate(from, i -> i < to, i -> i + 2).mapToObj(this::name).toList();
  }

  /** The text from one token up to another. */
  String text(int from, int to) {
    return sql.substring(get(from).start(), get(to - 1).end());
  }
}
