package dev.hearth.result;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds and reads records of classes that are only known at run time, private ones too. */
public final class Records {
  private record Shape(List<RecordComponent> components, Constructor<?> constructor) {}

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          List<RecordComponent> components = List.of(type.getRecordComponents());
          try {
            Constructor<?> constructor =
                type.getDeclaredConstructor(
                    components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return new Shape(components, constructor);
          } catch (NoSuchMethodException e) {
            throw new LinkageError("a record has a canonical constructor", e);
          }
        }
      };

  private Records() {}

  public static List<RecordComponent> components(Class<?> type) {
    return SHAPES.get(type).components();
  }

  /** Calls the canonical constructor; what that throws is thrown as it is. */
  public static <T> T create(Class<T> type, @Nullable Object[] arguments) {
    try {
      return type.cast(SHAPES.get(type).constructor().newInstance(arguments));
    } catch (ReflectiveOperationException e) {
      throw unwrap(e);
    }
  }

  public static @Nullable Object value(Record owner, RecordComponent component) {
    Method accessor = component.getAccessor();
    accessor.setAccessible(true);
    try {
      return accessor.invoke(owner);
    } catch (ReflectiveOperationException e) {
      throw unwrap(e);
    }
  }

  private static RuntimeException unwrap(ReflectiveOperationException e) {
    return e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException own
        ? own
        : new IllegalStateException(e);
  }
}
