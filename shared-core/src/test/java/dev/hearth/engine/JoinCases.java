package dev.hearth.engine;

import java.util.List;
import java.util.Random;

/**
 * Seeded joins of a side that keeps few rows with one that keeps many. Keys repeat, are NULL, lie
 * close or far apart, and pass through groupings, unions, windows and further joins.
 */
final class JoinCases {
  static final String ROWS =
      """
      SELECT id, nullif(id % 97 - 40, 3) AS k, int(id % 41) AS n, string(id % 89) AS s,
        (id % 53 - 26) * 350000000000000000 AS far, if(id % 2 = 0, 'a', 'A') || id % 7 AS c
      FROM range(0, 600, 1, 3)""";

  private final Random random;
  private final String table;

  JoinCases(long seed, String table) {
    this.random = new Random(seed);
    this.table = table;
  }

  /** Settings under which none, some or all of the sides are broadcast. */
  String nextSettings() {
    return """
        SET spark.hearth.singleTaskBytes = 0; SET spark.sql.autoBroadcastJoinThreshold = %s;
        SET spark.sql.adaptive.autoBroadcastJoinThreshold = %s"""
        .formatted(pick("1", "1", "10m"), pick("1", "2k", "2k", "10m"));
  }

  String nextQuery() {
    String few = side("id % " + pick("31", "50", "599") + " = " + random.nextInt(9));
    String many = side(pick("true", "id % 5 > 0"));
    List<String> sides = random.nextInt(3) > 0 ? List.of(few, many) : List.of(many, few);
    String type = pick("", "", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI");
    String keys =
        pick(
            "a.k = b.k",
            "a.k = b.k",
            "a.id = b.id",
            "a.n = b.k",
            "a.s = b.s",
            "a.far = b.far",
            "a.k <=> b.k",
            "a.k = b.k AND a.n = b.n",
            "a.c COLLATE UTF8_LCASE = b.c COLLATE UTF8_LCASE");
    return "SELECT %s count(*), sum(hash(*)) FROM (%s) a %s JOIN (%s) b ON %s%s"
        .formatted(
            pick("", "", "/*+ BROADCAST(a) */", "/*+ BROADCAST(b) */"),
            sides.get(0),
            type,
            sides.get(1),
            keys,
            pick("", " AND a.id <> b.id + 1"));
  }

  private String side(String condition) {
    return pick(
            "$rows",
            "$rows",
            "SELECT max(id) AS id, k, n, min(s) AS s, max(far) AS far, min(c) AS c FROM ($rows) GROUP BY k, n",
            "SELECT count(*) AS id, k, n, min(s) AS s, max(far) AS far, min(c) AS c FROM ($rows) GROUP BY ROLLUP (k, n)",
            "($rows) UNION ALL (SELECT DISTINCT * FROM $t WHERE id < 9)",
            "SELECT rank() OVER (PARTITION BY n ORDER BY id) AS id, k, n, s, far, c FROM ($rows)",
            "SELECT * FROM ($rows) ORDER BY id LIMIT 99",
            "SELECT x.id, y.k, x.n, y.s, y.far, x.c FROM ($rows) x LEFT JOIN $t y ON x.id = y.id * 2",
            "SELECT * FROM (($rows) UNION ALL (SELECT * FROM $t WHERE n = 1)) WHERE k IN (SELECT k FROM $t WHERE id > 30)",
            "SELECT * FROM ($rows) x WHERE NOT EXISTS (SELECT * FROM $t y WHERE y.id = x.id + 590)")
        .replace("$rows", "SELECT * FROM $t WHERE " + condition)
        .replace("$t", table);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
