/** What has been built, kept in SQLite or PostgreSQL. */
@NullMarked
package dev.hearth.models.state;

import org.jspecify.annotations.NullMarked;
