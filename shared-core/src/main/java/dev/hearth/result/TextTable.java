package dev.hearth.result;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as aligned text. Nothing is cut; control characters are spelled out. */
final class TextTable {
  /** Columns are sized from the first rows, so that the rest can stream. */
  private static final int SIZING_ROWS = 1000;

  private static final int SIZING_CHARACTERS = 1 << 20;

  /** One long cell runs over its column, instead of widening every line. */
  private static final int WIDEST = 120;

  private final List<Column> columns;
  private final int[] widths;
  private final Writer out;

  private TextTable(List<Column> columns, Writer out) {
    this.columns = columns;
    this.widths = new int[columns.size()];
    this.out = out;
  }

  static void write(Rows rows, Writer out) throws IOException {
    TextTable table = new TextTable(rows.columns(), out);
    List<List<String>> first = new ArrayList<>();
    first.add(rows.columns().stream().map(column -> visible(column.name())).toList());
    long held = table.widen(first.get(0));
    while (first.size() <= SIZING_ROWS && held < SIZING_CHARACTERS && rows.hasNext()) {
      List<String> cells = cells(rows.next());
      held += table.widen(cells);
      first.add(cells);
    }
    table.line(first.get(0));
    table.rule();
    for (List<String> cells : first.subList(1, first.size())) {
      table.line(cells);
    }
    long count = first.size() - 1L;
    for (; rows.hasNext(); count++) {
      table.line(cells(rows.next()));
    }
    out.write("(" + count + (count == 1 ? " row" : " rows"));
    out.write(rows.truncated() ? "; more exist)\n" : ")\n");
    out.flush();
  }

  private long widen(List<String> cells) {
    long characters = 0;
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(WIDEST, width(cells.get(i))));
      characters += cells.get(i).length();
    }
    return characters;
  }

  private void line(List<String> cells) throws IOException {
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
      out.write(i == 0 ? " " : " | ");
      if (columns.get(i).type().isNumeric()) {
        out.write(padding + cells.get(i));
      } else {
        out.write(i == widths.length - 1 ? cells.get(i) : cells.get(i) + padding);
      }
    }
    out.write('\n');
  }

  private void rule() throws IOException {
    for (int i = 0; i < widths.length; i++) {
      out.write((i == 0 ? "" : "+") + "-".repeat(widths[i] + 2));
    }
    out.write('\n');
  }

  private static List<String> cells(Row row) {
    List<String> cells = new ArrayList<>(row.columns().size());
    for (int i = 0; i < row.columns().size(); i++) {
      cells.add(cell(row.text(i)));
    }
    return cells;
  }

  private static String cell(@Nullable String text) {
    if (text == null) {
      return "NULL";
    }
    return text.equals("NULL") ? "\"NULL\"" : visible(text);
  }

  /** A line break would pass for a new row, and an escape would drive the terminal. */
  private static String visible(String text) {
    StringBuilder shown = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> shown.append("\\n");
        case '\r' -> shown.append("\\r");
        case '\t' -> shown.append("\\t");
        default -> {
          if (Character.isISOControl(c)) {
            shown.append(String.format("\\u%04x", (int) c));
          } else {
            shown.append(c);
          }
        }
      }
    }
    return shown.toString();
  }

  private static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      width += point < 0x300 ? 1 : terminalCells(point);
      i += Character.charCount(point);
    }
    return width;
  }

  private static int terminalCells(int point) {
    int type = Character.getType(point);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    int width = UCharacter.getIntPropertyValue(point, UProperty.EAST_ASIAN_WIDTH);
    return width == UCharacter.EastAsianWidth.WIDE || width == UCharacter.EastAsianWidth.FULLWIDTH
        ? 2
        : 1;
  }
}
