package dev.hearth.cli.install;

import dev.hearth.error.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How one client is to start Hearth.
 *
 * @param command the program and its arguments
 */
public record ServerEntry(
    AgentClient client, String name, List<String> command, Map<String, String> environment) {

  /** A settings file with this server alone. */
  public String text() {
    return addTo("");
  }

  /** Adds it to a settings file, or updates it there. Returns false if it was there as it is. */
  public boolean install(Path file) {
    return SettingsFile.update(file, this::addTo);
  }

  /** Sets key by key, so that what the user added to an earlier entry stays. */
  String addTo(String settings) {
    JsonText json = new JsonText(settings.isBlank() ? "{}\n" : settings, client.allowsComments());
    String servers = client.serversKey();
    if (json.has(List.of(servers, name, "url"))) {
      throw new InputException("its server " + name + " has a url; --name adds one beside it");
    }
    // Each new member goes first, so they are set from the last to the first.
    for (Map.Entry<String, String> variable : new TreeMap<>(environment).entrySet()) {
      json = json.with(List.of(servers, name, "env", variable.getKey()), variable.getValue());
    }
    json = json.with(List.of(servers, name, "args"), command.subList(1, command.size()));
    json = json.with(List.of(servers, name, "command"), command.get(0));
    if (client.namesTransport()) {
      json = json.with(List.of(servers, name, "type"), "stdio");
    }
    return json.text();
  }
}
