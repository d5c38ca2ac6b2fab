package dev.hearth.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ParseTree;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.DeclareCursorStatementContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.NamedParameterMarkerContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.PosParameterLiteralContext;
import org.apache.spark.sql.catalyst.parser.SqlBaseParser.PositionalParameterMarkerRuleContext;

/**
 * The parameter markers of a statement. Those in a cursor's query are left out: {@code OPEN} binds
 * them, not the caller.
 *
 * @param positions the offset of each {@code ?}, in order
 * @param inCursor whether a cursor's query has markers of its own
 */
record Markers(Set<String> names, List<Integer> positions, boolean inCursor) {
  static final Markers NONE = new Markers(Set.of(), List.of(), false);

  static Markers in(ParserRuleContext root) {
    Set<String> names = new LinkedHashSet<>();
    List<Integer> positions = new ArrayList<>();
    boolean inCursor = false;
    int cursorEnd = 0;
    for (ParserRuleContext node : Trees.descendants(root, ParserRuleContext.class)) {
      if (node instanceof DeclareCursorStatementContext) {
        cursorEnd = Span.of(node).end();
      } else if (node instanceof NamedParameterMarkerContext || isPositional(node)) {
        int start = node.getStart().getStartIndex();
        if (start < cursorEnd) {
          inCursor = true;
        } else if (node instanceof NamedParameterMarkerContext named) {
          names.add(Trees.word(named.simpleIdentifier()));
        } else {
          positions.add(start);
        }
      }
    }
    return new Markers(Collections.unmodifiableSet(names), positions, inCursor);
  }

  static boolean isPositional(ParseTree node) {
    return node instanceof PosParameterLiteralContext
        || node instanceof PositionalParameterMarkerRuleContext;
  }
}
