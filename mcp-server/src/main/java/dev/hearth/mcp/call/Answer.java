package dev.hearth.mcp.call;

import dev.hearth.error.Failure;
import dev.hearth.error.Secrets;
import java.util.List;
import java.util.StringJoiner;

/** The text that an agent gets: JSON under 40,000 characters, or an error under 1,000. */
public record Answer(String text, boolean isError) {
  private static final int NOTES = 3_500;
  private static final int ERROR = 999;
  private static final int ERROR_NOTES = 400;
  private static final int ERROR_MESSAGE = 200;

  /** An object of the JSON fields that are not empty, and then the notes. */
  static Answer of(List<String> notes, String... fields) {
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (String field : fields) {
      if (!field.isEmpty()) {
        json.add(field);
      }
    }
    if (!notes.isEmpty()) {
      StringJoiner array = new StringJoiner(",", "\"notes\":[", "]");
      for (int i = 0; i < notes.size(); i++) {
        array.add(Cut.quoted(notes.get(i), (NOTES - array.length()) / (notes.size() - i)));
      }
      json.add(array.toString());
    }
    return new Answer(json.toString(), false);
  }

  public static Answer of(Failure failure) {
    return of(failure, List.of());
  }

  /** The message gives way to the notes, which may say that earlier statements took effect. */
  static Answer of(Failure failure, List<String> notes) {
    if (notes.isEmpty()) {
      return new Answer(failure.render(), true);
    }
    String message = Secrets.mask(failure.message());
    int room = ERROR - failure.withMessage("").render().length();
    int noteRoom = Math.min(ERROR_NOTES, room - Math.min(message.length(), ERROR_MESSAGE));
    String noted = Cut.plain("\nNote: " + String.join("\nNote: ", notes), noteRoom);
    Failure shortened = failure.withMessage(Cut.plain(message, room - noted.length()));
    return new Answer(Cut.plain(shortened.render() + noted, ERROR), true);
  }
}
