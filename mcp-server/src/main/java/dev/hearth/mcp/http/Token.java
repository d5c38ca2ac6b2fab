package dev.hearth.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hearth.config.Home;
import dev.hearth.config.Options;
import dev.hearth.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The bearer token: the user's own, or one for the port that is kept in a private file. */
final class Token {
  private static final String VARIABLE = "HEARTH_HTTP_TOKEN";
  private static final String SCHEME = "Bearer ";

  /** The file holds only the token, for {@code $(cat FILE)}, so its version is part of that. */
  private static final String VERSION = "hearth1_";

  private final byte[] secret;
  private final String place;

  private Token(String secret, String place) {
    this.secret = secret.getBytes(UTF_8);
    this.place = place;
  }

  static Token of(Options options, int port) {
    String given = options.environment().getOrDefault(VARIABLE, "").strip();
    if (!given.isEmpty()) {
      return new Token(given, "$" + VARIABLE);
    }
    Path file = Settings.resolve(options).home().folder("http").resolve(port + ".token");
    String secret = read(file);
    if (!secret.matches(VERSION + "\\p{XDigit}{48}")) {
      byte[] random = new byte[24];
      new SecureRandom().nextBytes(random);
      secret = VERSION + HexFormat.of().formatHex(random);
    }
    Home.writePrivate(file, secret + "\n");
    return new Token(secret, file.toString());
  }

  private static String read(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException e) {
      return "";
    }
  }

  /** Where the user finds it. */
  String place() {
    return place;
  }

  boolean isIn(@Nullable String authorization) {
    return authorization != null
        && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && MessageDigest.isEqual(
            authorization.substring(SCHEME.length()).strip().getBytes(UTF_8), secret);
  }
}
