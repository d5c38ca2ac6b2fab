"""The example functions in WebAssembly, against the same ones in Java."""

import shutil

from stage import BENCH, Stage
from timing import Report, race, timed

EXAMPLE = BENCH.parent / "examples/functions"
ROWS = 5_000_000
# Each function's Java class, its arguments' types, and what it is called with.
FUNCTIONS = {
    "fnv1a": ("example.Fnv1a", ["string"], "concat('customer-', id, '@example.com')"),
    "gcd": ("example.Gcd", ["i64", "i64"], "id, 1000003L"),
}


def wasm(stage: Stage, report: Report) -> None:
    """A WebAssembly function, against the same Java UDF."""
    stage.run(["mvn", "-B", "-q", "-f", str(EXAMPLE / "pom.xml"), "package"])
    jars = stage.folder / "dependencies/java"
    jars.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(EXAMPLE / "target/functions.jar", jars)
        stage.hearth("trust")
        stage.hearth("session", "reset")
        with stage.mcp("--allow", "admin") as agent:
            for name, (java_class, types, arguments) in FUNCTIONS.items():
                module = {"module": str(EXAMPLE / "target/functions.wasm"), "export": name}
                module_types = {"arguments": types, "returns": "i64"}
                agent.call("function", {"name": f"wasm_{name}", **module, **module_types})
                java = {"name": f"java_{name}", "class_name": java_class, "returns": "bigint"}
                agent.call("function", java)
                queries = [
                    f"SELECT bit_xor({side}_{name}({arguments})) FROM range({ROWS})"
                    for side in ("wasm", "java")
                ]
                assert agent.all_rows(queries[0]) == agent.all_rows(queries[1])
                ours, rival = race([timed(agent.query, sql) for sql in queries], 5, 2)
                report.ratio(f"WebAssembly `{name}`, {ROWS:,} rows", ours, "Java UDF", rival, 3)
    finally:
        shutil.rmtree(jars.parent)
