package dev.hearth.result;

import dev.hearth.error.InputException;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record from each row. A component takes the column of its name, with letter case and
 * underscores ignored; columns that no component names are left out.
 */
public final class RecordMapper<T> implements Function<Row, T> {
  private final Class<T> type;
  private final Type[] types;
  private final int[] sources;

  public RecordMapper(Class<T> type, List<Column> columns) {
    this.type = type;
    List<RecordComponent> components = Records.components(type);
    types = components.stream().map(RecordComponent::getGenericType).toArray(Type[]::new);
    sources = components.stream().mapToInt(component -> source(component, columns)).toArray();
  }

  /** Whether the class is a record of the caller's, and not one that stands for a single value. */
  public static boolean takesWholeRows(Class<?> type) {
    return type.isRecord() && type != Variant.class && type != CalendarInterval.class;
  }

  @Override
  public T apply(Row row) {
    @Nullable Object[] arguments = new Object[sources.length];
    for (int i = 0; i < sources.length; i++) {
      arguments[i] =
          Conversions.convertTo(
              row.get(sources[i]), types[i], row.columns().get(sources[i]).name());
    }
    return Records.create(type, arguments);
  }

  private static int source(RecordComponent component, List<Column> columns) {
    String wanted = plain(component.getName());
    int[] found =
        IntStream.range(0, columns.size())
            .filter(i -> plain(columns.get(i).name()).equals(wanted))
            .toArray();
    if (found.length != 1) {
      throw new InputException(
          "%s matches %s.%s. The columns are %s; rename one with AS."
              .formatted(
                  found.length == 0 ? "No column" : "More than one column",
                  component.getDeclaringRecord().getSimpleName(),
                  component.getName(),
                  Arrays.toString(columns.stream().map(Column::name).toArray())));
    }
    return found[0];
  }

  private static String plain(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
