/** Adds Hearth to the settings of agent clients. */
@NullMarked
package dev.hearth.cli.install;

import org.jspecify.annotations.NullMarked;
