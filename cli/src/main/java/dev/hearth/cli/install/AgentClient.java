package dev.hearth.cli.install;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;

/** A program that starts MCP servers, and where and how it lists them. */
public enum AgentClient {
  CLAUDE_CODE,
  CLAUDE_DESKTOP,
  CURSOR,
  VSCODE;

  /** The user's own settings file, which holds for all projects. */
  public Path file(Map<String, String> environment, String system) {
    Path home = folder(environment, "HOME", Path.of(System.getProperty("user.home")));
    Path applications;
    if (system.startsWith("Mac")) {
      applications = home.resolve("Library/Application Support");
    } else if (system.startsWith("Windows")) {
      applications = folder(environment, "APPDATA", home.resolve("AppData/Roaming"));
    } else {
      applications = folder(environment, "XDG_CONFIG_HOME", home.resolve(".config"));
    }
    return switch (this) {
      case CLAUDE_CODE -> folder(environment, "CLAUDE_CONFIG_DIR", home).resolve(".claude.json");
      case CLAUDE_DESKTOP -> applications.resolve("Claude/claude_desktop_config.json");
      case CURSOR -> home.resolve(".cursor/mcp.json");
      case VSCODE -> applications.resolve("Code/User/mcp.json");
    };
  }

  /** Whether it is known to start a server in the folder of the open project. */
  public boolean startsInProject() {
    return this == CLAUDE_CODE || this == VSCODE;
  }

  String serversKey() {
    return this == VSCODE ? "servers" : "mcpServers";
  }

  boolean namesTransport() {
    return this != CLAUDE_DESKTOP;
  }

  boolean allowsComments() {
    return this == VSCODE || this == CURSOR;
  }

  private static Path folder(Map<String, String> environment, String variable, Path otherwise) {
    String value = environment.getOrDefault(variable, "");
    return value.isBlank() ? otherwise : Path.of(value).toAbsolutePath();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
