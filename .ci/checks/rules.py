"""An agent drafts, tries and applies a pack over MCP; a person sees the view in a notebook."""

import asyncio
import json
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path
from typing import Any

from jupyter_client.manager import start_new_kernel
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

HEARTH = str(Path(os.environ.get("HEARTH", "./hearth")).resolve())
EXAMPLES = Path("examples/rules").resolve()
SESSION = ["--session", f"rules_{uuid.uuid4().hex[:8]}"]
PAYMENTS = "json.`payments.jsonl`"


async def agent(folder: str) -> None:
    server = StdioServerParameters(
        command=HEARTH, args=["mcp", "--root", folder, *SESSION], cwd=folder, env=dict(os.environ)
    )
    async with stdio_client(server) as streams, ClientSession(*streams) as client:
        await client.initialize()

        async def rules(**arguments: object) -> dict[str, Any]:
            result = await client.call_tool("rules", arguments)
            assert not result.isError, result.content[0].text
            reply: dict[str, Any] = json.loads(result.content[0].text)
            while reply.get("running"):
                result = await client.call_tool("fetch", {"cursor": reply["cursor"]})
                reply = json.loads(result.content[0].text)
            return reply

        draft = await rules(action="validate", drl="rule a when $t : T( amount > ) then end")
        assert [(d["line"], d["column"]) for d in draft["diagnostics"]] == [(1, 30)], draft
        fact = {"amount": 7200.5, "country": "US"}
        tried = await rules(action="simulate", path="payments.drl", facts=[fact])
        assert tried["results"][0]["action"] == {"decision": "review", "score": "72.005"}, tried
        applied = await rules(action="apply", path="payments.drl", table=PAYMENTS, view="screened")
        assert [count["rows"] for count in applied["rules"]] == [1, 1, 1, 1, 5], applied


def person(folder: str) -> None:
    install = [HEARTH, "kernel", "install", "--prefix", folder, *SESSION]
    subprocess.run(install, cwd=folder, check=True)
    os.environ["JUPYTER_PATH"] = f"{folder}/share/jupyter"
    manager, client = start_new_kernel(kernel_name="hearth", cwd=folder, startup_timeout=120)

    def run(cell: str) -> str:
        shown: list[dict[str, Any]] = []
        reply = client.execute_interactive(cell, output_hook=shown.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        return "".join(each["content"].get("data", {}).get("text/plain", "") for each in shown)

    def complete(cell: str) -> list[str]:
        matches: list[str] = client.complete(cell, reply=True, timeout=60)["content"]["matches"]
        return matches

    try:
        assert "decline" in run("SELECT action_decision FROM screened WHERE id = 5")
        line = "%%rules apply --table paid --view again --format narrow\n"
        run("CREATE TEMP VIEW paid AS SELECT id, amount FROM screened")
        assert "large" in run(line + "rule large when $t : T( $t.amount > 5000 ) then end")
        assert complete(line + "rule a sal") == ["salience"]
        # Completion leaves out what Spark cannot tell at once, and has it at a later key press.
        assert any(complete(line + "rule a when $t : T( $t.am") == ["amount"] for _ in range(30))
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        asyncio.run(agent(folder))
        person(folder)


if __name__ == "__main__":
    main()
