"""From launch to the tool list and to the first rows."""

import json
import time
from collections.abc import Callable
from functools import partial

from clients import Mcp
from stage import Stage, assert_same_rows
from timing import Report, race


def launch(stage: Stage, server: Callable[[], Mcp], sql: str | None) -> float:
    stage.settle()
    start = time.perf_counter()
    with server() as client:
        if sql:
            client.query(sql)
        return time.perf_counter() - start


def start(stage: Stage, report: Report) -> None:
    """Launch to tool list and to first rows, with the engine up and with nothing running."""
    orders = stage.tpch(0.01)["orders"]
    sql = f"SELECT o_orderstatus, count(*) AS n FROM {orders} GROUP BY 1 ORDER BY 1"
    connect = partial(stage.baseline, stage.url())
    with stage.mcp() as ours, connect() as theirs:
        for _ in range(20):
            assert_same_rows(json.loads(ours.query(sql))["rows"], theirs.query(sql))

    hearth, rival = race([partial(launch, stage, s, None) for s in (stage.mcp, connect)], 9, 1)
    report.ratio("launch to tool list", hearth, "Connect baseline", rival, 0.15)

    servers: list[Callable[[], Mcp]] = [stage.mcp, connect, stage.baseline]
    hearth, rival, local = race([partial(launch, stage, s, sql) for s in servers], 5)
    report.ratio("launch to first rows, engine up", hearth, "Connect baseline", rival, 0.5)
    report.ratio("launch to first rows, engine up", hearth, "local baseline", local, 0.1)

    def cold(server: Callable[[], Mcp]) -> float:
        stage.hearth("engine", "stop")
        return launch(stage, server, sql)

    hearth, local = race([partial(cold, stage.mcp), partial(cold, stage.baseline)], 5)
    report.ratio("launch to first rows, nothing running", hearth, "local baseline", local, 0.5)
