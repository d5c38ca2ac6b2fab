/** What there is to query: tables, views, functions, data files and settings. */
@NullMarked
package dev.hearth.catalog;

import org.jspecify.annotations.NullMarked;
