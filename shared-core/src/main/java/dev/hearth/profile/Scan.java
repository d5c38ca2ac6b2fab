package dev.hearth.profile;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.hearth.profile.Field.Input;
import dev.hearth.profile.Field.Level;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The one query that measures every field.
 *
 * <p>Each row of the source becomes a few rows of typed slots: one for each band of its columns,
 * and one for each entry of its arrays and maps. The slots are then aggregated by band. So entries
 * need no scan of their own, and a thousand columns cost Spark's planner no more than a few dozen.
 */
final class Scan {
  /** Up to this many fields go into one band, which spares a flat table the turning into rows. */
  private static final int ONE_BAND = 32;

  /** Spark sorts its input once an aggregate of sketches has 128 groups. */
  private static final int MOST_BANDS = 100;

  private static final int FIELDS_A_BAND = 12;

  /** Where an input's figures are in the result. */
  record Place(int band, int slot) {}

  private record Band(Level level, Map<Integer, String> sqlBySlot) {}

  private final List<Measure> slots = new ArrayList<>();
  private final List<Band> bands = new ArrayList<>();
  private final IdentityHashMap<Input, Place> places = new IdentityHashMap<>();

  Scan(List<Field> fields) {
    fields.stream()
        .collect(groupingBy(Field::level, LinkedHashMap::new, toList()))
        .forEach(this::deal);
    if (bands.isEmpty()) {
      bands.add(new Band(Level.ROW, Map.of()));
    }
  }

  /** Deals out fields type by type, so that every band needs about the same slots. */
  private void deal(Level level, List<Field> fields) {
    int count =
        fields.size() <= ONE_BAND ? 1 : Math.min(MOST_BANDS, fields.size() / FIELDS_A_BAND + 1);
    int first = bands.size();
    IntStream.range(0, count).forEach(unused -> bands.add(new Band(level, new HashMap<>())));
    List<Field> byType =
        fields.stream()
            .sorted(Comparator.comparing(field -> field.inputs().get(0).measure().toString()))
            .toList();
    for (int i = 0; i < byType.size(); i++) {
      for (Input input : byType.get(i).inputs()) {
        assign(input, first + i % count);
      }
    }
  }

  private void assign(Input input, int band) {
    Map<Integer, String> taken = bands.get(band).sqlBySlot();
    int slot = 0;
    while (slot < slots.size()
        && (taken.containsKey(slot) || !slots.get(slot).equals(input.measure()))) {
      slot++;
    }
    if (slot == slots.size()) {
      slots.add(input.measure());
    }
    taken.put(slot, input.sql());
    places.put(input, new Place(band, slot));
  }

  Place place(Input input) {
    return Objects.requireNonNull(places.get(input));
  }

  /** What goes before the source. The result has the band, its count, then a struct a slot. */
  String before(Sketches sketches) {
    String figures =
        IntStream.range(0, slots.size())
            .mapToObj(
                slot -> ", " + slots.get(slot).aggregate("s" + slot, sketches) + " AS f" + slot)
            .collect(joining());
    return "SELECT band, count(*)" + figures + " FROM (SELECT " + slotRows() + " FROM (\n";
  }

  /** What goes after a source with this many columns. */
  String after(int columns) {
    String aliases = IntStream.range(0, columns).mapToObj(Fields::alias).collect(joining(", "));
    return "\n) AS source" + (columns == 0 ? "" : "(" + aliases + ")") + ") GROUP BY band";
  }

  private String slotRows() {
    if (bands.size() == 1) {
      return slotRow(0);
    }
    return IntStream.range(0, bands.size())
        .boxed()
        .collect(groupingBy(band -> bands.get(band).level(), LinkedHashMap::new, toList()))
        .entrySet()
        .stream()
        .map(level -> level.getKey().perRow(array(level.getValue())))
        .collect(joining(", ", "inline(concat(", "))"));
  }

  private String array(List<Integer> someBands) {
    return someBands.stream()
        .map(band -> "struct(" + slotRow(band) + ")")
        .collect(joining(", ", "array(", ")"));
  }

  private String slotRow(int band) {
    Map<Integer, String> taken = bands.get(band).sqlBySlot();
    return IntStream.range(0, slots.size())
        .mapToObj(slot -> ", " + taken.getOrDefault(slot, "NULL") + " AS s" + slot)
        .collect(joining("", band + " AS band", ""));
  }
}
