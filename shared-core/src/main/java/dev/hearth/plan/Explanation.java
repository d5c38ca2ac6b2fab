package dev.hearth.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * A statement's plan, and what deserves a look in it.
 *
 * @param plan Spark's text without its internal ids, and with long lists cut
 */
public record Explanation(List<Finding> findings, String plan) {
  private static final int MOST_FINDINGS = 12;

  public Explanation {
    findings = List.copyOf(findings);
  }

  /** The findings, then the plan. */
  public String text() {
    if (findings.isEmpty()) {
      return plan;
    }
    int more = findings.size() - MOST_FINDINGS;
    return findings.stream()
            .limit(MOST_FINDINGS)
            .map(finding -> "- " + finding + "\n")
            .collect(joining("", "== Findings ==\n", more > 0 ? "- and " + more + " more\n" : ""))
        + "\n"
        + plan;
  }

  /** The same, cut after the last whole line that fits, with a line that says what is missing. */
  public String text(int mostCharacters) {
    String whole = text();
    if (whole.length() <= mostCharacters) {
      return whole;
    }
    int end = whole.lastIndexOf('\n', mostCharacters) + 1;
    return whole.substring(0, end)
        + "... "
        + whole.substring(end).lines().count()
        + " more lines. Explain a part of the statement, or run EXPLAIN as SQL for Spark's whole"
        + " text.";
  }

  @Override
  public String toString() {
    return text();
  }
}
