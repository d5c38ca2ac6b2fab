/** The Java side of the benchmarks: data, Spark's floor, and the Java API's contestants. */
@NullMarked
package dev.hearth.bench;

import org.jspecify.annotations.NullMarked;
