package dev.hearth.models.definition;

/** What a run of a model does. */
public enum Kind {
  VIEW,
  FULL,
  INCREMENTAL_BY_TIME_RANGE,
  INCREMENTAL_BY_PARTITION,
  INCREMENTAL_BY_UNIQUE_KEY
}
