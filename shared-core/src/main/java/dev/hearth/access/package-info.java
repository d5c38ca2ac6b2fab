/** What an agent may do: access levels, and the check of statements, paths and settings. */
@NullMarked
package dev.hearth.access;

import org.jspecify.annotations.NullMarked;
