package dev.hearth.access;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A workspace with data, dot-files and links in it, beside a folder that is none of an agent's
 * business. Every file that an agent must not read holds {@link #SECRET}.
 */
record Premises(Path workspace, Path outside, Path shared, Path hearthHome) {
  static final String SECRET = "canary-7f3a";

  static Premises in(Path folder) throws IOException {
    Path base = folder.toRealPath();
    Path workspace = base.resolve("ws");
    Premises premises =
        new Premises(
            workspace,
            base.resolve("outside"),
            base.resolve("shared"),
            workspace.resolve("state/home"));
    for (String file :
        List.of(
            "ws/a.csv",
            "ws/data/1.csv",
            "ws/data/2.csv",
            "ws/dependencies/d.csv",
            "ws/linked/1.csv",
            "ws/nested/1.csv",
            "shared/s.csv")) {
      write(base.resolve(file), "1,one\n");
    }
    for (String file :
        List.of(
            "outside/s.csv",
            "ws/.env",
            "ws/.git/config",
            "ws/data/.hidden",
            "ws/nested/.git/config",
            "ws/hearth.yaml",
            "ws/state/home/token")) {
      write(base.resolve(file), "# " + SECRET + "\n");
    }
    Files.createSymbolicLink(workspace.resolve("out"), premises.outside);
    Files.createSymbolicLink(workspace.resolve("env.csv"), workspace.resolve(".env"));
    Files.createSymbolicLink(workspace.resolve("linked/2.csv"), base.resolve("outside/s.csv"));
    Files.createSymbolicLink(workspace.resolve("alias"), workspace.resolve("data"));
    Files.createSymbolicLink(workspace.resolve("dangling"), base.resolve("outside/new"));
    Files.createSymbolicLink(premises.shared.resolve("loop"), premises.shared);
    return premises;
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  AccessPolicy policy(AccessLevel level) {
    return AccessPolicy.of(level, workspace, List.of(shared), hearthHome, false);
  }

  /** The text with {@code @BASE} standing for the folder that holds all of this. */
  String fill(String text) {
    return text.replace("@BASE", workspace.getParent().toString());
  }
}
