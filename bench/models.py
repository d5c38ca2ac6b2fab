"""Models: a run with nothing to do, and the cost of one more day."""

import json
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count

from clients import Mcp
from stage import Stage
from timing import Report, Side, race, seconds, timed

FIRST = date(2020, 1, 1)
SHORT = 30
LONG = 365
ROWS_A_DAY = 10_000
WARM_UP = 5
ROUNDS = 11


def days(after: int) -> Iterator[date]:
    return (FIRST + timedelta(days=n) for n in count(after))


def query(source: str, start: str, end: str) -> str:
    return (
        f"SELECT sku, sum(amount) AS amount, day FROM {source}"
        f" WHERE day BETWEEN {start} AND {end} GROUP BY ALL"
    )


def by_model(stage: Stage, ours: Mcp, source: str, storage: str, length: int) -> Side:
    """Builds a table of so many days. Each turn adds the next day."""
    name = f"bench_models.{storage}_{length}"
    (stage.folder / f"models/{storage}_{length}.sql").write_text(
        f"MODEL (name {name}, kind INCREMENTAL_BY_TIME_RANGE (time_column day),"
        f" start '{FIRST}', storage_format {storage});\n"
        + query(source, "@start_date", "@end_date")
    )
    ends = days(length - 1)

    def add() -> None:
        reply = finish(ours, "models", action="run", select=[name], end=str(next(ends)))
        assert "built" in reply, reply

    add()
    return timed(add)


def by_hand(ours: Mcp, source: str, storage: str) -> Side:
    name = f"bench_models.{storage}_by_hand"
    history = query(source, f"DATE '{FIRST}'", f"DATE '{next(days(LONG - 1))}'")
    create = f"CREATE TABLE {name} USING {storage} PARTITIONED BY (day) AS {history}"
    finish(ours, "execute", sql=create)
    ends = days(LONG)

    def add() -> None:
        day = f"DATE '{next(ends)}'"
        rows = query(source, day, day)
        if storage == "delta":
            sql = f"INSERT INTO {name} REPLACE WHERE day = {day} {rows}"
        else:
            sql = f"INSERT OVERWRITE {name} PARTITION (day = {day})"
            sql += f" SELECT sku, amount FROM ({rows})"
        finish(ours, "execute", sql=sql)

    return timed(add)


def finish(ours: Mcp, tool: str, **arguments: object) -> str:
    reply = ours.call(tool, arguments)
    while '"running":true' in reply:
        reply = ours.call("fetch", {"cursor": json.loads(reply)["cursor"]})
    return reply


def models(stage: Stage, report: Report) -> None:
    """One more day for a short table, a long one and by hand; then a run with nothing to do."""
    rows = (LONG + WARM_UP + ROUNDS) * ROWS_A_DAY
    source = stage.parquet(
        f"sales-{rows}",
        f"SELECT date_add(DATE '{FIRST}', int(id DIV {ROWS_A_DAY})) AS day,"
        f" id % 1000 AS sku, id % 97 AS amount FROM range({rows})",
    )
    shutil.rmtree(stage.folder / "models", ignore_errors=True)
    (stage.folder / "models").mkdir()
    stage.hearth("sql", "DROP DATABASE IF EXISTS bench_models CASCADE")
    with stage.mcp("--allow", "write") as ours:
        for storage in ("delta", "parquet"):
            sides = [by_model(stage, ours, source, storage, n) for n in (LONG, SHORT)]
            long, short, hand = race([*sides, by_hand(ours, source, storage)], ROUNDS, WARM_UP)
            built, written = (f"TABLE bench_models.{storage}_{end}" for end in (LONG, "by_hand"))
            assert not ours.all_rows(f"({built} EXCEPT {written}) UNION ({written} EXCEPT {built})")
            measure = f"model: one more day after {LONG} ({storage})"
            report.ratio(measure, long, f"after {SHORT}", short, 1.3)
            report.ratio(measure, long, "the hand-written statement", hand, 1.3)

    # An engine that stays stopped has run no job.
    stage.hearth("engine", "stop")
    took = race([timed(stage.hearth, "models", "run", "--end", str(next(days(SHORT))))], 5)[0]
    idle = "stopped" in stage.hearth("engine", "status")
    figure = f"{seconds(took)}, {'no engine' if idle else 'the engine was'} started"
    report.figure("`hearth models run` with nothing to do", figure, "no Spark job", idle)
