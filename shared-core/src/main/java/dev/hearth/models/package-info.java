/** Models: queries that are kept as tables or views, planned and run in dependency order. */
@NullMarked
package dev.hearth.models;

import org.jspecify.annotations.NullMarked;
