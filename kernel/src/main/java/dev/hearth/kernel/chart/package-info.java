/** A query's rows as a Vega-Lite chart. */
@NullMarked
package dev.hearth.kernel.chart;

import org.jspecify.annotations.NullMarked;
