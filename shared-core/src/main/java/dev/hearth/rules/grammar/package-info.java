/** The lexer and parser that ANTLR generates from {@code Drl.g4}. */
@NullMarked
package dev.hearth.rules.grammar;

import org.jspecify.annotations.NullMarked;
