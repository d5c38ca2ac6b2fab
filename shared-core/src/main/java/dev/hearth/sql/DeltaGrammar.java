package dev.hearth.sql;

import io.delta.sql.parser.DeltaSqlBaseLexer;
import io.delta.sql.parser.DeltaSqlBaseParser;
import io.delta.sql.parser.DeltaSqlBaseParser.ClusterByContext;
import io.delta.sql.parser.DeltaSqlBaseParser.PassThroughContext;
import io.delta.sql.parser.DeltaSqlBaseParser.SingleStatementContext;
import io.delta.sql.parser.DeltaSqlBaseParser.StatementContext;
import java.util.BitSet;
import java.util.Optional;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/** Delta's parser, which a server asks before Spark's, and which has a lexer of its own. */
final class DeltaGrammar {
  private DeltaGrammar() {}

  /** The statement, if it is one of Delta's own. */
  static Optional<Parsed> statement(String text) {
    DeltaSqlBaseParser parser = new DeltaSqlBaseParser(new BoundedTokens(lexer(text)));
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    parser.removeErrorListeners();
    SingleStatementContext root = parser.singleStatement();
    StatementContext statement = root.statement();
    boolean passedOn =
        statement instanceof PassThroughContext || statement instanceof ClusterByContext;
    return passedOn || parser.getNumberOfSyntaxErrors() > 0
        ? Optional.empty()
        : Optional.of(new Parsed.ByDelta(root, statement));
  }

  /** Whether Delta would cut a {@code CLUSTER BY (…)} out of the text before Spark parses it. */
  static boolean seesClusterBy(String text) {
    Lexer lexer = lexer(text);
    int[] opening = {DeltaSqlBaseLexer.CLUSTER, DeltaSqlBaseLexer.BY, DeltaSqlBaseLexer.LEFT_PAREN};
    int matched = 0;
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        int restart = token.getType() == opening[0] ? 1 : 0;
        matched = token.getType() == opening[matched] ? matched + 1 : restart;
        if (matched == opening.length) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Whether both lexers take the same characters to be code. Delta's knows no nested comments and
   * no raw strings, so a text can be one statement to Spark and another to Delta.
   */
  static boolean agreesWithSpark(String text) {
    BitSet bySpark = new BitSet();
    int hintStart = 0;
    for (SqlToken token : SqlToken.list(text)) {
      switch (token.kind()) {
        case COMMENT, QUOTED_NAME -> bySpark.set(token.start(), token.end());
        case STRING -> {
          int prefix = Character.isLetter(token.text().charAt(0)) ? 1 : 0;
          bySpark.set(token.start() + prefix, token.end());
        }
        default -> {
          if (token.type() == SqlBaseLexer.HENT_START) {
            hintStart = token.start();
          } else if (token.type() == SqlBaseLexer.HENT_END) {
            bySpark.set(hintStart, token.end());
          }
        }
      }
    }
    BitSet byDelta = new BitSet();
    Lexer lexer = lexer(text);
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      switch (token.getType()) {
        case DeltaSqlBaseLexer.STRING,
            DeltaSqlBaseLexer.DOUBLEQUOTED_STRING,
            DeltaSqlBaseLexer.BACKQUOTED_IDENTIFIER,
            DeltaSqlBaseLexer.SIMPLE_COMMENT,
            DeltaSqlBaseLexer.BRACKETED_COMMENT ->
            byDelta.set(token.getStartIndex(), token.getStopIndex() + 1);
        default -> {}
      }
    }
    return bySpark.equals(byDelta);
  }

  private static Lexer lexer(String text) {
    Lexer lexer = new DeltaSqlBaseLexer(new SqlCharacters(text));
    lexer.removeErrorListeners();
    return lexer;
  }
}
