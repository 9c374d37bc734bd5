"""Indexing and keyword search on a large real vault, beside the peer."""

import argparse
from collections.abc import Callable, Iterator
from statistics import median

from bench.options import positive
from bench.process import Run
from bench.programs import QMD_VERSION, Ibid, KeywordEngine, Qmd, Search, require_hits
from bench.queries import draw_queries
from bench.report import MEGABYTE, Figure, megabytes, say, speedup
from bench.workspace import Workspace, warm

VAULT = "mdn-en-us"
TITLE = f"Speed on {VAULT}, beside qmd {QMD_VERSION}"

_UPDATES_PER_RUN = 3
_SEARCHES_PER_RUN = 10
_MEMORY_LIMIT = 300 * MEGABYTE


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("speed").add_argument(
        "--runs",
        type=positive,
        default=3,
        help=f"times that each program indexes from nothing; it updates {_UPDATES_PER_RUN} times "
        f"and searches {_SEARCHES_PER_RUN} times as often (default: 3)",
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    vault = workspace.vault(VAULT)
    qmd = Qmd(vault)
    queries = draw_queries(vault, options.runs * _SEARCHES_PER_RUN, options.seed)
    notes = warm(vault)

    with Ibid(workspace.program, vault, "speed") as ibid:
        say(f"speed: indexing {notes:,} notes from nothing")
        ours, peers = interleave(ibid, qmd, options.runs, lambda e, _: e.index_from_nothing())
        yield _times(f"{notes:,} notes, from nothing to keyword-searchable", ours, peers, 8)
        yield _peak_memory(ours, peers)

        say("speed: nothing changed")
        ours, peers = interleave(
            ibid, qmd, options.runs * _UPDATES_PER_RUN, lambda e, _: e.update()
        )
        yield _times("nothing changed", ours, peers, 10)

        say("speed: searching")
        our_hits, peer_hits = interleave(ibid, qmd, len(queries), lambda e, i: e.search(queries[i]))
        require_hits("ibid", our_hits)
        require_hits("qmd", peer_hits)
        yield _times("one keyword search process", our_hits, peer_hits, 3)


def interleave[T](
    ibid: KeywordEngine, peer: KeywordEngine, rounds: int, step: Callable[[KeywordEngine, int], T]
) -> tuple[list[T], list[T]]:
    """Takes turns, and swaps who goes first, so that a drifting machine treats both alike."""
    ours: list[T] = []
    peers: list[T] = []
    turns = [(ibid, ours), (peer, peers)]
    for number in range(rounds):
        for engine, results in turns:
            results.append(step(engine, number))
        turns.reverse()
    return ours, peers


def _times[T: (Run, Search)](name: str, ours: list[T], peers: list[T], at_least: int) -> Figure:
    return speedup(
        f"{name} (median of {len(ours)})",
        median(result.seconds for result in ours),
        median(result.seconds for result in peers),
        at_least,
    )


def _peak_memory(ours: list[Run], peers: list[Run]) -> Figure:
    our_peak = max(result.peak_bytes for result in ours)
    peer_peak = max(result.peak_bytes for result in peers)
    return Figure(
        f"from nothing, peak memory (highest of {len(ours)})",
        megabytes(our_peak),
        megabytes(peer_peak),
        f"{peer_peak / our_peak:.1f}×",
        f"under {megabytes(_MEMORY_LIMIT)}",
        our_peak < _MEMORY_LIMIT,
    )
