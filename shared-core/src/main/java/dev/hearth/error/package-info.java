/** What can go wrong, as a value ({@link dev.hearth.error.Failure}) and as typed exceptions. */
@NullMarked
package dev.hearth.error;

import org.jspecify.annotations.NullMarked;
