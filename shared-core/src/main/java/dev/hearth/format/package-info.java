/** Spark's string formats as immutable values. Nothing here needs a session or the network. */
@NullMarked
package dev.hearth.format;

import org.jspecify.annotations.NullMarked;
