package dev.hearth.server.shortcuts;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.List;
import java.util.stream.Stream;
import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.util.DateTimeUtils$;
import org.apache.spark.sql.types.AbstractDataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** Three everyday functions, without the patterns and objects that Spark makes for each row. */
public final class PlainFunctions {
  private PlainFunctions() {}

  static void addTo(Patches patches) throws NotFoundException, CannotCompileException {
    // split_part at one sign: Java splits at an escaped character without compiling a pattern.
    patches.prepend(
        UTF8String.class,
        "splitSQL",
        2,
        """
        if ($1.numBytes() == 1 && $1.getByte(0) > 0 && !Character.isLetterOrDigit((char) $1.getByte(0)))
          return split("\\\\".concat($1.toString()), $2);""");
    // A timestamp's date.
    patches.prepend(
        DateTimeUtils$.class,
        "microsToDays",
        2,
        """
        { long second = Math.floorDiv($1, 1000000L);
          int offset = $2.getRules().getOffset(java.time.Instant.ofEpochSecond(second)).getTotalSeconds();
          return (int) Math.floorDiv(second + (long) offset, 86400L); }""");
    patches.prepend(
        Like.class,
        "doGenCode",
        2,
        "if (PlainFunctions.isOfWords($0)) return PlainFunctions.search($0).genCode($1);");
    Shortcut.PLAIN_FUNCTIONS.count();
  }

  /** As in {@code LIKE '%late%parcel%'}. */
  public static boolean isOfWords(Like like) {
    return like.left().dataType().equals(DataTypes.StringType)
        && like.right() instanceof Literal literal
        && literal.value() instanceof UTF8String pattern
        && pattern.toString().matches("%[ -~&&[^_]]*%")
        && pattern.toString().indexOf(like.escapeChar()) < 0;
  }

  public static Expression search(Like like) {
    UTF8String[] words =
        Stream.of(((Literal) like.right()).value().toString().split("%", -1))
            .filter(word -> !word.isEmpty())
            .map(UTF8String::fromString)
            .toArray(UTF8String[]::new);
    List<Expression> arguments =
        List.of(like.left(), new Literal(words, new ObjectType(UTF8String[].class)));
    return new StaticInvoke(
        PlainFunctions.class,
        DataTypes.BooleanType,
        "hasInOrder",
        asScala(arguments).toSeq(),
        asScala(List.<AbstractDataType>of()).toSeq(),
        /* propagateNull= */ true,
        /* returnNullable= */ false,
        /* isDeterministic= */ true,
        Option.empty());
  }

  public static boolean hasInOrder(UTF8String text, UTF8String[] words) {
    int at = 0;
    for (UTF8String word : words) {
      byte first = word.getByte(0);
      while (at < text.numBytes() && !(text.getByte(at) == first && text.matchAt(word, at))) {
        at++;
      }
      at += word.numBytes();
    }
    return at <= text.numBytes();
  }
}
