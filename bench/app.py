"""The app in Chromium. web/bench/app.ts drives the browser; this holds it to the targets."""

import argparse
import json
import os
from collections.abc import Iterator

from bench.process import run
from bench.report import Figure, say
from bench.speed import VAULT
from bench.workspace import ROOT, Workspace

TITLE = f"The app on {VAULT}"


def add_options(_: argparse.ArgumentParser) -> None:
    """It has none."""


def _at_most(name: str, value: float, limit: float, unit: str) -> Figure:
    return Figure(name, f"{value:g}{unit}", target=f"at most {limit:g}{unit}", met=value <= limit)


def measure(workspace: Workspace, _: argparse.Namespace) -> Iterator[Figure]:
    say("app: launching, typing, idling, scrolling and panning")
    env = os.environ | {"IBID_PROGRAM": str(workspace.program)}
    found = json.loads(run(["node", ROOT / "web/bench/app.ts", workspace.vault(VAULT)], env).output)
    for rank, milliseconds in found["launch_to_usable_ms"].items():
        yield _at_most(f"launch to usable, {rank}", milliseconds, 1000, " ms")
    for rank in ("p50", "p95"):
        yield _at_most(f"key to results, {rank}", found["key_to_results_ms"][rank], 50, " ms")
    for name, key in (
        ("the tree", "tree_scroll"),
        ("a 500-turn chat", "chat_scroll"),
        ("the whole graph", "graph_pan"),
        ("the graph, close up", "graph_pan_close"),
    ):
        scroll = found[key]
        yield _at_most(f"frames dropped of {scroll['frames']}, {name}", scroll["dropped"], 0, "")
    if idle := found["idle_server"]:
        yield _at_most("idle server, memory", idle["megabytes"], 250, " MB")
        yield _at_most("idle server, share of a core", idle["percent_of_a_core"], 1, "%")
