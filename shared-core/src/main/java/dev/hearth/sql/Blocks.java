package dev.hearth.sql;

import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/**
 * Follows one statement's tokens through hints and {@code BEGIN … END} blocks. Both words are also
 * valid column names, so they count only where a script's statement can start.
 */
final class Blocks {
  private enum Place {
    FIRST,
    /** Where a statement of a block can start. */
    START,
    /** After a statement's first word, which may turn out to be a label. */
    SECOND,
    AFTER_END,
    BEFORE_THEN,
    BEFORE_DO,
    DECLARATION,
    HANDLER,
    INSIDE
  }

  private Place place = Place.FIRST;
  private int blocks;
  private int cases;
  private boolean inHint;

  boolean isTopLevel() {
    return blocks == 0 && !inHint;
  }

  void accept(int type) {
    inHint = type == SqlBaseLexer.HENT_START || (inHint && type != SqlBaseLexer.HENT_END);
    Place next = next(type);
    place = type == SqlBaseLexer.SEMICOLON && blocks > 0 ? Place.START : next;
  }

  private Place next(int type) {
    return switch (place) {
      case FIRST -> type == SqlBaseLexer.BEGIN ? open() : Place.INSIDE;
      case START -> start(type);
      case SECOND -> type == SqlBaseLexer.COLON ? Place.START : Place.INSIDE;
      case AFTER_END -> close(type);
      case BEFORE_THEN -> condition(type);
      case BEFORE_DO -> type == SqlBaseLexer.DO ? Place.START : place;
      case DECLARATION -> type == SqlBaseLexer.HANDLER ? Place.HANDLER : place;
      case HANDLER -> handler(type);
      case INSIDE -> place;
    };
  }

  private Place open() {
    blocks++;
    return Place.START;
  }

  private Place start(int type) {
    return switch (type) {
      case SqlBaseLexer.BEGIN -> open();
      case SqlBaseLexer.END -> Place.AFTER_END;
      case SqlBaseLexer.NOT,
          SqlBaseLexer.ATOMIC,
          SqlBaseLexer.ELSE,
          SqlBaseLexer.LOOP,
          SqlBaseLexer.REPEAT ->
          Place.START;
      case SqlBaseLexer.IF, SqlBaseLexer.ELSEIF, SqlBaseLexer.CASE, SqlBaseLexer.WHEN ->
          Place.BEFORE_THEN;
      case SqlBaseLexer.WHILE, SqlBaseLexer.FOR -> Place.BEFORE_DO;
      case SqlBaseLexer.DECLARE -> Place.DECLARATION;
      default -> Place.SECOND;
    };
  }

  private Place close(int type) {
    switch (type) {
      case SqlBaseLexer.IF,
          SqlBaseLexer.CASE,
          SqlBaseLexer.WHILE,
          SqlBaseLexer.FOR,
          SqlBaseLexer.LOOP,
          SqlBaseLexer.REPEAT -> {}
      default -> blocks--;
    }
    return Place.INSIDE;
  }

  /** A {@code THEN} inside a {@code CASE} expression does not end the condition. */
  private Place condition(int type) {
    if (type == SqlBaseLexer.CASE) {
      cases++;
    } else if (type == SqlBaseLexer.END && cases > 0) {
      cases--;
    }
    return type == SqlBaseLexer.THEN && cases == 0 ? Place.START : place;
  }

  private Place handler(int type) {
    return switch (type) {
      case SqlBaseLexer.BEGIN -> open();
      case SqlBaseLexer.SELECT, SqlBaseLexer.SET, SqlBaseLexer.LEFT_PAREN -> Place.INSIDE;
      default -> place;
    };
  }
}
