package dev.hearth.sql;

import org.antlr.v4.runtime.ParserRuleContext;

/** The {@code char}s of a text from {@code start} up to, and not including, {@code end}. */
public record Span(int start, int end) {
  public Span {
    if (start < 0 || end < start) {
      throw new IllegalArgumentException("not a span: " + start + " to " + end);
    }
  }

  /** Where a node of {@link Statement#tree} stands in {@link Statement#text}. */
  public static Span of(ParserRuleContext node) {
    int start = node.getStart().getStartIndex();
    return new Span(
        start, node.getStop() == null ? start : Math.max(start, node.getStop().getStopIndex() + 1));
  }

  public String in(String text) {
    return text.substring(start, end);
  }

  boolean contains(int offset) {
    return start <= offset && offset < end;
  }
}
