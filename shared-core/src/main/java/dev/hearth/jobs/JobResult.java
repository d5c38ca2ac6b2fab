package dev.hearth.jobs;

/**
 * How a job ended.
 *
 * @param output the end of what it wrote to standard output and error, with secrets masked
 * @param truncated whether earlier lines were left out
 */
public record JobResult(int exitCode, String output, boolean truncated) {}
