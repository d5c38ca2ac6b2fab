/** Splits SQL into statements and tells, from Spark's own grammar, what each one touches. */
@NullMarked
package dev.hearth.sql;

import org.jspecify.annotations.NullMarked;
