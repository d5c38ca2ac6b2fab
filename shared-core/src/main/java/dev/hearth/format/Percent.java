package dev.hearth.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/** Percent-encoding for the parts of a URL. A space is {@code %20}, which every reader accepts. */
final class Percent {
  private Percent() {}

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Decodes a piece of a path, where {@code +} stands for itself. */
  static String decodePath(Syntax syntax, String text) {
    return decodeQuery(syntax, text.replace("+", "%2B"));
  }

  /** Decodes a piece of a query, where {@code +} is a space. */
  static String decodeQuery(Syntax syntax, String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw syntax.refuse("a % needs two hex digits after it; write % itself as %25");
    }
  }
}
