/** What a cell means: its SQL, its magics and the notebook's parameters. */
@NullMarked
package dev.hearth.kernel.cell;

import org.jspecify.annotations.NullMarked;
