/** A model's table or view, and the ways to change it without losing rows. */
@NullMarked
package dev.hearth.models.table;

import org.jspecify.annotations.NullMarked;
