package dev.hearth.sql;

import dev.hearth.error.Secrets;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.ParserRuleContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.DmlStatementContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.StatementDefaultContext;

/**
 * Judges <code>${…}</code>, which the server replaces before it parses, and so after we did. It can
 * bring in the server's environment and settings, and can join two harmless words into one.
 */
final class Substitution {
  private static final String WHAT = "A ${…} variable";
  private static final String ADVICE =
      "Bind the value as a parameter, or write $\\{ in a string to keep the two characters.";

  /** A name without a dot or a prefix, which only a caller with full access can give a value. */
  private static final Pattern USERS_OWN = Pattern.compile("\\$\\{(\\w{1,200})}");

  private static final Pattern ANY = Pattern.compile("\\$\\{[^\\s}'\"`]{1,200}+}");

  private Substitution() {}

  /** The statement with a name of the same length for each variable, so that its shape shows. */
  static Statement masked(Statement statement) {
    if (!statement.text().contains("${")) {
      return statement;
    }
    String text =
        ANY.matcher(statement.text()).replaceAll(variable -> "_".repeat(variable.group().length()));
    return new Statement(text, 0, text);
  }

  static void judge(String text, boolean plainOnesAllowed, Findings findings) {
    if (!text.contains("${")) {
      return;
    }
    BitSet inString = new BitSet();
    BitSet inComment = new BitSet();
    for (SqlToken token : plainOnesAllowed ? SqlToken.list(text) : List.<SqlToken>of()) {
      if (SparkLexer.isString(token.type())) {
        inString.set(token.start(), token.end());
      } else if (token.kind() == SqlToken.Kind.COMMENT) {
        inComment.set(token.start(), token.end());
      }
    }
    Matcher plain = USERS_OWN.matcher(text);
    for (int at = text.indexOf("${"); at >= 0; at = text.indexOf("${", at + 1)) {
      // With the variable gone, these would join what follows it into an escape, a variable or
      // the edge of a comment.
      String joining = inString.get(at) ? "\\$" : "\\$*/";
      boolean inert =
          (inString.get(at) || inComment.get(at)) && joining.indexOf(text.charAt(at - 1)) < 0;
      if (!inert
          || !plain.region(at, text.length()).lookingAt()
          || Secrets.isSecretName(plain.group(1))) {
        findings.change(Effect.ADMIN, WHAT, at, ADVICE);
        return;
      }
    }
  }

  /** A view, a function or a default keeps its text, parameters filled in, to parse it again. */
  static void judge(
      ParserRuleContext statement, Map<String, String> parameters, Findings findings) {
    boolean parsedOnce =
        statement instanceof StatementDefaultContext || statement instanceof DmlStatementContext;
    if (!parsedOnce && parameters.values().stream().anyMatch(value -> value.contains("${"))) {
      findings.doubt(WHAT + " in a parameter of this statement", 0, null);
    }
  }
}
