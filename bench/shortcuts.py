"""What each of the engine's shortcuts gains, on the kind of statement that it is for."""

import time
from contextlib import ExitStack

import workload
from clients import Mcp
from stage import Stage
from timing import Report, race, timed

# Statements of under a tenth of a second get more rounds.
QUICK, SLOW = 25, 5
ENGINES = ("all", "less")
SMALL = "CREATE OR REPLACE TABLE small AS FROM range(99)"


def statements(stage: Stage) -> dict[str, list[tuple[str, int]]]:
    small, large = stage.tpch(0.01), stage.tpch(1)
    orders, lineitem = large["orders"], large["lineitem"]
    join = (
        "SELECT o_orderpriority, count(*) FROM {lineitem} JOIN {orders} ON l_orderkey = o_orderkey"
        " JOIN {customer} ON o_custkey = c_custkey WHERE c_nationkey < 5 GROUP BY 1"
    )
    workload.views(stage)
    events = f"delta.`{stage.folder}/workload/events`"
    quick = {
        "constant_row": "SELECT 1",
        "hadoop_sources": "INSERT INTO small VALUES (0)",
        "known_delta_scans": "SELECT * FROM small WHERE id = 7",
        "known_projections": f"SELECT * FROM {stage.shape('wide')} LIMIT 5",
        "local_broadcasts": join.format(**small),
        "metastore_thread": "SHOW TABLES",
        "single_task": join.format(**small),
    }
    slow = {
        "direct_disk": ["INSERT INTO small VALUES (0)"],
        "key_filters": [
            f"SELECT count(*) FROM {orders} WHERE o_totalprice > 450000 AND NOT EXISTS (SELECT 1"
            f" FROM {lineitem} WHERE l_orderkey = o_orderkey AND l_comment > o_comment)"
        ],
        "long_decimals": [
            "SELECT l_returnflag, sum(l_extendedprice * (1 - l_discount))"
            f" FROM {lineitem} GROUP BY 1"
        ],
        "packed_values": [f"SELECT max(l_shipdate), max(l_suppkey), max(l_tax) FROM {lineitem}"],
        "plain_functions": [
            f"SELECT count(*) FROM {orders} WHERE o_comment LIKE '%final%deposits%'",
            f"SELECT max(split_part(o_comment, ' ', 2)) FROM {orders}",
            f"SELECT max(date(at)) FROM {events}",
        ],
        "prefix_sorts": [
            "SELECT max(n) FROM (SELECT rank() OVER (PARTITION BY o_custkey ORDER BY o_orderdate) n"
            f" FROM {orders})"
        ],
        "ranked_keys": [
            f"SELECT max(o_orderdate) FROM {lineitem} JOIN {orders} ON l_orderkey = o_orderkey"
        ],
        "shared_loader": [join.format(**small)],
        "shuffle_streams": [
            "SELECT max(l_partkey) FROM (SELECT /*+ REPARTITION(8, l_partkey) */ l_partkey"
            f" FROM {lineitem})"
        ],
        "small_delta_logs": ["UPDATE small SET id = 7 WHERE id = 7"],
        "small_side_first": [
            f"SELECT max(l_comment) FROM {large['customer']} JOIN {orders} ON o_custkey = c_custkey"
            f" JOIN {lineitem} ON l_orderkey = o_orderkey WHERE c_nationkey < 2"
        ],
    }
    return {name: [(sql, QUICK)] for name, sql in quick.items()} | {
        name: [(sql, SLOW) for sql in each] for name, each in slow.items()
    }


def in_new_session(stage: Stage, engine: str, sql: str) -> None:
    stage.hearth("sql", "--connection", engine, "--session", f"s{time.time_ns()}", sql)


def shortcuts(stage: Stage, report: Report) -> None:
    """An engine with every shortcut against one that lacks a single one, both started afresh."""
    for name, each in statements(stage).items():
        stage.hearth("engine", "stop")
        with ExitStack() as both:
            agents: list[Mcp] = []
            for engine, without in zip(ENGINES, ("none", name), strict=True):
                keys = f"{{config: {{spark.hearth.shortcuts.without: {without}}}}}"
                flags = both.enter_context(stage.engine(engine, keys))
                agents.append(both.enter_context(stage.mcp("--allow", "write", *flags)))
            stage.settle()
            for sql, rounds in each:
                for agent in agents if " small " in sql else ():
                    agent.call("execute", {"sql": SMALL})
                tool = "execute" if sql.startswith(("INSERT", "UPDATE")) else "query"
                sides = [timed(agent.call, tool, {"sql": sql}) for agent in agents]
                if name == "shared_loader":
                    sides = [timed(in_new_session, stage, engine, sql) for engine in ENGINES]
                hearth, rival = race(sides, rounds, rounds // 2 + 1)
                report.ratio(f"the shortcut `{name}`", hearth, "without it", rival, 0.95)
