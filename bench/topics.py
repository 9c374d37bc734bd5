"""How quickly topics are found, how still they keep, and what finding them costs a question."""

import argparse
import json
import random
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from bench import BenchError, peers
from bench.passages import list_passages
from bench.process import Run, run
from bench.programs import Ibid
from bench.queries import draw_queries
from bench.report import Figure, duration, megabytes, say
from bench.scale import copies_of
from bench.speed import VAULT
from bench.workspace import WORK, Workspace, empty

_PEER = {"igraph": "1.0.0"}
TITLE = f"Topics of {VAULT}, beside igraph {_PEER['igraph']} with numpy"

_TARGET = 5.0
_SLOWER_AT_MOST = 1.2
_QUESTIONS = 11


class _Vault(Ibid):
    def run(self, *arguments: str) -> Run:
        return run(self._on_vault(*arguments), self._env)

    def topics(self) -> tuple[Run, list[Any]]:
        result = self.run("topics", "--json")
        return result, [json.loads(line) for line in result.output.split("\n") if line]

    def forget(self) -> None:
        self.set("topics", "off")
        self.set("topics", "on")

    def from_nothing(self) -> Run:
        runs = []
        for _ in range(3):
            self.forget()
            runs.append(self.run("topics"))
        return sorted(runs, key=lambda one: one.seconds)[1]


def add_options(parser: argparse.ArgumentParser) -> None:
    """It shares --copies with `scale`, and its indexes with `hybrid`."""


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    source = workspace.vault(VAULT)
    with _Vault(workspace.program, source, "hybrid") as ibid:
        say("topics: embedding the vault, which takes some minutes the first time")
        ibid.index_with_vectors()
        vectors = ibid.vector_file()
        ours = ibid.from_nothing().seconds
        peer = peers.call("louvain", list_passages(ibid, source), vectors, also=_PEER)
        yield Figure(
            "From nothing, once vectors exist",
            duration(ours),
            duration(peer["seconds"]),
            f"{peer['seconds'] / ours:.1f}×",
            f"under {_TARGET:.0f} s",
            ours < _TARGET,
        )
        result, topics = ibid.topics()
        yield Figure("Topics", str(len(topics)), str(peer["topics"]))
        yield Figure("With nothing changed", duration(result.seconds))
        yield _question(ibid, source, options.seed)

    yield from _stability(workspace.program, source, vectors, options.seed)

    with _Vault(workspace.program, copies_of(source, options.copies), "hybrid-copies") as ibid:
        ibid.update()
        if not (padded := ibid.index_folder() / vectors.name).exists():
            peers.call("lance", "pad", vectors, padded, str(options.copies))
        large = ibid.from_nothing()
        yield Figure(
            f"From nothing, {options.copies}× the notes",
            f"{duration(large.seconds)}, {megabytes(large.peak_bytes)}",
            target=f"at most {2 * options.copies}× as long",
            met=large.seconds <= 2 * options.copies * ours,
        )


def _question(ibid: _Vault, vault: Path, seed: int) -> Figure:
    """Each question is asked while the app finds the topics, and again once it is idle."""
    questions = draw_queries(vault, _QUESTIONS, seed)
    with ibid.serving() as app:

        def wait_until(busy: bool) -> None:
            deadline = time.monotonic() + 120
            while any("upkeep" in one for one in app.get("state")["vaults"]) != busy:
                if time.monotonic() > deadline:
                    raise BenchError("the app's background work did not start, or not end")
                time.sleep(0.02)

        def ask(question: str) -> float:
            return ibid.run("ask", "--json", question).seconds

        during, idle = [], []
        for question in questions:
            ibid.set("topics", "off")
            ask(question)
            time.sleep(3)  # For the app to have noticed.
            ibid.set("topics", "on")
            wait_until(True)
            during.append(ask(question))
            wait_until(False)
            idle.append(ask(question))
    ratio = median(busy / calm for busy, calm in zip(during, idle, strict=True))
    return Figure(
        "A question during that work, and idle",
        f"{duration(median(during))}, {duration(median(idle))}",
        ratio=f"{ratio:.2f}×",
        target="at most 20% slower",
        met=ratio <= _SLOWER_AT_MOST,
    )


def _stability(program: Path, source: Path, vectors: Path, seed: int) -> Iterator[Figure]:
    """Notes are held back from a copy, and return while as many others are edited and deleted."""
    vault = WORK / "vaults/topics"
    empty(vault)
    empty(WORK / "homes/topics")
    paths = sorted(note.relative_to(source) for note in source.rglob("*.md"))
    random.Random(seed).shuffle(paths)
    steps = (10, 200)
    held, present = paths[: sum(steps)], paths[sum(steps) :]

    def add(path: Path) -> None:
        (vault / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / path, vault / path)

    for path in present:
        add(path)
    with _Vault(program, vault, "topics") as ibid:
        ibid.update()
        shutil.copyfile(vectors, ibid.index_folder() / vectors.name)
        _, before = ibid.topics()
        for count in steps:
            for _ in range(count):
                add(held.pop())
                (vault / present.pop()).unlink()
                with (vault / present.pop()).open("a") as note:
                    note.write("\n## Checked\n\nThis page was read again today.\n")
            ibid.update()
            result, after = ibid.topics()
            name = f"{count} notes each added, edited and deleted"
            yield Figure(f"{name}: time", duration(result.seconds))
            yield Figure(f"{name}: the same afterwards", _kept(before, after))
            before = after


def _kept(before: list[Any], after: list[Any]) -> str:
    old, new = (
        {note["path"]: topic["id"] for topic in topics for note in topic["notes"]}
        for topics in (before, after)
    )
    both = old.keys() & new.keys()
    notes = sum(old[path] == new[path] for path in both) / len(both)
    labels = {topic["id"]: topic["label"] for topic in after}
    ids = sum(topic["id"] in labels for topic in before)
    same = sum(labels.get(topic["id"]) == topic["label"] for topic in before)
    return f"{notes:.2%} of notes, {ids} ids and {same} labels of {len(before)}"
