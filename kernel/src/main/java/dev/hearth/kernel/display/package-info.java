/** Tables, records, text and progress, drawn as HTML and as plain text. */
@NullMarked
package dev.hearth.kernel.display;

import org.jspecify.annotations.NullMarked;
