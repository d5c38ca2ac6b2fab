/** Operations, each declared once. The front ends only translate their arguments and replies. */
@NullMarked
package dev.hearth.operation;

import org.jspecify.annotations.NullMarked;
