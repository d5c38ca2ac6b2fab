"""Warm queries through MCP, the notebook and the Java API."""

import json
import sys
from functools import partial

from clients import Mcp
from stage import Stage, assert_same_rows
from timing import Report, Side, geometric_means, race, timed

ROUNDS = 30


def small_queries(stage: Stage) -> list[str]:
    """Each returns at most 100 rows, so that every side returns them all."""
    t = stage.tpch(0.01)
    stage.shape("wide")
    # Of several files, each engine may give the rows of another.
    wide = min((stage.folder / "wide").glob("*.parquet"))
    return [
        "SELECT 1 AS one",
        f"SELECT * FROM {t['nation']}",
        f"SELECT count(*) AS n FROM {t['lineitem']}",
        f"SELECT * FROM {t['orders']} WHERE o_orderkey = 4711",
        f"SELECT l_shipmode, sum(l_quantity) AS q FROM {t['lineitem']} GROUP BY 1 ORDER BY 1",
        f"SELECT c_name, o_totalprice FROM {t['orders']} JOIN {t['customer']}"
        " ON o_custkey = c_custkey ORDER BY 2 DESC LIMIT 10",
        f"SELECT * FROM {stage.shape('nested')} WHERE id < 20 ORDER BY id",
        f"SELECT * FROM parquet.`{wide}` LIMIT 5",
    ]


