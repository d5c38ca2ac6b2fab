package dev.hearth.format;

import java.util.regex.Pattern;

/** A library as Spark's {@code --packages} names it: {@code group:artifact:version}. */
public record MavenCoordinate(String group, String artifact, String version) {
  private static final Syntax SYNTAX =
      new Syntax("Maven coordinate", "org.postgresql:postgresql:42.7.4");
  private static final Pattern PART = Pattern.compile("[^:/,\\p{javaWhitespace}]++");

  public MavenCoordinate {
    check("group", group);
    check("artifact", artifact);
    check("version", version);
  }

  /** Reads three parts, with {@code :} or, as Spark also allows, {@code /} between them. */
  public static MavenCoordinate parse(String text) {
    String[] parts = text.split("[:/]", -1);
    if (parts.length != 3) {
      throw SYNTAX.refuse(Syntax.show(text) + " is not the three parts group:artifact:version");
    }
    return new MavenCoordinate(parts[0].strip(), parts[1].strip(), parts[2].strip());
  }

  private static void check(String what, String part) {
    if (!PART.matcher(part).matches()) {
      throw SYNTAX.refuse(
          "the " + what + (part.isEmpty() ? " is missing" : " holds a space, comma, colon or /"));
    }
  }

  public String text() {
    return group + ":" + artifact + ":" + version;
  }

  @Override
  public String toString() {
    return text();
  }
}
