package dev.hearth.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256 in hexadecimal, to tell whether something changed without keeping it. */
public final class Digest {
  private static final int LABEL_LENGTH = 32;

  private Digest() {}

  public static String of(String text) {
    return ofBytes(text.getBytes(UTF_8));
  }

  public static String ofBytes(byte[] bytes) {
    return HexFormat.of().formatHex(sha256().digest(bytes));
  }

  public static String ofFile(Path file) throws IOException {
    MessageDigest digest = sha256();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  /** A file name that a person can tell by its label, and that is unique to the identity. */
  public static String fileName(String label, String identity) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < Math.min(label.length(), LABEL_LENGTH); i++) {
      char c = label.charAt(i);
      name.append(c < 128 && (Character.isLetterOrDigit(c) || (c == '-' && i > 0)) ? c : '_');
    }
    return name.append('-').append(of(identity), 0, 16).toString();
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