def races(sides: list[list[Side]], rounds: int = ROUNDS) -> list[float]:
    """All queries are warmed before any is timed, since the server keeps getting faster."""
    for each in sides:
        race(each, 1, rounds * 4 // 3)
    medians = [race(each, rounds) for each in sides]
    for figures in medians:
        print("   ", " ".join(f"{side * 1000:7.1f}" for side in figures), "ms", file=sys.stderr)
    return geometric_means(medians)


def check(ours: Mcp, theirs: Mcp, queries: list[str]) -> None:
    for sql in queries:
        assert_same_rows(ours.all_rows(sql), theirs.query(sql))


def warm(stage: Stage, report: Report) -> None:
    """Small queries, and SELECT * on a large table, through MCP."""
    queries = small_queries(stage)
    large = f"SELECT * FROM {stage.shape('million')}"
    with (
        stage.mcp() as ours,
        stage.mcp() as apart,
        stage.baseline(stage.url()) as theirs,
        stage.contestants() as java,
    ):
        apart.call("execute", {"sql": "USE default"})
        check(ours, theirs, queries)
        check(apart, theirs, queries)
        hearth, own, floor, connect = races(
            [
                [
                    timed(ours.query, q),
                    timed(apart.query, q),
                    partial(java.seconds, "floor", q),
                    timed(theirs.query, q),
                ]
                for q in queries
            ]
        )
        allowed = floor * 1.1 + 0.003
        report.ratio("warm `query`", hearth, "floor + 10% + 3 ms", allowed, 1)
        report.ratio("the same, after the agent's `USE`", own, "floor + 10% + 3 ms", allowed, 1)
        report.ratio("warm `query`", hearth, "Connect baseline", connect)
        assert json.loads(ours.query(large))["truncated"]
        sides = [timed(ours.query, large), timed(theirs.query, f"{large} LIMIT 100")]
        hearth, connect = race(sides, 15, 10)
        report.ratio("`SELECT *`: 100 rows of a million", hearth, "Connect baseline", connect)


def local(stage: Stage, report: Report) -> None:
    """Queries over thousands of rows and over a million, on our engine and on PySpark's own."""
    million = stage.shape("million")
    larger = [
        f"SELECT count(*) AS n, max(share) AS top FROM {million}",
        f"SELECT * FROM {million} WHERE name = 'name 4711'",
        f"SELECT bucket % 10 AS b, sum(id) AS total FROM {million} GROUP BY 1 ORDER BY 1",
        f"SELECT year(day) AS y, count(DISTINCT bucket) AS n FROM {million} GROUP BY 1 ORDER BY 1",
        f"SELECT name, share FROM {million} ORDER BY share DESC LIMIT 10",
    ]
    kinds = [("thousands of rows", small_queries(stage), 0.4), ("a million rows", larger, 0.5)]
    stage.restart()
    with stage.mcp() as ours, stage.baseline() as theirs:
        for size, queries, target in kinds:
            check(ours, theirs, queries)
            sides = [[timed(ours.query, q), timed(theirs.query, q)] for q in queries]
            hearth, rival = races(sides, ROUNDS if queries is not larger else 10)
            report.ratio(f"warm queries over {size}", hearth, "local baseline", rival, target)


def delta(stage: Stage, report: Report) -> None:
    """A small INSERT, UPDATE and MERGE, against PySpark with Delta."""
    writes = {
        "INSERT": "INSERT INTO ledger VALUES (-1, 0)",
        "UPDATE": "UPDATE ledger SET n = n + 1 WHERE id = 7",
        "MERGE": "MERGE INTO ledger USING (FROM range(995, 1005)) new ON ledger.id = new.id"
        " WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT (id, n)"
        " VALUES (new.id, 0)",
    }
    create = "CREATE OR REPLACE TABLE ledger USING delta AS SELECT id, 0 AS n FROM range(1000)"
    stage.restart()
    with stage.mcp("--allow", "write") as ours, stage.baseline(delta=True) as theirs:
        for name, sql in writes.items():
            ours.call("execute", {"sql": create})
            theirs.query(create)
            sides = [timed(ours.call, "execute", {"sql": sql}), timed(theirs.query, sql)]
            hearth, rival = race(sides, 10, 5)
            check(ours, theirs, ["SELECT count(*) AS rows, sum(n) AS total FROM ledger"])
            report.ratio(f"a small `{name}` on Delta", hearth, "local baseline", rival, 0.5)


def notebook(stage: Stage, report: Report) -> None:
    """A warm cell, against JupySQL on the same server."""
    cells = [f"%%sql\n{sql}" for sql in small_queries(stage)]
    url = stage.url()
    with stage.notebook("hearth") as ours, stage.notebook("python3") as theirs:
        theirs.cell(
            "from pyspark.sql import SparkSession\n"
            f"spark = SparkSession.builder.remote('{url}').getOrCreate()\n"
            "%load_ext sql\n%config SqlMagic.displaylimit = 100\n%sql spark"
        )
        for cell in cells:
            # Hearth draws at most 200 columns, so the rows are counted.
            assert ours.cell(cell).count("<tr") == theirs.cell(cell).count("<tr") > 1, cell
        hearth, rival = races([[timed(ours.cell, c), timed(theirs.cell, c)] for c in cells])
    report.ratio("warm notebook cell", hearth, "JupySQL", rival, 0.2)


def java(stage: Stage, report: Report) -> None:
    """The Java API, against Spark's own client."""
    queries = small_queries(stage)
    stock = "`sql(q).collectAsList()`"
    with stage.contestants() as jvm:
        for sql in queries:
            assert jvm.run("list", sql)[1] == jvm.run("stock", sql)[1] > 0
        hearth, rival = races(
            [[partial(jvm.seconds, side, q) for side in ("list", "stock")] for q in queries]
        )
        report.ratio("Java: small query", hearth, stock, rival, 0.65)
        for shape in ("million", "nested", "texts"):
            sql = f"SELECT * FROM {stage.shape(shape)}"
            for form, sides in (("Arrow", ("batches", "arrow")), ("objects", ("list", "stock"))):
                assert [jvm.run(side, sql)[1] for side in sides] == [1_000_000, 1_000_000]
                hearth, rival = race([partial(jvm.seconds, side, sql) for side in sides], 3)
                measure = f"Java: a million rows as {form} ({shape})"
                report.ratio(measure, hearth, "Spark's client", rival)
