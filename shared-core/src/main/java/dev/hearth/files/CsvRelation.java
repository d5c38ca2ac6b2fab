package dev.hearth.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.hearth.files.CsvDialect.Line;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The SQL that reads CSV files of a known layout. It checks every row against the layout, so it
 * fails rather than misreads, also after the files have changed.
 *
 * <p>There are three ways to the cells: small files are split whole, large ones by line and in
 * parallel, and large ones with line breaks in cells by Spark's streaming reader.
 */
final class CsvRelation {
  private static final long SMALL = 4L << 20;
  private static final long MEDIUM = 32L << 20;

  /** How much larger a compressed file is taken to be. */
  private static final int PACKING = 8;

  /**
   * Rows of cells as text.
   *
   * @param place the expression that tells where a row stands
   */
  private record Cells(String sql, String place) {}

  private final Source source;
  private final CsvLayout layout;
  private final CsvDialect dialect;
  private final Partitions partitions;
  private final boolean stored;
  private final boolean strict;
  private final String carried;

  CsvRelation(Source source, CsvLayout layout, boolean stored) {
    this.source = source;
    this.layout = layout;
    this.dialect = layout.dialect();
    this.partitions = Partitions.of(source);
    this.stored = stored;
    this.strict = layout.mode().equals("FAILFAST");
    this.carried =
        partitions.columns().stream().map(column -> ", " + Sql.name(column)).collect(joining());
  }

  Relation relation() {
    Cells cells = cells();
    List<String> columns = new ArrayList<>();
    List<String> conditions = new ArrayList<>();
    for (CsvLayout.Field field : layout.fields()) {
      if (partitions.columns().stream().anyMatch(field.name()::equalsIgnoreCase)) {
        // As in Spark, the folder's name wins.
        continue;
      }
      String cell = cell(field.index());
      if (layout.options().has("nullValue")) {
        cell = "nullif(" + cell + ", " + Sql.text(layout.options().get("nullValue", "")) + ")";
      }
      String failure =
          Sql.failure(
              "%s has '%s' where the column "
                  + field.name()
                  + " is "
                  + field.type().type()
                  + ". Give the column a type in the option schema, or set nullValue, decimal or dateFormat.",
              cells.place(),
              "left(" + cell + ", 80)");
      String value = field.type().sql(cell, strict ? failure : "NULL");
      columns.add(value + " AS " + Sql.name(field.name()));
      if (layout.mode().equals("DROPMALFORMED") && !field.type().isText()) {
        conditions.add("(" + value + " IS NOT NULL OR coalesce(trim(" + cell + "), '') = '')");
      }
    }
    for (int i = layout.fields().size(); strict && i < layout.width(); i++) {
      conditions.add(
          Sql.unless(
              "trim(" + cell(i) + ") <> ''",
              Sql.failure(
                  "%s has '%s' in a column without a name. Name it in the header.",
                  cells.place(), cell(i))));
    }
    return new Relation(
        "(SELECT "
            + String.join(", ", columns)
            + carried
            + " FROM "
            + cells.sql()
            + Sql.where(conditions)
            + ")",
        layout.chosen());
  }

  private static String cell(int index) {
    return "_cell" + index;
  }

  private String cellNames(String ending) {
    return IntStream.range(0, layout.width())
        .mapToObj(i -> cell(i) + ending)
        .collect(joining(", "));
  }

  private Cells cells() {
    long largest =
        source.files().stream()
            .mapToLong(file -> file.size() * (file.name().compression() == null ? 1 : PACKING))
            .max()
            .orElse(0);
    boolean wholeWorks =
        source.takesOptions()
            || source.files().stream().allMatch(file -> file.name().compression() == null);
    boolean linesWork = !layout.multiLine() && !layout.encoding().isWide() && !layout.needsPlaces();
    // By line, a row that equals the header would be taken for it.
    long wholeUpTo = linesWork && layout.width() > 1 ? SMALL : MEDIUM;
    if (source.isUpload() || (largest <= wholeUpTo && wholeWorks)) {
      return parsed(whole(), "concat(file, ', row ', _index + 1)");
    }
    if (linesWork) {
      return parsed(
          byLine(),
          "concat(file, "
              + Sql.text(FileAdvice.ROW_START)
              + ", left(value, "
              + Sql.ROW_SHOWN
              + "), "
              + Sql.text(FileAdvice.ROW_END)
              + ")");
    }
    boolean streams =
        layout.above().isEmpty()
            && partitions.columns().isEmpty()
            && !layout.skipsTotal()
            && source.takesOptions();
    return streams ? streamed() : parsed(whole(), "concat(file, ', row ', _index + 1)");
  }

