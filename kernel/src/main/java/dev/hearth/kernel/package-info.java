/** The Jupyter kernel: installing it, and running it. */
@NullMarked
package dev.hearth.kernel;

import org.jspecify.annotations.NullMarked;
