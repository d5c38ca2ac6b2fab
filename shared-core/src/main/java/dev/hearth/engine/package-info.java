/** Finds, starts and stops the local engine, from outside and without any class of Spark. */
@NullMarked
package dev.hearth.engine;

import org.jspecify.annotations.NullMarked;
