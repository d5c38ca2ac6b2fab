package dev.hearth.changes;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hearth.changes.Change.Sample;
import dev.hearth.changes.Change.SampleRow;
import dev.hearth.changes.ChangeView.TableView;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change as a diff. Only Hearth's own lines start at the margin, and control characters are
 * spelled out, so that no statement, reason or value can pass for a part of the preview.
 */
final class ChangeText {
  private static final int MOST_COLUMNS = 8;
  private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private ChangeText() {}

  static String of(ChangeView change) {
    List<String> lines = new ArrayList<>();
    lines.add("Change %d, %s, by %s".formatted(change.id(), change.state(), change.client()));
    if (change.reason() != null) {
      lines.add("Reason: " + change.reason());
    }
    change.sql().strip().lines().forEach(line -> lines.add("    " + line.replace("\t", "  ")));
    for (TableView table : change.tables()) {
      lines.add("");
      lines.add(summary(table));
      lines.addAll(Objects.requireNonNullElse(table.definition(), List.of()));
      if (table.sample() != null) {
        lines.addAll(rows(table.sample(), table));
      }
    }
    List<String> last = new ArrayList<>(Objects.requireNonNullElse(change.notes(), List.of()));
    if (change.tables().isEmpty() && last.isEmpty()) {
      last.add("No table or file differs.");
    }
    if (change.cannotBeUndone() != null) {
      last.add("This cannot be undone. " + change.cannotBeUndone());
    }
    if (change.decision() != null) {
      last.add(change.decision());
    }
    if (!last.isEmpty()) {
      lines.add("");
      lines.addAll(last);
    }
    return lines.stream().map(ChangeText::visible).collect(joining("\n"));
  }

  static String summary(TableView table) {
    List<String> parts = new ArrayList<>();
    if (table.outcome() != null) {
      parts.add(table.outcome());
    }
    count(table.inserted(), "inserted", parts);
    count(table.updated(), "updated", parts);
    if (table.changedColumns() != null && !parts.isEmpty()) {
      parts.add(
          parts.remove(parts.size() - 1) + " (" + String.join(", ", table.changedColumns()) + ")");
    }
    count(table.deleted(), "deleted", parts);
    boolean counted =
        table.inserted() != null && table.updated() != null && table.deleted() != null;
    boolean hasRows = table.kind() == null || table.kind().equals("files");
    if (hasRows && (!counted || parts.isEmpty())) {
      boolean partly = parts.size() > (table.outcome() == null ? 0 : 1);
      parts.add(counted ? "no rows changed" : (partly ? "other " : "") + "rows not counted");
    }
    if (table.versionBefore() != null && table.versionAfter() != null) {
      parts.add("version " + table.versionBefore() + " to " + table.versionAfter());
    }
    return (hasRows ? "" : table.kind() + " ")
        + table.name()
        + ": "
        + (parts.isEmpty() ? "changed" : String.join(", ", parts));
  }

  private static void count(@Nullable Long rows, String what, List<String> parts) {
    if (rows != null && rows > 0) {
      parts.add(String.format(Locale.ROOT, "%,d %s %s", rows, rows == 1 ? "row" : "rows", what));
    }
  }

  private static List<String> rows(Sample sample, TableView table) {
    if (sample.rows().isEmpty()) {
      return List.of("The rows are the same as before.");
    }
    // Changed columns always show, and the first of the others.
    List<String> changed = Objects.requireNonNullElse(table.changedColumns(), List.of());
    List<Integer> shown =
        IntStream.range(0, sample.columns().size())
            .filter(i -> i < MOST_COLUMNS || changed.contains(sample.columns().get(i)))
            .boxed()
            .toList();
    List<List<String>> grid = new ArrayList<>();
    grid.add(line(" ", shown, sample.columns()::get));
    for (SampleRow row : sample.rows()) {
      List<JsonNode> old = row.old();
      List<JsonNode> now = row.now();
      if (old != null && now != null) {
        grid.add(
            line(
                "~",
                shown,
                i ->
                    old.get(i).equals(now.get(i))
                        ? cell(now.get(i))
                        : cell(old.get(i)) + " → " + cell(now.get(i))));
      } else {
        List<JsonNode> only = Objects.requireNonNull(old == null ? now : old);
        grid.add(line(old == null ? "+" : "-", shown, i -> cell(only.get(i))));
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> cells : grid) {
      StringBuilder line = new StringBuilder(cells.get(0) + " ");
      for (int i = 1; i < cells.size(); i++) {
        int column = i;
        int width =
            Math.min(40, grid.stream().mapToInt(row -> row.get(column).length()).max().orElse(0));
        line.append(cells.get(i))
            .append(" ".repeat(2 + Math.max(0, width - cells.get(i).length())));
      }
      lines.add(line.toString().stripTrailing());
    }
    long all =
        Stream.of(table.inserted(), table.updated(), table.deleted())
            .mapToLong(count -> count == null ? 0 : count)
            .sum();
    int hidden = sample.columns().size() - shown.size();
    if (all > sample.rows().size() || hidden > 0) {
      lines.add(
          "  (a sample" + (hidden > 0 ? "; " + hidden + " more columns are in its JSON)" : ")"));
    }
    return lines;
  }

  private static List<String> line(
      String sign, List<Integer> columns, Function<Integer, String> cell) {
    return Stream.concat(Stream.of(sign), columns.stream().map(cell).map(ChangeText::visible))
        .toList();
  }

  /** Quotes tell a text from NULL, and show where it is empty or padded. */
  private static String cell(JsonNode value) {
    String text = plain(value);
    return value.isTextual() && text.matches("(?s)NULL|\\s.*|.*\\s|") ? "'" + text + "'" : text;
  }

  static String plain(JsonNode value) {
    return value.isNull() ? "NULL" : value.isTextual() ? value.asText() : value.toString();
  }

  static String visible(String text) {
    return UNSEEN
        .matcher(text)
        .replaceAll(
            found ->
                found.group().equals("\n")
                    ? "\\\\n"
                    : "\\\\u%04x".formatted(found.group().codePointAt(0)));
  }
}
