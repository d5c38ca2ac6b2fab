package dev.hearth.server.shortcuts;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.lang.reflect.Constructor;
import java.util.List;
import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection$;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import scala.collection.immutable.Seq;

/**
 * Remembers the class that copies certain columns into a row. Spark remembers it by its source
 * text, which every task writes anew, for each column.
 */
public final class KnownProjections {
  private static final Cache<List<Expression>, Constructor<?>> KNOWN =
      CacheBuilder.newBuilder().maximumSize(256).build();

  private KnownProjections() {}

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    patches.replaceCall(
        UnsafeProjection$.class,
        "createCodeGeneratedObject",
        "generate",
        "$_ = KnownProjections.generate($1, $2);");
  }

  public static UnsafeProjection generate(Seq<Expression> columns, boolean sharesParts)
      throws ReflectiveOperationException {
    if (!columns.forall(column -> column instanceof BoundReference)) {
      return GenerateUnsafeProjection.generate(columns, sharesParts);
    }
    List<Expression> key = List.copyOf(asJava(columns));
    Constructor<?> known = KNOWN.getIfPresent(key);
    if (known != null) {
      Shortcut.KNOWN_PROJECTIONS.count();
      // It is an inner class, and uses neither its outer object nor any other.
      return (UnsafeProjection) known.newInstance(null, new Object[0]);
    }
    UnsafeProjection made = GenerateUnsafeProjection.generate(columns, sharesParts);
    Constructor<?> maker = made.getClass().getDeclaredConstructors()[0];
    maker.setAccessible(true);
    KNOWN.put(key, maker);
    return made;
  }
}
