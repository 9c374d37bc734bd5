"""Runs a program and measures it."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import BenchError

type Command = Sequence[str | Path]

_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Run:
    seconds: float
    # Of the largest process among the program and the children it waited for. Linux starts the
    # count at this process's own peak, so the benchmarks never hold a whole corpus in memory.
    peak_bytes: int
    output: str


def run(command: Command, env: Mapping[str, str] | None = None, *, progress: bool = False) -> Run:
    """Runs to the end, or raises BenchError. With `progress`, its messages reach the terminal."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        with subprocess.Popen(
            command,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=None if progress else messages,
        ) as child:
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            messages.seek(0)
            raise BenchError(
                f"`{shlex.join(map(str, command))}` ended with status {child.returncode}\n"
                + messages.read().decode(errors="replace")[-2000:].rstrip()
            )
        output.seek(0)
        return Run(seconds, usage.ru_maxrss * _MAXRSS_UNIT, output.read().decode())
