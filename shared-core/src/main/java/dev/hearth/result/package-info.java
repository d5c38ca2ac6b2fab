/** Query results: their types, their decoding from Arrow, and their exact encodings. */
@NullMarked
package dev.hearth.result;

import org.jspecify.annotations.NullMarked;
