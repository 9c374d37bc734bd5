"""Contradictions and look-alikes, planted in a real vault and looked for by `ibid problems`.

The pairs are model-written and model-labelled. One half is for building; the other is only for
reporting, so do not read it or tune on it.
"""

import argparse
import json
import random
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.programs import Ibid
from bench.report import Figure, say, score
from bench.workspace import WORK, Workspace, empty

TITLE = "Contradictions"

_VAULT = "foam-docs"
_PRECISION = 0.9
_RECALL = 0.7


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("contradictions")
    group.add_argument(
        "--half",
        choices=["build", "aside"],
        default="build",
        help="which planted pairs to use (default: build, whose mistakes are listed)",
    )
    group.add_argument(
        "--pair-model", metavar="NAME", help="a local model that reads the doubtful pairs"
    )


@dataclass
class Planted:
    pair: dict[str, Any]
    places: dict[str, list[str]] = field(default_factory=dict)  # What each note was given.

    def is_found_by(self, problem: dict[str, Any]) -> bool:
        return all(
            any(side["quote"].strip() in text for text in self.places.get(side["path"], []))
            for side in (problem["here"], problem["there"])
        )


def _with_property(note: str, line: str) -> str:
    if note.startswith("---\n"):
        return note.replace("---\n", f"---\n{line}\n", 1)
    return f"---\n{line}\n---\n\n{note}"


def _plant(vault: Path, pairs: list[dict[str, Any]], seed: int) -> list[Planted]:
    """No two pairs share both notes, since a typed link between them would excuse both."""
    rng = random.Random(seed)
    notes = {
        str(note.relative_to(vault)): note.read_text(encoding="utf-8")
        for note in sorted(vault.rglob("*.md"))
    }
    names = Counter(Path(path).stem for path in notes)
    hosts = [path for path in notes if names[Path(path).stem] == 1]
    taken: set[frozenset[str]] = set()
    properties: set[tuple[str, str]] = set()
    planted = []
    for pair in pairs:
        sides = (pair["first"], pair["second"])
        while True:
            paths = [side.get("note") or rng.choice(hosts) for side in sides]
            keys = {
                (path, side["property"].split(":")[0])
                for path, side in zip(paths, sides, strict=True)
                if "property" in side
            }
            if paths[0] != paths[1] and frozenset(paths) not in taken and not keys & properties:
                break
        taken.add(frozenset(paths))
        properties |= keys
        one = Planted(pair)
        for path, other, side in zip(paths, reversed(paths), sides, strict=True):
            text, line = (
                side.get(part, "").replace("{other}", Path(other).stem)
                for part in ("text", "property")
            )
            if line:
                notes[path] = _with_property(notes[path], line)
            if text:
                heading = "" if re.match("#+ ", text) else "## Notes\n\n"
                notes[path] = f"{notes[path].rstrip()}\n\n{heading}{text}\n"
            one.places[path] = [text, line]
        planted.append(one)
    for path, text in notes.items():
        (vault / path).write_text(text, encoding="utf-8")
    return planted


def _flagged(workspace: Workspace, vault: Path, model: str | None) -> list[Any]:
    with Ibid(workspace.program, vault, "contradictions") as ibid:
        ibid.index_from_nothing()
        if model:
            ibid.set("chat-model", model)
            ibid.set("contradiction-model", "on")
            ibid.index_with_insights()
        return ibid.problems("contradictions")


def _quotes(problem: dict[str, Any]) -> str:
    return "  <>  ".join(repr(problem[side]["quote"][:160]) for side in ("here", "there"))


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    lines = Path(__file__).with_name(f"contradictions_{options.half}.jsonl").read_text("utf-8")
    untouched = workspace.vault(_VAULT)
    vault = WORK / "vaults/contradictions"
    empty(vault)
    shutil.copytree(untouched, vault, dirs_exist_ok=True)
    planted = _plant(vault, [json.loads(line) for line in lines.splitlines()], options.seed)
    true = [one for one in planted if one.pair["contradiction"]]
    alike = [one for one in planted if not one.pair["contradiction"]]

    before = _flagged(workspace, untouched, options.pair_model)
    flagged = _flagged(workspace, vault, options.pair_model)
    found = [one for one in true if any(map(one.is_found_by, flagged))]
    fooled = [one for one in alike if any(map(one.is_found_by, flagged))]
    # The planted vault holds the untouched one, so its false alarms are among these.
    false = [problem for problem in flagged if not any(one.is_found_by(problem) for one in true)]
    if options.half == "build":
        for one in true:
            if one not in found:
                say(f"missed: {'  <>  '.join(repr(''.join(t)) for t in one.places.values())}")
        for problem in false:
            say(f"false alarm: {_quotes(problem)}")

    name = f"{_VAULT}, {options.half} half"
    yield score(f"{name}: precision", len(found) / max(len(found) + len(false), 1), _PRECISION)
    yield score(f"{name}: recall", len(found) / len(true), _RECALL)
    for kind, count in sorted(Counter(one.pair["kind"] for one in true).items()):
        hits = sum(one.pair["kind"] == kind for one in found)
        yield Figure(f"found: {kind}", f"{hits} of {count}")
    yield Figure("look-alikes flagged", f"{len(fooled)} of {len(alike)}")
    yield Figure("false alarms in all", str(len(false)))
    yield Figure("flagged in the untouched vault", str(len(before)))
