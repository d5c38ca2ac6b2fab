package dev.hearth.config;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** A small private file of named values, with a version. A damaged one reads as empty. */
public final class StateFile {
  private static final String VERSION_KEY = "version";
  private static final String VERSION = "1";

  private StateFile() {}

  /** The values, or none if the file is missing, damaged or of another version. */
  public static Map<String, String> read(Path file) {
    try {
      return decode(Files.readString(file));
    } catch (IOException e) {
      return Map.of();
    }
  }

  public static void write(Path file, Map<String, String> values) {
    Home.writePrivate(file, encode(values));
  }

  public static String encode(Map<String, String> values) {
    Properties properties = new Properties();
    values.forEach(properties::setProperty);
    properties.setProperty(VERSION_KEY, VERSION);
    StringWriter text = new StringWriter();
    try {
      properties.store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  public static Map<String, String> decode(String text) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      return Map.of();
    }
    Map<String, String> values = new TreeMap<>();
    for (String key : properties.stringPropertyNames()) {
      values.put(key, properties.getProperty(key));
    }
    return VERSION.equals(values.remove(VERSION_KEY)) ? values : Map.of();
  }
}
