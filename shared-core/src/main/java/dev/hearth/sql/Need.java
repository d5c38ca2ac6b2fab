package dev.hearth.sql;

import org.jspecify.annotations.Nullable;

/**
 * A part of a statement that takes more than reading.
 *
 * @param effect what the caller must be allowed: {@link Effect#WRITE} or {@link Effect#ADMIN}
 * @param what the part, worded to go before "needs write access"
 * @param offset where it stands in the statement's text
 * @param advice how to do without it
 */
public record Need(Effect effect, String what, int offset, @Nullable String advice) {}
