package dev.hearth.kernel.cell;

import dev.hearth.error.InputException;
import dev.hearth.operation.Operations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Every magic: the kernel's own, then each operation of the core, then short names for some. */
public final class Magics {
  private static final Map<String, Magic> ALL = list();

  private Magics() {}

  private static Map<String, Magic> list() {
    Map<String, Magic> all = new LinkedHashMap<>();
    Stream.of(SqlMagic.MAGIC).forEach(magic -> all.put(magic.name(), magic));
    Operations.all().forEach(operation -> all.putIfAbsent(operation.name(), Magic.of(operation)));
    return all;
  }

  public static List<Magic> all() {
    return List.copyOf(ALL.values());
  }

  public static Optional<Magic> find(String name) {
    return Optional.ofNullable(ALL.get(name));
  }

  static Magic named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new InputException(
                    "There is no magic %"
                        + name
                        + ". There are %"
                        + String.join(", %", ALL.keySet())
                        + "."));
  }
}
