package dev.hearth.profile;

/**
 * Which summaries a scan keeps.
 *
 * @param recent whether the server has the sketches of Spark 4.1: frequent items and KLL
 * @param tracked how many distinct values of a field are counted one by one
 */
record Sketches(boolean recent, int tracked) {
  /** Every task holds a sketch for every field, so the more fields, the smaller each is. */
  static Sketches of(int fields, boolean recent) {
    int tableSize = fields <= 50 ? 16_384 : fields <= 400 ? 2048 : 512;
    return new Sketches(recent, tableSize / 4 * 3);
  }

  /** Whether no value was dropped. The margin is over twenty times the estimate's usual error. */
  boolean countedAll(long values, long estimatedDistinct) {
    return recent && (values <= tracked || estimatedDistinct <= tracked * 0.83);
  }
}
