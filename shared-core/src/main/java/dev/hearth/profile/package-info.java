/** What each column of a table or a query holds, found in one scan. */
@NullMarked
package dev.hearth.profile;

import org.jspecify.annotations.NullMarked;
