/** Checks what Hearth needs, without changing anything. */
@NullMarked
package dev.hearth.cli.doctor;

import org.jspecify.annotations.NullMarked;
