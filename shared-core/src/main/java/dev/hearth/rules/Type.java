package dev.hearth.rules;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a value before a row is seen.
 *
 * @param parts a struct's fields, a list's {@code element}, or a map's {@code key} and {@code
 *     value}
 * @param stored the type of the column that this was read from, as SQL writes it; else empty
 */
record Type(Kind kind, Digits digits, Map<String, Type> parts, String stored) {
  static final Type ANY = of(Kind.ANY);
  static final Type NULL = of(Kind.NULL);
  static final Type NUMBER = of(Kind.NUMBER);
  static final Type BOOLEAN = of(Kind.BOOLEAN);
  static final Type DOUBLE = of(Kind.DOUBLE);
  static final Type TEXT = of(Kind.TEXT);
  static final Type LONG = integer(Digits.LONG.whole());

  /** The families of values, each with the words that a message uses for it. */
  enum Kind {
    /** Not known until a fact is seen. */
    ANY("a value"),
    /** A number whose kind is not known until a fact is seen. */
    NUMBER("a number"),
    NULL("null"),
    BOOLEAN("a boolean"),
    INTEGER("a number"),
    DECIMAL("a number"),
    DOUBLE("a number"),
    TEXT("text"),
    DATE("a date"),
    TIMESTAMP("a timestamp"),
    TIMESTAMP_NTZ("a timestamp without a zone"),
    LIST("a list"),
    MAP("a map"),
    STRUCT("a struct"),
    /** A JSON object, which may stand for a map or for a struct. */
    OBJECT("an object"),
    /** Can be tested for null and passed on, and no more. */
    OTHER("a value of a type that rules cannot read");

    private final String words;

    Kind(String words) {
      this.words = words;
    }
  }

  static Type of(Kind kind) {
    return of(kind, Map.of());
  }

  static Type of(Kind kind, Map<String, Type> parts) {
    return new Type(kind, Digits.NONE, parts, "");
  }

  static Type integer(int digits) {
    return new Type(Kind.INTEGER, new Digits(digits, 0).atMost(Digits.LONG), Map.of(), "");
  }

  static Type decimal(Digits digits) {
    return new Type(Kind.DECIMAL, digits, Map.of(), "");
  }

  static Type list(Type element) {
    return of(Kind.LIST, Map.of("element", element));
  }

  /** What {@code contains} looks among: a list's elements, or a map's keys. */
  Type element() {
    return parts.getOrDefault(kind == Kind.MAP ? "key" : "element", ANY);
  }

  boolean is(Kind other) {
    return kind == other;
  }

  /** Whether it fits wherever any type does. */
  boolean isOpen() {
    return kind == Kind.ANY || kind == Kind.NULL;
  }

  boolean isNumber() {
    return isExact() || kind == Kind.DOUBLE || kind == Kind.NUMBER;
  }

  boolean isExact() {
    return kind == Kind.INTEGER || kind == Kind.DECIMAL;
  }

  /** A date serves as its ISO text, which is all that a JSON fact can say of it. */
  boolean isText() {
    return kind == Kind.TEXT || kind == Kind.DATE;
  }

  boolean isTime() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
  }

  boolean isOrdered() {
    return isOpen() || isNumber() || isText() || isTime() || kind == Kind.BOOLEAN;
  }

  boolean hasFields() {
    return kind == Kind.STRUCT
        || kind == Kind.OBJECT
        || (kind == Kind.MAP && element().is(Kind.TEXT));
  }

  /** The type of a field; null if there can be none of this name. */
  @Nullable Type field(String name) {
    return switch (kind) {
      case ANY, NULL -> this;
      case STRUCT -> parts.get(name);
      case OBJECT -> parts.getOrDefault(name, NULL);
      default -> hasFields() ? parts.get("value") : null;
    };
  }

  /** The type that holds the values of both; null if there is none. */
  @Nullable Type union(Type other) {
    if (is(Kind.NULL) || other.is(Kind.NULL)) {
      return is(Kind.NULL) ? other : this;
    }
    if (is(Kind.ANY) || other.is(Kind.ANY)) {
      Type known = is(Kind.ANY) ? other : this;
      return known.isExact() ? NUMBER : known;
    }
    if (isNumber() && other.isNumber()) {
      if (!isExact() || !other.isExact()) {
        return is(Kind.DOUBLE) || other.is(Kind.DOUBLE) ? DOUBLE : NUMBER;
      }
      Digits both = digits.union(other.digits).within(Digits.MAX);
      return is(Kind.INTEGER) && other.is(Kind.INTEGER) ? integer(both.whole()) : decimal(both);
    }
    if (kind != other.kind) {
      return isText() && other.isText() ? TEXT : null;
    }
    if (is(Kind.LIST)) {
      Type element = element().union(other.element());
      return element == null ? null : list(element);
    }
    return isOrdered() || stored.equals(other.stored) ? this : null;
  }

  /** The union of two types that the checker has found to have one. */
  Type joined(Type other) {
    return requireNonNull(union(other));
  }

  String words() {
    return is(Kind.LIST) && !element().isOpen()
        ? "a list, each item " + element().words()
        : kind.words;
  }
}
