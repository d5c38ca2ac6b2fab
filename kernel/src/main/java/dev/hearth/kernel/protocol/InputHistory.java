package dev.hearth.kernel.protocol;

import dev.hearth.error.Secrets;
import io.github.spencerpark.jupyter.messages.request.HistoryRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The latest cells that this kernel ran, for a console's arrow keys. Nothing is stored. */
final class InputHistory {
  private static final int MAX_CELLS = 1000;
  private static final int MAX_CELL_CHARACTERS = 20_000;
  private static final int SESSION = 1;

  private record Entry(int number, String code) {}

  private final Deque<Entry> entries = new ArrayDeque<>();

  synchronized void add(int number, String code) {
    if (code.length() <= MAX_CELL_CHARACTERS) {
      entries.add(new Entry(number, code));
    }
    if (entries.size() > MAX_CELLS) {
      entries.remove();
    }
  }

  /** The matching cells, oldest first, as the protocol's triples. */
  synchronized List<List<Object>> find(HistoryRequest request) {
    List<Entry> found =
        entries.stream()
            .map(entry -> new Entry(entry.number(), Secrets.mask(entry.code())))
            .toList();
    if (request instanceof HistoryRequest.Tail tail) {
      found = last(found, tail.getMaxReturnLength());
    } else if (request instanceof HistoryRequest.Range range) {
      found = found.stream().filter(entry -> isIn(range, entry.number())).toList();
    } else if (request instanceof HistoryRequest.Search search) {
      found = last(search(found, search), search.getMaxReturnLength());
    }
    return found.stream()
        .map(
            entry ->
                List.<Object>of(
                    SESSION,
                    entry.number(),
                    request.includeOutput() ? List.of(entry.code(), "") : entry.code()))
        .toList();
  }

  /** Session 0 is the current one, and a stop of 0 was left out. */
  private static boolean isIn(HistoryRequest.Range range, int number) {
    return (range.getSessionIndex() == 0 || range.getSessionIndex() == SESSION)
        && number >= range.getStart()
        && (range.getStop() == 0 || number < range.getStop());
  }

  private static List<Entry> search(List<Entry> all, HistoryRequest.Search search) {
    String glob = Objects.requireNonNullElse(search.getPattern(), "*");
    // An atomic group takes the first fit after each star, so that nothing is tried twice.
    String[] pieces = glob.split("\\*", -1);
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < pieces.length; i++) {
      String piece = Pattern.quote(pieces[i]).replace("?", "\\E.\\Q");
      regex.append(i == 0 ? piece : i == pieces.length - 1 ? ".*" + piece : "(?>.*?" + piece + ")");
    }
    Predicate<String> matches =
        Pattern.compile(regex.toString(), Pattern.DOTALL).asMatchPredicate();
    Map<Object, Entry> found = new LinkedHashMap<>();
    for (Entry entry : all) {
      if (matches.test(entry.code())) {
        Object key = search.filterUnique() ? entry.code() : entry;
        found.remove(key);
        found.put(key, entry);
      }
    }
    return List.copyOf(found.values());
  }

  private static List<Entry> last(List<Entry> all, int most) {
    return most <= 0 ? all : all.subList(Math.max(0, all.size() - most), all.size());
  }
}
