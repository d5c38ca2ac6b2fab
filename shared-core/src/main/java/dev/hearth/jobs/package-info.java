/** Runs a user's jar or Python file through spark-submit. */
@NullMarked
package dev.hearth.jobs;

import org.jspecify.annotations.NullMarked;
