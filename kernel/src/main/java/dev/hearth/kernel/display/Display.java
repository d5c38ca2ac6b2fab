package dev.hearth.kernel.display;

import java.util.Map;

/** One output, in each of the forms that a client may choose from, by MIME type. */
public record Display(Map<String, Object> data) {
  /** The most characters of data in one output: a browser gets slow beyond it. */
  public static final int MAX_CHARACTERS = 1_000_000;

  /** Text whose lines matter. */
  public static Display text(String text) {
    return Fragment.block(text).display();
  }

  /** A quiet line, such as a statement's outcome. */
  public static Display remark(String text) {
    return Fragment.remark(text).display();
  }

  /** What the reader should know beside a result. */
  public static Display note(String text) {
    return new Fragment("Note: " + text, "<div class=\"h-note\">" + Html.escape(text) + "</div>")
        .display();
  }

  public String plainText() {
    return String.valueOf(data.get("text/plain"));
  }
}
