package dev.hearth.result;

/** A value of Spark's {@code interval} type, whose three parts do not convert into each other. */
public record CalendarInterval(int months, int days, long microseconds) {}
