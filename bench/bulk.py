"""Large results and large files, through the shell."""

import json
import re
import subprocess
from itertools import islice
from pathlib import Path

from stage import HEARTH, Stage, same
from timing import Report, race, timed


def export(stage: Stage, report: Report) -> None:
    """A million rows to JSON Lines as a whole process, and the memory for ten million."""
    url = stage.url()
    for shape in ("million", "nested", "texts"):
        sql = f"SELECT * FROM {stage.shape(shape)}"
        commands = [[HEARTH, "sql", "--format", "jsonl", sql], stage.script(url, "jsonl", sql)]
        ours, theirs = (stage.run(command).split(b"\n")[:1_000_000] for command in commands)
        assert len(ours) == len(theirs) == 1_000_000
        assert all(same(json.loads(ours[n]), json.loads(theirs[n])) for n in (0, 4711, -1))
        stage.settle()
        hearth, rival = race([timed(stage.run, command) for command in commands], 3)
        measure = f"a million rows to JSON Lines ({shape})"
        report.ratio(measure, hearth, "PySpark script", rival, 0.33)

    sql = f"SELECT m.* FROM {stage.shape('million')} m CROSS JOIN range(10)"
    command = [HEARTH, "sql", "--format", "jsonl", sql]
    with subprocess.Popen(command, cwd=stage.folder, stdout=subprocess.PIPE) as process:
        assert process.stdout
        # The peak is read near the end: the one that wait4 reports includes this process's own.
        early = sum(1 for _ in islice(process.stdout, 9_990_000))
        status = Path(f"/proc/{process.pid}/status").read_text()
        assert early + sum(1 for _ in process.stdout) == 10_000_000
    megabytes = int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024
    measure = "client memory for ten million rows"
    report.figure(measure, f"{megabytes:.0f} MB", "400 MB", megabytes < 400)


def csv(stage: Stage, report: Report) -> None:
    """`read` of a clean 1 GB CSV file, then a count."""
    path = stage.folder / "lineitem.csv"
    if not path.exists():
        table = stage.tpch(1)["lineitem"]
        sql = f"FROM {table} UNION ALL SELECT * FROM {table} WHERE l_linenumber <= 2"
        with path.with_suffix(".part").open("wb") as out:
            command = [HEARTH, "sql", "--format", "csv", sql]
            subprocess.run(command, cwd=stage.folder, stdout=out, check=True)
        path.with_suffix(".part").rename(path)
    count = "SELECT count(*) FROM big"
    commands = [
        [HEARTH, "read", str(path), "--view", "big", "--sql", count, "--output", "csv"],
        stage.script(stage.url(), "count", str(path)),
    ]
    ours, theirs = (stage.run(command).split()[-1] for command in commands)
    assert ours == theirs
    hearth, rival = race([timed(stage.run, command) for command in commands], 3)
    measure = f"`read` and count {path.stat().st_size / 1e9:.1f} GB of CSV"
    report.ratio(measure, hearth, "PySpark with `inferSchema`", rival, 0.5)
