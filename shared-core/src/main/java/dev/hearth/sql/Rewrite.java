package dev.hearth.sql;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A statement with some of its text replaced. Immutable. */
public final class Rewrite {
  /**
   * @param span a part of the statement's own text; an empty one inserts
   */
  record Edit(Span span, String text) {}

  private final Statement statement;
  private final List<Edit> edits;

  private Rewrite(Statement statement, List<Edit> edits) {
    this.statement = statement;
    this.edits = edits;
  }

  public static Rewrite of(Statement statement) {
    return new Rewrite(statement, List.of());
  }

  public Statement statement() {
    return statement;
  }

  /**
   * Adds an edit. The offsets are in {@link Statement#text}, whatever was replaced before.
   *
   * @throws IllegalArgumentException if it overlaps an earlier edit
   */
  public Rewrite replace(int start, int end, String text) {
    return replaceAll(List.of(new Edit(new Span(start, end), text)));
  }

  public Rewrite replace(Span span, String text) {
    return replaceAll(List.of(new Edit(span, text)));
  }

  /** Whether an edit has replaced any of this part of {@link Statement#text}. */
  public boolean touches(Span span) {
    return edits.stream()
        .anyMatch(edit -> edit.span().start() < span.end() && span.start() < edit.span().end());
  }

  /** The SQL to send. */
  public String text() {
    if (edits.isEmpty()) {
      return statement.text();
    }
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Edit edit : edits) {
      text.append(statement.text(), copied, edit.span().start()).append(edit.text());
      copied = edit.span().end();
    }
    return text.append(statement.text(), copied, statement.text().length()).toString();
  }

  /**
   * The offset in {@link Statement#source} of an offset in {@link #text}. Any place inside a
   * replacement maps to the start of what it replaced.
   */
  public int sourceOffset(int offsetInRewrittenText) {
    int grown = 0;
    for (Edit edit : edits) {
      int start = edit.span().start() + grown;
      if (offsetInRewrittenText < start) {
        break;
      }
      if (offsetInRewrittenText < start + edit.text().length()) {
        return statement.offset() + edit.span().start();
      }
      grown += edit.text().length() - (edit.span().end() - edit.span().start());
    }
    return statement.offset()
        + Math.max(0, Math.min(offsetInRewrittenText - grown, statement.text().length()));
  }

  Rewrite replaceAll(List<Edit> more) {
    List<Edit> all = new ArrayList<>(edits);
    all.addAll(more);
    all.sort(
        Comparator.comparingInt((Edit edit) -> edit.span().start())
            .thenComparingInt(edit -> edit.span().end()));
    int free = 0;
    for (Edit edit : all) {
      if (edit.span().start() < free || edit.span().end() > statement.text().length()) {
        throw new IllegalArgumentException(
            edit.span() + " overlaps another edit or the statement's end");
      }
      free = edit.span().end();
    }
    return new Rewrite(statement, all);
  }
}
