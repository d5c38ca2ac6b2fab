"""The workspace that races run in: its engine, its generated data, and its contestants."""

import json
import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from clients import Java, Mcp, Notebook

BENCH = Path(__file__).resolve().parent
HEARTH = str(BENCH.parent / "target/hearth/bin/hearth")
TABLES = "customer lineitem nation orders part partsupp region supplier".split()
COMET_SHUFFLE = "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager"
DELTA_CATALOG = "org.apache.spark.sql.delta.catalog.DeltaCatalog"
MILLION = "FROM range(1000000)"
SHAPES = {
    "wide": "SELECT "
    + ", ".join(f"hash(id, {n}) AS c{n}" for n in range(300))
    + " FROM range(20000)",
    "nested": "SELECT id, named_struct('city', concat('c', id % 97), 'zip', id % 9973) AS address,"
    f" array(id, id + 1, id + 2) AS ids, map('k', id % 5) AS tags {MILLION}",
    "texts": f"SELECT id, sha2(string(id), 256) AS a, repeat(md5(string(id)), 6) AS b {MILLION}",
    "million": "SELECT id, int(id % 1000) AS bucket, id / 7 AS share, concat('name ', id) AS name,"
    f" date_add(DATE '2020-01-01', int(id % 1500)) AS day {MILLION}",
}


