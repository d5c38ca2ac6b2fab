"""Cancelling, contention and long use."""

import os
import random
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from _drill import ENDLESS, Agent, engine, wait_until, within
from jupyter_client.manager import start_new_kernel


def early_cancels() -> None:
    moments = random.Random(1)
    with Agent("--allow", "admin") as agent:
        for _ in range(30):
            agent.value("SELECT sum(hash(id)) FROM range(0, 1000, 1, 64)")
        for _ in range(500):
            number = agent.start("query", sql=ENDLESS)[0]
            time.sleep(moments.uniform(0, 0.05))
            agent.cancel(number)
        with within(30, "no task ran after"):
            wait_until(lambda: agent.tasks() == 0)
        time.sleep(5)
        assert agent.tasks() == 0


def runaway_query() -> None:
    manager, client = start_new_kernel(kernel_name="hearth")
    small = "SELECT id % {} k, count(*) FROM range(100000) GROUP BY k"
    try:
        with Agent("--allow", "admin") as agent:
            client.execute_interactive(small.format(2), output_hook=id, timeout=180)
            agent.start("query", sql=ENDLESS)
            wait_until(lambda: agent.tasks() >= (os.cpu_count() or 1))
            for modulus in (3, 4, 5):
                with within(3, "a small cell beside it"):
                    reply = client.execute_interactive(small.format(modulus), output_hook=id)
                assert reply["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def ask(agent: Agent, number: int) -> None:
    assert agent.call("query", sql="SELECT :n + 1", params={"n": number})["rows"] == [[number + 1]]


def many_at_once() -> None:
    with ExitStack() as stack, ThreadPoolExecutor(128) as pool:
        agents = [stack.enter_context(Agent()) for _ in range(4)]
        list(pool.map(lambda number: ask(agents[number % 4], number), range(128 * 5)))


def usage(pid: int) -> tuple[float, int, int]:
    """Megabytes of live objects, threads and descriptors."""
    histogram = subprocess.check_output(["jcmd", str(pid), "GC.class_histogram"], text=True)
    live = int(re.findall(r"Total +\d+ +(\d+)", histogram)[0]) / 1e6
    return live, len(os.listdir(f"/proc/{pid}/task")), len(os.listdir(f"/proc/{pid}/fd"))


def many_in_a_row() -> None:
    with Agent() as agent:
        ask(agent, 0)
        pids = {"MCP server": agent.process.pid, "engine": int(engine()["pid"])}
        for number in range(20_000):
            ask(agent, number)
            if number == 5000:
                before = {name: usage(pid) for name, pid in pids.items()}
        for name, pid in pids.items():
            after = usage(pid)
            print(f"    {name}: MB, threads, descriptors {before[name]} -> {after}")
            for early, late in zip(before[name], after, strict=True):
                assert late <= early * 1.1 + 10, name
