/** Intervals of UTC time, and sets of them. */
@NullMarked
package dev.hearth.models.time;

import org.jspecify.annotations.NullMarked;