class Stage:
    def __init__(self) -> None:
        cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
        self.root = Path(os.environ.get("HEARTH_BENCH", cache / "hearth-bench"))
        self.folder = self.root / "workspace"
        (self.folder / ".git").mkdir(parents=True, exist_ok=True)
        os.environ.pop("SPARK_REMOTE", None)
        os.environ.update(
            HEARTH_HOME=str(self.root / "home"),
            HEARTH_DIST=str(BENCH.parent / "target/hearth"),
            JUPYTER_PATH=str(self.root / "share/jupyter"),
            PLOOMBER_STATS_ENABLED="false",
            PLOOMBER_VERSION_CHECK_DISABLED="true",
        )
        self.hearth("kernel", "install", "--prefix", str(self.root))

    def run(self, command: list[str]) -> bytes:
        done = subprocess.run(command, cwd=self.folder, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def hearth(self, *arguments: str) -> str:
        return self.run([HEARTH, *arguments]).decode()

    def url(self) -> str:
        """The engine's address. PySpark takes the token from the environment."""
        status = dict(re.findall(r"(\w+): +(.*)", self.hearth("engine", "start")))
        token = Path(status["log"]).with_name("token").read_text().strip()
        os.environ["SPARK_CONNECT_AUTHENTICATE_TOKEN"] = token
        return f"sc://localhost:{status['port']}"

    def pid(self) -> int:
        return int(re.findall(r"pid: +(\d+)", self.hearth("engine", "start"))[0])

    def restart(self) -> None:
        self.hearth("engine", "restart")
        self.settle()

    def settle(self) -> None:
        """Waits until background work, such as making a start-up archive, has ended."""
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            before = busy_ticks()
            time.sleep(0.5)
            if busy_ticks() - before <= 5:
                return

    def live_megabytes(self, *arguments: str) -> float:
        """The most that the engine's heap holds after a collection, while this command runs."""
        pid = str(self.pid())
        sizes = []
        command = [HEARTH, *arguments]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                sizes.append(int(self.run(["jcmd", pid, "GC.class_histogram"]).split()[-1]))
                time.sleep(0.5)
        assert process.returncode == 0
        return max(sizes) / 1e6

    def mcp(self, *flags: str) -> Mcp:
        return Mcp([HEARTH, "mcp", *flags], self.folder)

    def baseline(self, url: str = "local", delta: bool = False, comet: bool = False) -> Mcp:
        """On its own Spark, it has the memory and the shuffle partitions of Hearth's engine."""
        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") >> 21
        settings = {
            "spark.driver.memory": f"{memory // 2 if comet else memory}m",
            "spark.sql.shuffle.partitions": str(max(8, 4 * (os.cpu_count() or 1))),
        }
        if delta:
            settings |= {
                "spark.driver.extraClassPath": self.fetched("delta-*", "unitycatalog-*"),
                "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
                "spark.sql.catalog.spark_catalog": DELTA_CATALOG,
                "spark.sql.catalogImplementation": "hive",
                "spark.databricks.delta.snapshotPartitions": "1",
            }
        if comet:
            settings |= {
                "spark.driver.extraClassPath": self.fetched("comet-*"),
                "spark.plugins": "org.apache.spark.CometPlugin",
                "spark.shuffle.manager": COMET_SHUFFLE,
                "spark.memory.offHeap.enabled": "true",
                "spark.memory.offHeap.size": f"{memory // 2}m",
            }
        words = [f"{key}={value}" for key, value in settings.items() if url == "local"]
        script = str(BENCH / "baselines/pyspark_mcp.py")
        return Mcp([sys.executable, script, url, *words], self.folder)

    def fetched(self, *patterns: str) -> str:
        """The class path of these jars for Spark 4.1, as Hearth fetches them."""
        libraries = self.root / "home/libraries"
        if not any(libraries.glob("spark-*/comet-*")):
            with self.engine("comet", "{accelerator: comet}"):
                pass
        folder = next(libraries.glob("spark-*/comet-*")).parent
        return ":".join(str(jar) for pattern in patterns for jar in folder.glob(pattern))

    @contextmanager
    def engine(self, name: str, keys: str) -> Iterator[list[str]]:
        """Runs the engine of a further connection, and gives the flags that choose it."""
        file = self.root / "home/hearth.yaml"
        others = file.read_text() if file.exists() else "connections:\n"
        file.write_text(f"{others}  {name}: {keys}\n")
        flags = ["--connection", name]
        try:
            self.hearth("engine", "start", *flags)
            yield flags
        finally:
            self.hearth("engine", "stop", *flags)
            if others == "connections:\n":
                file.unlink()
            else:
                file.write_text(others)

    def script(self, url: str, job: str, argument: str) -> list[str]:
        return [sys.executable, str(BENCH / "baselines/pyspark_script.py"), url, job, argument]

    def notebook(self, name: str) -> Notebook:
        return Notebook(name, self.folder)

    def java(self, main: str, *arguments: str, jar: str = "") -> list[str]:
        """The jar, by its Maven coordinate, is one that the build need not fetch for everyone."""
        path = f"{BENCH}/target/classes:{(BENCH / 'target/classpath.txt').read_text()}"
        if jar:
            copy = ["dependency:copy", f"-Dartifact={jar}", f"-DoutputDirectory={self.root}/jars"]
            self.run(["mvn", "-B", "-q", "-N", "-f", str(BENCH.parent / "pom.xml"), *copy])
            path += f":{self.root}/jars/*"
        opened = ("java.nio", "sun.util.calendar")
        opens = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in opened]
        return ["java", *opens, "-cp", path, f"dev.hearth.bench.{main}", *arguments]

    def contestants(self) -> Java:
        return Java(self.java("Contestants"), self.folder)

    def parquet(self, name: str, query: str) -> str:
        """The query's rows as Parquet files, made once, and the relation that reads them."""
        path = self.folder / name
        if not (path / "_SUCCESS").exists():
            self.hearth("sql", f"INSERT OVERWRITE DIRECTORY '{path}' USING parquet {query}")
        return f"parquet.`{path}`"

    def shape(self, name: str) -> str:
        return self.parquet(name, SHAPES[name])

    def tpch(self, scale: float) -> dict[str, str]:
        """The relation of each TPC-H table."""
        source = self.root / f"tpch-{scale}"
        if not (source / "q22.sql").exists():
            self.run(self.java("Tpch", str(scale), str(source)))
        relations = {}
        for table in TABLES:
            name = f"tpch-{scale}/{table}"
            if not (self.folder / name / "_SUCCESS").exists():
                schema = (source / f"{table}.schema").read_text()
                self.hearth(
                    "sql",
                    f"CREATE OR REPLACE TEMP VIEW source ({schema}) USING csv"
                    f" OPTIONS (path '{source / table}.tbl', sep '|')",
                )
            relations[table] = self.parquet(name, "TABLE source")
        return relations

    def tpch_queries(self, scale: float) -> list[str]:
        queries = []
        for number in range(1, 23):
            text = re.sub("--.*", "", (self.root / f"tpch-{scale}/q{number}.sql").read_text())
            text = re.sub(r"decimal '([\d.]+)'", r"\1", text)
            view = r"CREATE OR REPLACE VIEW (\w+) AS(.*?);"
            queries.append(re.sub(view, r"WITH \1 AS (\2)", text, flags=re.S).strip("; \n"))
        return queries


def resident_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1024


def busy_ticks() -> int:
    fields = [int(each) for each in Path("/proc/stat").read_text().split()[1:8]]
    return sum(fields) - fields[3] - fields[4]


def assert_same_rows(ours: list[list[Any]], records: str) -> None:
    """Hearth's rows against the baseline's JSON records, allowing for what pandas rounds."""
    theirs = [list(record.values()) for record in json.loads(records)]
    assert same(ours, theirs), f"the rows differ: {ours[:2]!s:.300} and {theirs[:2]!s:.300}"


def same(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return same(list(ours.items()), list(theirs.items()))
    if isinstance(ours, dict):
        return same(list(ours.values()), theirs) or same(list(ours.items()), theirs)
    if isinstance(ours, list | tuple):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    if ours == theirs or ours is None or theirs is None:
        return bool(ours == theirs)
    if re.fullmatch(r"\d{4}-\d\d-\d\d", str(ours)):
        return bool(datetime.fromisoformat(ours).replace(tzinfo=UTC).timestamp() * 1000 == theirs)
    return math.isclose(float(ours), float(theirs), rel_tol=1e-9, abs_tol=1e-9)
