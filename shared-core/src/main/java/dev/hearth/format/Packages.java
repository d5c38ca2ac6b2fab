package dev.hearth.format;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;

/** The value of {@code spark.jars.packages}: coordinates with commas between them. */
public record Packages(List<MavenCoordinate> packages) {
  public Packages {
    packages = List.copyOf(packages);
  }

  /** Reads the list, and skips blank entries. */
  public static Packages parse(String text) {
    return new Packages(
        Arrays.stream(text.split(","))
            .filter(entry -> !entry.isBlank())
            .map(MavenCoordinate::parse)
            .toList());
  }

  public String text() {
    return packages.stream().map(MavenCoordinate::text).collect(joining(","));
  }

  @Override
  public String toString() {
    return text();
  }
}
