package dev.hearth.kernel.display;

/** The markup that every output shares. */
final class Html {
  /** Colours are inherited or translucent, so that they suit any theme of any client. */
  private static final String STYLE =
      """
      div.hearth .h-scroll{max-height:27em;overflow:auto;width:fit-content;max-width:100%}
      div.hearth.hearth table{border-collapse:separate;border-spacing:0;margin:0;table-layout:auto;\
      font-size:13px;font-variant-numeric:tabular-nums}
      div.hearth.hearth table tr{background:none}
      div.hearth.hearth tbody tr:hover{background:#8882}
      div.hearth.hearth table :is(td,th){text-align:left;vertical-align:top;padding:4px 12px;\
      white-space:pre;border:0;border-bottom:1px solid #8883}
      div.hearth.hearth thead th{position:sticky;top:0;z-index:1;border-bottom:1px solid #888a;\
      background:var(--jp-layout-color0,var(--vscode-editor-background,Canvas))}
      div.hearth.hearth table .h-num{text-align:right}
      div.hearth.hearth table .h-wrap{white-space:pre-wrap;overflow-wrap:anywhere}
      div.hearth.hearth tbody th{font-weight:400;opacity:.7}
      div.hearth small{font-size:11px;font-weight:400}
      div.hearth .h-dim{opacity:.65}
      div.hearth i.h-dim{font-size:11px;padding:1px 4px;border-radius:3px;background:#8883}
      div.hearth .h-foot{font-size:12px;padding:5px 12px}
      div.hearth .h-head{font-weight:600;font-size:13px;padding:10px 12px 2px}
      div.hearth .h-note{font-size:13px;padding:4px 10px;border-left:3px solid #f59f00;\
      background:#f59f0018;white-space:pre-wrap}
      div.hearth summary{cursor:pointer}
      div.hearth details div{white-space:pre-wrap;overflow-wrap:anywhere;padding:4px 0}
      div.hearth.hearth pre{margin:4px 12px;background:none;white-space:pre;overflow:auto}
      div.hearth table+.h-scroll{margin-top:14px}
      div.hearth progress{width:180px;height:14px;margin-right:10px;vertical-align:middle;\
      accent-color:#4c8bd9}
      """
          .replace("\n", "");

  private Html() {}

  /** The two last classes keep MathJax from reading dollar signs as mathematics. */
  static String document(String body) {
    return "<div class=\"hearth tex2jax_ignore mathjax_ignore\"><style>"
        + STYLE
        + "</style>"
        + body
        + "</div>";
  }

  /** Text as an element's content. A control character becomes its picture, such as ␀. */
  static String escape(String text) {
    StringBuilder html = new StringBuilder(text.length() + 16);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '&' -> html.append("&amp;");
        case '<' -> html.append("&lt;");
        case '>' -> html.append("&gt;");
        case '\n', '\t' -> html.append(c);
        default -> html.append(c < ' ' ? (char) ('␀' + c) : c);
      }
    }
    return html.toString();
  }
}
