"""A note's chips and the briefings, each timed as the app sees it."""

import argparse
import random
from collections.abc import Iterator
from statistics import median, quantiles

from bench import BenchError
from bench.programs import Ibid
from bench.report import Figure, duration, say
from bench.served import Served
from bench.workspace import MODELS, Workspace, warm

TITLE = "Chips and briefings"

_VAULT = "mdn-en-us"
_TARGET = 0.050
_NOTES = 100
_BRIEFINGS = 10


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("chips").add_argument(
        "--chip-vectors",
        action="store_true",
        help="first embed the vault, so that the related note is also found by meaning",
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    vault = workspace.vault(_VAULT)
    say(f"chips: opening {_NOTES} of {warm(vault):,} notes")
    paths = sorted(str(note.relative_to(vault)) for note in vault.rglob("*.md"))
    notes = random.Random(options.seed).sample(paths, _NOTES + 1)
    with Ibid(workspace.program, vault, f"tools-{_VAULT}") as ibid:
        ibid.index_with_vectors() if options.chip_vectors else ibid.update()
        # What the app would do in the background.
        ibid.problems("contradictions")
        models = MODELS if options.chip_vectors else ibid.home / "no-models"
        with ibid.serving(IBID_MODELS=str(models), IBID_OFFLINE="1") as app:
            yield from _figures(app, notes)


def _figures(app: Served, notes: list[str]) -> Iterator[Figure]:
    vault = f"vaults/{app.vault}"
    (first, _), *replies = [app.timed(f"{vault}/chips", path=note) for note in notes]
    if not any(body["chips"] for _, body in replies):
        raise BenchError("no note has a chip")
    times = [seconds for seconds, _ in replies]
    p95 = quantiles(times, n=20)[-1]
    yield Figure(
        f"{_VAULT}: a note's chips (p50 and p95)",
        f"{duration(median(times))}, {duration(p95)}",
        target=f"p95 under {duration(_TARGET)}",
        met=p95 < _TARGET,
    )
    yield Figure(f"{_VAULT}: the first note's chips, as the app starts", duration(first))
    for kind in ("day", "changes"):
        times = [app.timed(f"{vault}/briefing/{kind}")[0] for _ in range(_BRIEFINGS)]
        yield Figure(f"{_VAULT}: the facts of a briefing, {kind} (p50)", duration(median(times)))
