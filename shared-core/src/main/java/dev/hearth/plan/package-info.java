/** How Spark would run a statement, or how it did, and what in that deserves a look. */
@NullMarked
package dev.hearth.plan;

import org.jspecify.annotations.NullMarked;
