/** Reading files without a silent misread, and writing them without losing data. */
@NullMarked
package dev.hearth.files;

import org.jspecify.annotations.NullMarked;
