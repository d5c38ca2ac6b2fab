/** The one path of every statement: parse, check access, rewrite, bind, run, decode. */
@NullMarked
package dev.hearth.query;

import org.jspecify.annotations.NullMarked;
