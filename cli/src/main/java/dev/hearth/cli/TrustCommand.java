package dev.hearth.cli;

import dev.hearth.config.Settings;
import dev.hearth.config.Trust;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Let Hearth use this workspace's hearth.yaml and dependencies/, which can run code.",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {"  hearth trust", "  hearth trust --revoke"})
final class TrustCommand implements Runnable {
  @Option(names = "--revoke", description = "Take the trust back.")
  boolean revoke;

  @Mixin ConnectionFlags connection;

  @Override
  public void run() {
    Settings settings = Settings.resolve(connection.options());
    Path workspace = settings.workspace().root();
    if (revoke) {
      System.err.println(
          workspace + (Trust.revoke(settings) ? " is no longer trusted." : " was not trusted."));
      return;
    }
    List<Path> files = Trust.grant(settings);
    if (files.isEmpty()) {
      System.err.println(workspace + " has nothing that needs trust.");
    }
    files.forEach(file -> System.err.println("Trusted " + file));
  }
}
