/** Help while typing: completion, Shift-Tab, and whether a cell is finished. */
@NullMarked
package dev.hearth.kernel.editor;

import org.jspecify.annotations.NullMarked;
