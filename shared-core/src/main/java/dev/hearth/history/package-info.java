/** Who ran what in a session, and what is running now. */
@NullMarked
package dev.hearth.history;

import org.jspecify.annotations.NullMarked;
