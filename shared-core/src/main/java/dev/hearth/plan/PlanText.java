package dev.hearth.plan;

import static java.util.stream.Collectors.joining;

import dev.hearth.error.Secrets;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes out of Spark's plans what means nothing to a reader, and bounds what is long. */
final class PlanText {
  private static final int MOST_ITEMS = 25;
  private static final int LONGEST_LINE = 1500;

  private static final Pattern ID = Pattern.compile("(?<!\\w)(\\w*+)#\\d++L?(?!\\w|#\\d)");
  private static final Pattern LIST = Pattern.compile("\\[|struct<");
  private static final Pattern NOISE =
      Pattern.compile(
          ",? \\[(plan_id=|id=#)\\d+]|, ENSURE_REQUIREMENTS| isFinalPlan=false| Batched: \\w+,"
              + "|(?<=\\w)@\\p{XDigit}{6,8}(?=,|$)|org\\.apache\\.spark\\.sql\\.([a-z0-9]+\\.)+"
              + "| (Data|Partition|Pushed)Filters: \\[],| \\[codegen id : \\d+]");
  private static final Pattern IDLE_LINE =
      Pattern.compile(
          "(Input|Aggregate Attributes) ?(\\[\\d+])?: .*|Batched: \\w+|Arguments:"
              + "|Join condition: None|(Keys|Functions|Output|Results): \\[]|");
  private static final Pattern BARE_HEADING =
      Pattern.compile("(?m)^\\(\\d+\\) .*(\\n(?=\\(\\d+\\) |=)|\\z)");
  private static final Pattern CODE_MARGIN = Pattern.compile("(?m)^/\\* \\d+ \\*/ *");

  /** Text such as {@code order#12} that the user wrote, and that only looks like an id. */
  private final Set<String> typed;

  PlanText(String userText) {
    typed = ID.matcher(userText).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  /** A whole plan in any of Spark's modes. */
  String plan(String text) {
    String lines =
        CODE_MARGIN
            .matcher(Secrets.mask(text))
            .replaceAll("")
            .lines()
            .map(line -> tidy(line, LONGEST_LINE))
            .filter(line -> !IDLE_LINE.matcher(line).matches())
            .collect(joining("\n"));
    return BARE_HEADING.matcher(lines).replaceAll("").strip();
  }

  /** A piece of a plan, to stand in a sentence or beside an operator. */
  String phrase(String text) {
    return tidy(Secrets.mask(text).replace('\n', ' '), 200);
  }

  private String tidy(String line, int longest) {
    String plain =
        ID.matcher(NOISE.matcher(line).replaceAll(""))
            .replaceAll(id -> typed.contains(id.group()) ? "$0" : "$1");
    String brief = shortLists(plain, longest).stripTrailing();
    if (brief.length() <= longest) {
      return brief;
    }
    int end = Character.isLowSurrogate(brief.charAt(longest)) ? longest - 1 : longest;
    return brief.substring(0, end) + "... (" + (brief.length() - end) + " more characters)";
  }

  private static String shortLists(String line, int longest) {
    StringBuilder brief = new StringBuilder();
    Matcher opening = LIST.matcher(line);
    int done = 0;
    while (brief.length() <= longest && opening.find(done)) {
      brief.append(line, done, opening.end());
      done = opening.end();
      String list = Brackets.inside(line, done - 1);
      List<String> items =
          opening.group().equals("[") ? Brackets.items(list) : Brackets.fields(list);
      if (items.size() > MOST_ITEMS + 1) {
        brief.append(String.join(", ", items.subList(0, MOST_ITEMS)));
        brief.append(", ... ").append(items.size() - MOST_ITEMS).append(" more");
        done += list.length();
      }
    }
    return brief.append(line, done, line.length()).toString();
  }
}
