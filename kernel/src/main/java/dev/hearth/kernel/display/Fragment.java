package dev.hearth.kernel.display;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;

/** A part of an output, as plain text and as HTML. */
public record Fragment(String text, String html) {
  public static Fragment block(String text) {
    String shown = Wording.cut(text.stripTrailing(), Display.MAX_CHARACTERS);
    return new Fragment(shown, "<pre>" + Html.escape(shown) + "</pre>");
  }

  public static Fragment remark(String text) {
    return new Fragment(text, "<div class=\"h-dim h-foot\">" + Html.escape(text) + "</div>");
  }

  public static Fragment heading(String text) {
    return new Fragment(text + ":", "<div class=\"h-head\">" + Html.escape(text) + "</div>");
  }

  public static Fragment join(List<Fragment> parts) {
    return new Fragment(
        parts.stream().map(Fragment::text).collect(joining("\n")),
        parts.stream().map(Fragment::html).collect(joining()));
  }

  public Display display() {
    return new Display(Map.of("text/plain", text, "text/html", Html.document(html)));
  }
}
