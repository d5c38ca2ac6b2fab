"""Runs the hearth command, and checks how it ends."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

HEARTH = str(Path(os.environ.get("HEARTH", "./hearth")).absolute())


def run(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([HEARTH, *words], capture_output=True, text=True, timeout=600)


def succeed(*words: str) -> str:
    done = run(*words)
    assert done.returncode == 0, (words, done.stderr)
    return done.stdout


def rows(sql: str, *flags: str) -> Any:
    """The rows of the last statement."""
    return json.loads(succeed("sql", "--format", "json", *flags, sql).splitlines()[-1])["rows"]


def refuse(*words: str, saying: list[str]) -> str:
    """The command must fail with these texts in its message, and with no stack trace."""
    done = run(*words)
    assert done.returncode == 1, (words, done.stdout, done.stderr)
    assert all(text in done.stderr for text in saying), (words, saying, done.stderr)
    assert "\tat " not in done.stderr, done.stderr
    return done.stderr
