"""Each everyday operation through each interface, on a small and a large input."""

import json
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from stage import HEARTH, Stage
from timing import Report, Side, race, timed


@dataclass
class Job:
    """An operation, with its first argument positional, and what one writes in PySpark for it."""

    operation: str
    arguments: dict[str, str]
    pyspark: str = ""

    def words(self) -> list[str]:
        (_, first), *others = self.arguments.items()
        flags = [word for name, value in others for word in (f"--{name}", value)]
        return ["sql" if self.operation == "query" else self.operation, *flags, first]

    def cell(self) -> str:
        *words, last = self.words()
        words[0] = words[0].replace("chart", "plot")
        takes_sql = next(iter(self.arguments)) == "sql"
        return f"%%{shlex.join(words)}\n{last}" if takes_sql else f"%{shlex.join(self.words())}"


def jobs(relation: str, csv: Path, out: Path) -> Iterator[Job]:
    sql = f"SELECT day, count(*) AS n, max(share) AS top FROM {relation} GROUP BY 1 ORDER BY 1"
    sql += " LIMIT 50"
    table = f"spark.sql('FROM {relation}')"
    yield Job("query", {"sql": sql}, f"print(spark.sql('{sql}').toPandas())")
    yield Job("schema", {"table": relation}, f"{table}.printSchema()")
    yield Job("explain", {"sql": sql}, f"spark.sql('{sql}').explain('formatted')")
    yield Job("profile", {"table": relation}, f"{table}.summary().show()")
    # The engine turns this off for its own readers' sake.
    read = "spark.conf.set('spark.sql.csv.parser.columnPruning.enabled', True)\n"
    read += f"spark.read.csv('{csv}', header=True, inferSchema=True).show(100)"
    yield Job("read", {"path": str(csv)}, read)
    target = {"path": f"{out}-ours", "format": "parquet", "mode": "overwrite"}
    write = f"{table}.write.parquet('{out}-theirs', mode='overwrite')"
    yield Job("write", {"sql": f"FROM {relation}", **target}, write)


def features(stage: Stage, report: Report) -> None:
    """query, schema, explain, profile, read and write through MCP, kernel, Java and shell."""
    url = stage.url()
    million = stage.shape("million")
    inputs = {1000: stage.parquet("thousand", f"FROM {million} LIMIT 1000"), 1_000_000: million}
    with (
        stage.mcp("--allow", "write") as agent,
        stage.notebook("hearth") as notebook,
        stage.contestants() as java,
        stage.notebook("python3") as pyspark,
    ):
        pyspark.cell(
            "from pyspark.sql import SparkSession\n"
            f"spark = SparkSession.builder.remote('{url}').getOrCreate()"
        )
        for rows, relation in inputs.items():
            csv = stage.folder / f"rows-{rows}.csv"
            with csv.open("wb") as file:
                command = [HEARTH, "sql", "--format", "csv", f"FROM {relation}"]
                subprocess.run(command, cwd=stage.folder, stdout=file, check=True)
            out = stage.folder / "written"
            for job in jobs(relation, csv, out):
                order = json.dumps({"operation": job.operation, **job.arguments})
                warm: list[Side] = [
                    timed(agent.call, job.operation, job.arguments),
                    timed(notebook.cell, job.cell()),
                    partial(java.seconds, "operation", order),
                    timed(pyspark.cell, job.pyspark),
                ]
                *ours, rival = race(warm, 7, 5) if rows == 1000 else race(warm, 3, 1)
                whole = [[HEARTH, *job.words()], stage.script(url, "run", job.pyspark)]
                shell, script = race([timed(stage.run, command) for command in whole], 3)
                pairs = [*((each, rival) for each in ours), (shell, script)]
                report.interfaces(f"`{job.operation}`, {rows:,} rows", pairs)
            written = (f"FROM parquet.`{out}-{side}`" for side in ("ours", "theirs"))
            counts = [agent.all_rows(f"SELECT count(*), sum(id) {each}") for each in written]
            assert counts[0] == counts[1] and counts[0][0][0] == rows
