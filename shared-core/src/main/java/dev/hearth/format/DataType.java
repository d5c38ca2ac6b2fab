package dev.hearth.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.spark.sql.catalyst.parser.DataTypeParser$;

/**
 * A SQL type, taken apart at its top level. Spark's own parser checks it, and takes a few tenths of
 * a second to load.
 *
 * @param base the type's name in lower case, such as {@code decimal} or {@code interval day}
 * @param args what stands between its brackets, each as written
 * @param modifier what follows, such as {@code COLLATE UTF8_LCASE}; usually empty
 */
public record DataType(String base, List<String> args, String modifier) {
  private static final Syntax SYNTAX =
      new Syntax("data type", "decimal(10,2), array<int> or struct<id:bigint,name:string>");
  private static final Set<String> ANGLED = Set.of("array", "map", "struct");
  private static final int MAX_DEPTH = 100;

  public DataType {
    Pieces pieces =
        new Pieces(
            base.strip().toLowerCase(Locale.ROOT),
            args.stream().map(String::strip).toList(),
            modifier.strip());
    String text = pieces.text();
    if (text.contains("${")) {
      throw SYNTAX.refuse("the server would replace ${…}; in a comment, write $\\{ for ${");
    }
    if (!Pieces.split(text).equals(pieces)) {
      throw SYNTAX.refuse("the base must be a name alone, and each argument one whole argument");
    }
    askSpark(text);
    base = pieces.base();
    args = pieces.args();
    modifier = pieces.modifier();
  }

  public static DataType of(String base, String... args) {
    return new DataType(base, List.of(args), "");
  }

  public static DataType parse(String text) {
    Pieces pieces = Pieces.split(text);
    return new DataType(pieces.base(), pieces.args(), pieces.modifier());
  }

  /** The type, safe to put in SQL. */
  public String text() {
    return new Pieces(base, args, modifier).text();
  }

  private static void askSpark(String text) {
    try {
      DataTypeParser$.MODULE$.parseDataType(text);
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      String message = Objects.toString(e.getMessage(), e.toString()).strip();
      String cause = message.lines().findFirst().orElse(message);
      throw SYNTAX.refuse(cause.replaceFirst("\\.? ?SQLSTATE: .*|\\.$", ""));
    }
  }

  @Override
  public String toString() {
    return text();
  }

  /** The three pieces before Spark has checked them. */
  private record Pieces(String base, List<String> args, String modifier) {
    static Pieces split(String text) {
      SqlCursor cursor = new SqlCursor(SYNTAX, text);
      StringJoiner words = new StringJoiner(" ");
      while (!cursor.atEnd() && !cursor.sees('<') && !cursor.sees('(') && !cursor.sees("COLLATE")) {
        words.add(cursor.token().toLowerCase(Locale.ROOT));
      }
      String base = words.toString();
      if (base.isEmpty()) {
        throw cursor.refuse("the type's name is missing");
      }
      boolean angled = ANGLED.contains(base);
      List<String> args = List.of();
      if (angled || cursor.sees('<') || cursor.sees('(')) {
        cursor.expect(angled ? '<' : '(');
        args = base.equals("struct") && cursor.sees('>') ? args : arguments(cursor, text);
        cursor.expect(angled ? '>' : ')');
      }
      String modifier = piece(cursor, text);
      cursor.expectEnd("text follows the type");
      return new Pieces(base, args, modifier);
    }

    private static List<String> arguments(SqlCursor cursor, String text) {
      List<String> args = new ArrayList<>();
      do {
        String arg = piece(cursor, text);
        if (arg.isEmpty()) {
          throw cursor.refuse("an argument is missing");
        }
        args.add(arg);
      } while (cursor.accept(','));
      return args;
    }

    /** The text up to a comma or closing bracket that no bracket encloses. */
    private static String piece(SqlCursor cursor, String text) {
      int start = cursor.next();
      int end = start;
      int depth = 0;
      while (!cursor.atEnd()) {
        boolean closes = cursor.sees('>') || cursor.sees(')');
        if (depth == 0 && (closes || cursor.sees(','))) {
          break;
        }
        depth += closes ? -1 : cursor.sees('<') || cursor.sees('(') ? 1 : 0;
        if (depth >= MAX_DEPTH) {
          throw cursor.refuse("it nests more than " + MAX_DEPTH + " deep");
        }
        end = cursor.next() + cursor.token().length();
      }
      return text.substring(start, end);
    }

    String text() {
      String list = String.join(",", args);
      String brackets =
          ANGLED.contains(base) ? "<" + list + ">" : args.isEmpty() ? "" : "(" + list + ")";
      return base + brackets + (modifier.isEmpty() ? "" : " " + modifier);
    }
  }
}
