"""Clients of the real protocols. Both sides of a race are driven by the same one."""

import json
import subprocess
from pathlib import Path
from typing import Any, Self

from jupyter_client.manager import start_new_kernel


class Process:
    """A child that takes and gives lines."""

    def __init__(self, command: list[str], folder: Path) -> None:
        with (folder.parent / "stderr.log").open("a") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log
            )

    def write(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def read(self) -> bytes:
        assert self.process.stdout
        line = self.process.stdout.readline()
        assert line, f"{self.process.args!r} ended; see stderr.log"
        return line

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()


class Mcp(Process):
    """MCP over stdio, with no library in between that would add time to either side."""

    def __init__(self, command: list[str], folder: Path) -> None:
        super().__init__(command, folder)
        self.sent = 0
        client = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.write('{"jsonrpc":"2.0","method":"notifications/initialized"}')
        assert self.request("tools/list")["tools"]

    def request(self, method: str, **params: object) -> Any:
        self.sent += 1
        message = {"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params}
        self.write(json.dumps(message))
        while (reply := json.loads(self.read())).get("id") != self.sent:
            pass
        return reply["result"]

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        result = self.request("tools/call", name=tool, arguments=arguments)
        text = str(result["content"][0]["text"])
        assert not result.get("isError"), text
        return text

    def query(self, sql: str) -> str:
        return self.call("query", {"sql": sql})

    def all_rows(self, sql: str) -> list[list[Any]]:
        """Every row of a result from Hearth, however many replies that takes."""
        reply = json.loads(self.call("query", {"sql": sql, "limit": 100_000}))
        rows = list(reply.get("rows", []))
        while "cursor" in reply:
            reply = json.loads(self.call("fetch", {"cursor": reply["cursor"]}))
            rows += reply.get("rows", [])
        return rows


class Java(Process):
    """The contestants that run inside a JVM, which times them itself."""

    def run(self, name: str, argument: str) -> tuple[float, int]:
        self.write(f"{name}\t{' '.join(argument.split())}")
        nanoseconds, rows = self.read().split()
        return int(nanoseconds) / 1e9, int(rows)

    def seconds(self, name: str, argument: str) -> float:
        return self.run(name, argument)[0]


class Notebook:
    """A Jupyter kernel, through jupyter_client."""

    def __init__(self, name: str, folder: Path) -> None:
        with (folder.parent / "stderr.log").open("a") as log:
            self.manager, self.client = start_new_kernel(kernel_name=name, cwd=folder, stderr=log)

    def cell(self, code: str) -> str:
        """Runs the cell until the kernel is idle, and gives the HTML that it showed."""
        shown: list[str] = []

        def collect(message: Any) -> None:
            shown.append(message["content"].get("data", {}).get("text/html", ""))

        reply = self.client.execute_interactive(code, output_hook=collect, timeout=300)
        assert reply["content"]["status"] == "ok", reply["content"]
        return "".join(shown)

    def complete(self, code: str) -> list[str]:
        return list(self.client.complete(code, reply=True, timeout=300)["content"]["matches"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.stop_channels()
        self.manager.shutdown_kernel()
