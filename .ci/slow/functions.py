"""The example functions and jobs, built from source, in the shell, an agent and a notebook."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path
from typing import Any

from jupyter_client.manager import start_new_kernel
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

HEARTH = str(Path(os.environ.get("HEARTH", "./hearth")).absolute())
EXAMPLE = Path("examples/functions").absolute()
OWN = f"functions_{uuid.uuid4().hex[:8]}"
SESSION = ["--session", OWN]
TIMEOUT = 300
FAILING = "import os, sys\nprint('at', os.environ['SPARK_REMOTE'], sys.argv[1:])\nsys.exit(3)\n"


def hearth(command: str, *words: str, status: int = 0) -> subprocess.CompletedProcess[str]:
    done = subprocess.run([HEARTH, command, *SESSION, *words], capture_output=True, text=True)
    assert done.returncode == status, done
    return done


def the_shell_runs_a_python_job_on_the_engines_tables() -> None:
    hearth("sql", f"CREATE VIEW {OWN} AS FROM range(3)")
    try:
        done = hearth("submit", str(EXAMPLE / "count_rows.py"), OWN)
    finally:
        hearth("sql", f"DROP VIEW {OWN}")
    assert f"{OWN}: 3 rows" in done.stderr and json.loads(done.stdout)["exit_code"] == 0, done
    reply = json.loads(hearth("submit", "failing.py", "--", "--day", "1", status=1).stdout)
    assert reply["exit_code"] == 3 and "token=*** ['--day', '1']" in reply["output"], reply


async def an_agent_registers_functions_and_sees_output() -> None:
    lines: list[str] = []

    async def watch(_done: float, _total: float | None, message: str | None) -> None:
        lines.append(str(message))

    words = ["mcp", "--allow", "admin", *SESSION]
    server = StdioServerParameters(command=HEARTH, args=words, env=dict(os.environ))
    async with stdio_client(server) as streams, ClientSession(*streams) as agent:
        await agent.initialize()

        async def call(tool: str, **arguments: object) -> Any:
            result = await agent.call_tool(tool, arguments, progress_callback=watch)
            assert not result.isError, result
            reply = json.loads(result.content[0].text)
            return await call("fetch", cursor=reply["cursor"]) if reply.get("running") else reply

        module = str(EXAMPLE / "target/functions.wasm")
        await call("function", name="gcd", module=module, arguments=["i64", "i64"], returns="i64")
        await call("function", name="fnv1a", class_name="example.Fnv1a", returns="bigint")
        assert (await call("submit", path="failing.py"))["exit_code"] == 3
        assert any("at sc://" in line for line in lines), lines


def a_notebook_calls_them_and_fails_with_its_job() -> None:
    subprocess.run([HEARTH, "kernel", "install", "--prefix", ".prefix", *SESSION], check=True)
    os.environ["JUPYTER_PATH"] = str(Path(".prefix/share/jupyter").absolute())
    manager, client = start_new_kernel(kernel_name="hearth", startup_timeout=TIMEOUT)

    def cell(code: str, status: str) -> str:
        outputs: list[Any] = []
        reply = client.execute_interactive(code, output_hook=outputs.append, timeout=TIMEOUT)
        assert reply["content"]["status"] == status, reply["content"]
        return str([each["content"] for each in outputs if each["msg_type"] == "execute_result"])

    try:
        shown = cell("SELECT concat(gcd(1234, 2468), hex(fnv1a('foobar')))", "ok")
        assert "123485944171F73967E8" in shown, shown
        assert "at sc://" in cell("%submit failing.py", "error")
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def main() -> None:
    subprocess.run(["mvn", "-B", "-q", "-f", str(EXAMPLE / "pom.xml"), "package"], check=True)
    os.environ["PYSPARK_PYTHON"] = sys.executable
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("failing.py").write_text(FAILING)
        Path("dependencies/java").mkdir(parents=True)
        shutil.copy(EXAMPLE / "target/functions.jar", "dependencies/java")
        subprocess.run([HEARTH, "trust"], check=True)
        asyncio.run(an_agent_registers_functions_and_sees_output())
        a_notebook_calls_them_and_fails_with_its_job()
        the_shell_runs_a_python_job_on_the_engines_tables()


main()
