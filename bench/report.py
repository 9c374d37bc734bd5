"""Figures, and how they are printed."""

import os
import platform
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from bench.process import run

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Figure:
    name: str
    ibid: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None  # None where there is no target


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def megabytes(size: float) -> str:
    return f"{size / MEGABYTE:,.0f} MB"


def speedup(name: str, ours: float, peers: float, at_least: int) -> Figure:
    ratio = peers / ours
    target = f"{at_least}× as fast"
    return Figure(name, duration(ours), duration(peers), f"{ratio:.1f}×", target, ratio >= at_least)


def score(name: str, value: float, at_least: float | None = None) -> Figure:
    if at_least is None:
        return Figure(name, f"{value:.4f}")
    return Figure(name, f"{value:.4f}", target=f"at least {at_least}", met=value >= at_least)


def table(figures: Iterable[Figure]) -> str:
    """A Markdown table, without the columns that no figure fills."""
    verdicts = {True: "met", False: "**missed**", None: ""}
    rows = [("figure", "target", "ibid", "peer", "ratio", "result")]
    rows += [(f.name, f.target, f.ibid, f.peer, f.ratio, verdicts[f.met]) for f in figures]
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    lines = ["| " + " | ".join(row) + " |" for row in zip(*columns, strict=True)]
    lines.insert(1, "|" + "---|" * len(columns))
    return "\n".join(lines)


def hardware() -> str:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{_processor()}, {os.process_cpu_count()} cores, {memory:.0f} GiB of memory, "
        f"{platform.system()} {platform.machine()}; "
        f"load average {os.getloadavg()[0]:.1f} at the start"
    )


def _processor() -> str:
    if platform.system() == "Darwin":
        return run(["sysctl", "-n", "machdep.cpu.brand_string"]).output.strip()
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return model[1] if model else "unnamed processor"


def say(message: str) -> None:
    """Progress goes to standard error, so that standard output is only the report."""
    print(message, file=sys.stderr, flush=True)
