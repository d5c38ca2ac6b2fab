package dev.hearth.error;

/**
 * A place in a text. Lines and columns count from 1, and columns count code points.
 *
 * @param source the whole text that the line and column refer to
 */
public record Position(String source, int line, int column) {
  private static final int EXCERPT_SIDE = 60;

  public Position {
    if (line < 1 || column < 1) {
      throw new IllegalArgumentException("lines and columns count from 1");
    }
  }

  /** The place of the {@code char} at {@code offset}; an offset past the end means the end. */
  public static Position at(String source, int offset) {
    int end = Math.max(0, Math.min(offset, source.length()));
    int lineStart = source.lastIndexOf('\n', end - 1) + 1;
    int line = 1 + (int) source.substring(0, lineStart).chars().filter(c -> c == '\n').count();
    return new Position(source, line, source.codePointCount(lineStart, end) + 1);
  }

  /** The index of this place's {@code char} in the source, kept within its line. */
  public int offset() {
    int start = lineStart();
    int length = source.codePointCount(start, lineEnd(start));
    return source.offsetByCodePoints(start, Math.min(column - 1, length));
  }

  /** The line, cut around this place if it is long, and under it a caret. */
  public String caret() {
    int start = lineStart();
    int end = lineEnd(start);
    int offset = offset();
    int from = step(offset, -Math.min(EXCERPT_SIDE, source.codePointCount(start, offset)));
    int to = step(offset, Math.min(EXCERPT_SIDE, source.codePointCount(offset, end)));
    String before = (from > start ? "..." : "") + source.substring(from, offset);
    String after = source.substring(offset, to) + (to < end ? "..." : "");
    return (before + after).replace('\t', ' ').stripTrailing()
        + "\n"
        + " ".repeat(before.codePointCount(0, before.length()))
        + "^";
  }

  private int step(int offset, int codePoints) {
    return source.offsetByCodePoints(offset, codePoints);
  }

  private int lineStart() {
    int start = 0;
    for (int passed = 1; passed < line && source.indexOf('\n', start) >= 0; passed++) {
      start = source.indexOf('\n', start) + 1;
    }
    return start;
  }

  private int lineEnd(int lineStart) {
    int end = source.indexOf('\n', lineStart);
    return end < 0 ? source.length() : end;
  }

  @Override
  public String toString() {
    return "line " + line + ", column " + column;
  }
}
