package dev.hearth.functions.wasm;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A type of the calling convention. Only an array and an option have an {@code element}. */
public record WasmType(Kind kind, @Nullable WasmType element) {
  /** The kinds, each with its name in SQL. */
  public enum Kind {
    I32("int"),
    I64("bigint"),
    F32("float"),
    F64("double"),
    BOOL("boolean"),
    STRING("string"),
    BINARY("binary"),
    ARRAY("array"),
    OPTION("option");

    private final String sql;

    Kind(String sql) {
      this.sql = sql;
    }

    private String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final int MAX_LENGTH = 200;

  /**
   * Reads {@code i64} or {@code array:option:string}. SQL's names, as {@code bigint}, serve too.
   */
  public static WasmType parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new WasmFailure("A type may have at most " + MAX_LENGTH + " characters.");
    }
    String[] parts = text.toLowerCase(Locale.ROOT).split(":", 2);
    String head = parts[0].strip();
    for (Kind kind : Kind.values()) {
      boolean holds = kind == Kind.ARRAY || kind == Kind.OPTION;
      if ((head.equals(kind.word()) || head.equals(kind.sql)) && holds == (parts.length == 2)) {
        return new WasmType(kind, holds ? parse(parts[1]) : null);
      }
    }
    throw new WasmFailure(
        "'"
            + text
            + "' is not a WebAssembly type. Use i32, i64, f32, f64, bool, string, binary, array:T"
            + " or option:T.");
  }

  /** The type of such a value in Spark, where every type can be null. */
  public String sql() {
    if (element == null) {
      return kind.sql;
    }
    return kind == Kind.ARRAY ? "array<" + element.sql() + ">" : element.sql();
  }

  @Override
  public String toString() {
    return element == null ? kind.word() : kind.word() + ":" + element;
  }
}
