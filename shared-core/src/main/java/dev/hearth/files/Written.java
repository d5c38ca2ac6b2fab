package dev.hearth.files;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What a write did.
 *
 * @param path the file or folder in full; null for a table
 * @param format null where the table's catalog chose it
 * @param rows how many rows were written; null if the server does not tell
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Written(
    @Nullable String path, @Nullable String table, @Nullable String format, @Nullable Long rows) {}
