package dev.hearth.rules;

import java.util.List;

/**
 * What a pack made of one fact, and why.
 *
 * @param notFired every other rule, in the order in which they were taken
 */
public record Simulation(Outcome outcome, List<Miss> notFired) {
  /** A rule that did not fire, and why. */
  public record Miss(String rule, String reason) {}
}
