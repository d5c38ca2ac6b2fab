/** The Java API. Start at {@link dev.hearth.Hearth}. */
@NullMarked
package dev.hearth;

import org.jspecify.annotations.NullMarked;
