package dev.hearth.session;

/** Where a {@link Session} gets its link, and what happens when the server has lost it. */
interface Links {
  Link current(Call call);

  /** A link that replaces one that the server refused. */
  Link replace(Link lost, Call call);

  /** Ends the session, and opens an empty one. */
  void reset(Call call);

  /** Records that this client made {@code database} the current one. */
  void databaseChanged(String database);

  void close();
}