  /** Rows of {@code file}, {@code _index} and {@code value}, below the header. */
  private String whole() {
    TextEncoding encoding = layout.encoding();
    List<String> checks = new ArrayList<>();
    encoding
        .becameUtf8("content")
        .filter(condition -> stored)
        .ifPresent(condition -> checks.add(Sql.unless(condition, encoding.failure("file"))));
    String files =
        "(SELECT file%s, regexp_extract_all(%s, %s, 1) AS _records FROM %s%s)"
            .formatted(
                carried,
                encoding.decodeFile("content"),
                Sql.text(dialect.records()),
                source.contents(partitions, stored),
                Sql.where(checks));
    int skip = layout.above().size();
    String records = "_records";
    if (layout.header() != null) {
      String found = "try_element_at(_records, " + (skip + 1) + ")";
      records =
          "CASE WHEN size(_records) = 0 OR "
              + isHeader(found)
              + " THEN _records ELSE "
              + otherHeader("file", found)
              + " END";
    }
    return "(SELECT file%s, _index, value FROM %s LATERAL VIEW posexplode(%s) _rows AS _index, value WHERE _index >= %d)"
        .formatted(carried, files, records, layout.header() == null ? skip : skip + 1);
  }

  private String headerText() {
    return Objects.requireNonNull(layout.header()).text();
  }

  private String isHeader(String record) {
    return "translate("
        + record
        + ", '\" ', '') = "
        + Sql.text(headerText().replaceAll("[\" ]", ""));
  }

  private String otherHeader(String file, String found) {
    return Sql.failure(
        "%s has '%s' where the header "
            + Sql.shown(headerText())
            + " should be. If the file has changed, read it again.",
        file,
        "left(" + found + ", 80)");
  }

  /** Rows of {@code file} and {@code value}, without the lines that equal those above the data. */
  private String byLine() {
    List<String> checks = new ArrayList<>(partitions.checks(stored));
    layout
        .encoding()
        .becameUtf8("value")
        .filter(condition -> stored && layout.complete())
        .ifPresent(
            condition -> checks.add(Sql.unless(condition, layout.encoding().failure(Sql.FILE))));
    String lines =
        "(SELECT %s AS file%s, %s AS value FROM %s%s)"
            .formatted(
                Sql.FILE,
                partitions.selected(),
                layout.encoding().decode("value"),
                source.relation("text", Map.of()),
                Sql.where(checks));
    List<String> conditions = new ArrayList<>(startIsUnchanged());
    List<String> above =
        layout.above().stream()
            .map(Line::text)
            .filter(text -> !text.isBlank())
            .map(Sql::text)
            .toList();
    if (!above.isEmpty()) {
      conditions.add("value NOT IN (" + String.join(", ", above) + ")");
    }
    Line header = layout.header();
    if (header != null) {
      List<String> names =
          header.filled().stream()
              .distinct()
              .filter(name -> name.matches("[^\"]+"))
              .sorted(Comparator.comparingInt(name -> -name.length()))
              .limit(8)
              .toList();
      String holdsNames =
          names.stream()
              .map(name -> "contains(value, " + Sql.text(name) + ") AND ")
              .collect(joining());
      String hasNames =
          names.stream()
              .map(name -> "(?=(?:.*[^\\p{L}\\d])?" + CsvDialect.literal(name) + "(?![\\p{L}\\d]))")
              .collect(joining("", "\\A", ""));
      // A line with all the names in another order is the header of a file with other columns.
      String other =
          names.size() > 1 && source.files().size() > 1
              ? " WHEN "
                  + holdsNames
                  + Sql.matches("value", hasNames)
                  + " THEN "
                  + otherHeader("file", "value")
              : "";
      conditions.add(
          "CASE WHEN " + holdsNames + isHeader("value") + " THEN false" + other + " ELSE true END");
    }
    return "(SELECT * FROM " + lines + Sql.where(conditions) + ")";
  }

  /** For a view whose rows have no known place: a look at the first lines alone. */
  private List<String> startIsUnchanged() {
    if (!stored
        || layout.header() == null
        || layout.encoding().isWide()
        || headerText().lines().count() > 1) {
      return List.of();
    }
    String lines =
        "(SELECT "
            + layout.encoding().decode("value")
            + " AS value FROM "
            + source.relation("text", Map.of())
            + " LIMIT "
            + Objects.requireNonNull(layout.header()).line()
            + ")";
    String above =
        layout.above().stream()
            .map(line -> " OR value = " + Sql.text(line.text()))
            .collect(joining());
    return List.of(
        "(SELECT CASE WHEN count_if(NOT (%s%s)) = 0 THEN true ELSE %s END FROM %s)"
            .formatted(
                isHeader("value"),
                above,
                otherHeader(Sql.text(source.shown()), "first(value)"),
                lines));
  }

