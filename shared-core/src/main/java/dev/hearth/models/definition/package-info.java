/** Model files: their header, their query, and the graph that they form. */
@NullMarked
package dev.hearth.models.definition;

import org.jspecify.annotations.NullMarked;
