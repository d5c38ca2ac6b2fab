"""How the features that have no rival grow with their input, through each interface."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from features import Job
from stage import HEARTH, Stage
from timing import Report, Side, race, timed
from workbooks import workbook

USUAL = 10_000


def jobs(stage: Stage, rows: int) -> Iterator[tuple[str, Job]]:
    table = f"usual{rows}"
    columns = "id, id % 100 AS k, sha1(string(id)) AS s"
    stage.hearth("sql", f"CREATE OR REPLACE TABLE {table} AS SELECT {columns} FROM range({rows})")
    database = stage.folder / f"{table}.db"
    database.unlink(missing_ok=True)
    with closing(sqlite3.connect(database)) as sqlite, sqlite:
        sqlite.execute("CREATE TABLE t (id INTEGER, s TEXT)")
        sqlite.executemany("INSERT INTO t VALUES (?, ?)", ((n, f"s{n}") for n in range(rows)))
    totals = f"SELECT k, sum(id) AS total FROM {table} GROUP BY 1 ORDER BY 1"
    update = f"UPDATE {table} SET id = id + 1 WHERE k = 7"
    sheet = {"path": "written.xlsx", "mode": "overwrite"}
    yield "a chart", Job("chart", {"sql": totals, "path": "chart.png"})
    yield "`explain` with `analyze`", Job("explain", {"sql": totals, "mode": "analyze"})
    yield "a proposal's preview", Job("changes", {"action": "propose", "sql": update})
    sums = {"sql": "SELECT sum(amount) FROM data"}
    yield "`read` of a workbook", Job("read", {"path": str(workbook(stage, rows)), **sums})
    yield "`write` of a workbook", Job("write", {"sql": f"FROM {table}", **sheet})
    scan = f"SELECT max(hash(*)) FROM sqlite.`{database}`"
    yield "a query of SQLite", Job("query", {"sql": scan})


def tenfold(stage: Stage, report: Report) -> None:
    """Charts, analysis, previews, workbooks and SQLite, on 10,000 rows and on ten times as many."""
    with (
        stage.mcp("--allow", "write") as agent,
        stage.notebook("hearth") as notebook,
        stage.contestants() as java,
    ):

        def sides(job: Job) -> list[Side]:
            order = json.dumps({"operation": job.operation, **job.arguments})
            return [
                timed(agent.call, job.operation, job.arguments),
                timed(notebook.cell, job.cell()),
                partial(java.seconds, "operation", order),
                timed(stage.run, [HEARTH, *job.words()]),
            ]

        for (name, usual), (_, large) in zip(
            jobs(stage, USUAL), jobs(stage, 10 * USUAL), strict=True
        ):
            found = race([*sides(usual), *sides(large)], 3, 1)
            report.growth(name, list(zip(found[:4], found[4:], strict=True)))
        # Only so many proposals may wait.
        listed = stage.hearth("changes", "list", "--limit", "100")
        for change in re.findall(r"^ *(\d+) .*pending", listed, re.M):
            notebook.cell(f"%changes reject {change}")
