package dev.hearth.kernel.editor;

import java.util.Optional;
import java.util.function.Function;

/** Completes the language of a magic's long text. {@link Editor} lists one for each language. */
interface BodyCompleter {
  /**
   * A magic's long text with a cursor in it.
   *
   * @param flags the word that the magic's line gave for a parameter, such as {@code table}
   */
  record Body(String text, int cursor, Function<String, Optional<String>> flags) {}

  /** Offsets are in the body's text. */
  Completions complete(Body body, Lookup lookup);
}
