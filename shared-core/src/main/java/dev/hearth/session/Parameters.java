package dev.hearth.session;

import dev.hearth.error.InputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values for a statement's {@code :name} markers, or for its {@code ?} markers. */
public record Parameters(Map<String, @Nullable Object> named, List<@Nullable Object> positional) {
  public static final Parameters NONE = new Parameters(new HashMap<>(), new ArrayList<>());

  public Parameters {
    if (!named.isEmpty() && !positional.isEmpty()) {
      throw new InputException("Bind values by name (:name) or by position (?), not both.");
    }
    named = Collections.unmodifiableMap(new LinkedHashMap<>(named));
    positional = Collections.unmodifiableList(new ArrayList<>(positional));
  }

  /** From two optional arguments, as the front ends take them. */
  public static Parameters of(
      @Nullable Map<String, @Nullable Object> named, @Nullable List<@Nullable Object> positional) {
    return new Parameters(
        named == null ? NONE.named : named, positional == null ? NONE.positional : positional);
  }

  public Parameters with(@Nullable Object value) {
    List<@Nullable Object> more = new ArrayList<>(positional);
    more.add(value);
    return new Parameters(named, more);
  }

  public Parameters with(String name, @Nullable Object value) {
    Map<String, @Nullable Object> more = new LinkedHashMap<>(named);
    more.put(name, value);
    return new Parameters(more, positional);
  }

  public boolean isEmpty() {
    return named.isEmpty() && positional.isEmpty();
  }

  /** The values that are text, by name or by position from "1": these can name tables or paths. */
  public Map<String, String> texts() {
    Map<String, String> texts = new HashMap<>();
    named.forEach(
        (name, value) -> {
          if (value instanceof CharSequence text) {
            texts.put(name, text.toString());
          }
        });
    for (int i = 0; i < positional.size(); i++) {
      if (positional.get(i) instanceof CharSequence text) {
        texts.put(Integer.toString(i + 1), text.toString());
      }
    }
    return texts;
  }

  /** Leaves the values out: they may be secret. */
  @Override
  public String toString() {
    return named.isEmpty() ? positional.size() + " positional" : "named " + named.keySet();
  }
}