  /** Checks the records and splits them into cells. Counting them needs only the check. */
  private Cells parsed(String records, String place) {
    String separator = Sql.text(dialect.separator());
    StringBuilder check = new StringBuilder("CASE");
    if (!layout.keepsEmptyRows()) {
      check.append(
          " WHEN (value < '!' OR startswith(value, "
              + separator
              + ")) AND "
              + Sql.matches("value", dialect.empty())
              + " THEN false");
    } else if (layout.width() > 1) {
      check.append(" WHEN value = '' THEN false");
    }
    if (!layout.options().get("comment", "").isEmpty()) {
      check.append(
          " WHEN startswith(value, "
              + Sql.text(layout.options().get("comment", ""))
              + ") THEN false");
    }
    if (layout.header() != null && !layout.verbatim() && layout.width() > 1) {
      check.append(" WHEN value = " + Sql.text(headerText()) + " THEN false");
    }
    if (layout.skipsTotal()) {
      check.append(" WHEN " + Sql.matches("value", TotalRow.regex(dialect)) + " THEN false");
    } else if (!layout.complete() && !layout.verbatim() && !layout.options().has("skipTotal")) {
      check.append(
          " WHEN contains(value, %s) AND %s THEN %s"
              .formatted(
                  Sql.text(dialect.separator().repeat(2)),
                  Sql.matches(
                      "value", TotalRow.regex(dialect) + CsvDialect.literal(dialect.separator())),
                  Sql.failure(
                      "%s looks like a row of totals. Set the option skipTotal to true to leave it out, or to false to read it.",
                      place)));
    }
    layout
        .encoding()
        .garbled("value")
        .ifPresent(
            garbled ->
                check.append(" WHEN " + garbled + " THEN " + layout.encoding().failure(place)));
    check.append(" WHEN " + fits() + " THEN true ELSE " + misfit(place) + " END");
    String options =
        dialect.sparkOptions().entrySet().stream()
            .map(option -> Sql.text(option.getKey()) + ", " + Sql.text(option.getValue()))
            .collect(joining(", "));
    // Conditions on the columns cannot pass below a generator, so each record is parsed once.
    return new Cells(
        "(SELECT * FROM %s WHERE %s) LATERAL VIEW inline(array(from_csv(value, %s, map(%s)))) _cells AS %s"
            .formatted(records, check, Sql.text(cellNames(" string")), options, cellNames("")),
        place);
  }

  private String fits() {
    int separatorBytes = (layout.width() - 1) * dialect.separator().getBytes(UTF_8).length;
    String counted =
        "octet_length(value) - octet_length(replace(value, "
            + Sql.text(dialect.separator())
            + ", '')) = "
            + separatorBytes;
    return dialect.quote().isEmpty()
        ? counted
        : "IF(contains(value, %s), %s, %s)"
            .formatted(
                Sql.text(dialect.quote()),
                Sql.matches("value", dialect.wellFormed(layout.width())),
                counted);
  }

  private String misfit(String place) {
    return strict
        ? Sql.failure(
            "%s does not have "
                + layout.width()
                + " cells with closed quotes: '%s'. "
                + CsvDetection.RAGGED_ADVICE,
            place,
            "left(value, 80)")
        : Boolean.toString(layout.mode().equals("PERMISSIVE"));
  }

  private Cells streamed() {
    Map<String, String> options = dialect.sparkOptions();
    options.putAll(
        Map.of(
            FileStep.DETECT,
            "false",
            "header",
            Boolean.toString(layout.header() != null),
            "multiLine",
            "true",
            "enforceSchema",
            Boolean.toString(
                layout.header() == null
                    || layout.header().filled().stream().distinct().count() < layout.width()),
            "columnPruning",
            "false",
            "unescapedQuoteHandling",
            strict ? "RAISE_ERROR" : "STOP_AT_DELIMITER",
            "encoding",
            layout.encoding().charset().name(),
            "mode",
            layout.mode()));
    if (layout.options().has("comment")) {
      options.put("comment", layout.options().get("comment", ""));
    }
    String place = Sql.text(source.shown());
    String all = "concat_ws('', " + cellNames("") + ")";
    List<String> conditions = new ArrayList<>(startIsUnchanged());
    layout
        .encoding()
        .garbled(all)
        .ifPresent(
            garbled -> conditions.add(Sql.unless(garbled, layout.encoding().failure(place))));
    if (!layout.keepsEmptyRows()) {
      conditions.add("coalesce(" + cellNames("") + ") IS NOT NULL");
    }
    return new Cells(
        "(SELECT * FROM %s AS _file (%s)%s)"
            .formatted(source.relation("csv", options), cellNames(""), Sql.where(conditions)),
        place);
  }
}
