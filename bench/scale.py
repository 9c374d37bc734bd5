"""Keyword indexing and search on about 100,000 notes."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.metrics import percentile
from bench.options import positive
from bench.programs import Ibid, require_hits
from bench.queries import draw_queries
from bench.report import Figure, duration, megabytes, say
from bench.speed import VAULT
from bench.workspace import Workspace, make_once, size_in_bytes, warm

TITLE = f"Scale: copies of {VAULT}, keyword only"

_UPDATES = 5
_PROCESS_QUERIES = 20
_STREAM_QUERIES = 300


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("scale").add_argument(
        "--copies", type=positive, default=8, help=f"copies of {VAULT} in the vault (default: 8)"
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    source = workspace.vault(VAULT)
    vault = copies_of(source, options.copies)
    opening, *queries = draw_queries(source, 1 + _STREAM_QUERIES, options.seed)
    notes = warm(vault)

    with Ibid(workspace.program, vault, "scale") as ibid:
        say(f"scale: indexing {notes:,} notes from nothing")
        indexing = ibid.index_from_nothing()
        yield Figure(f"{notes:,} notes, from nothing (one run)", duration(indexing.seconds))
        yield Figure("from nothing, peak memory", megabytes(indexing.peak_bytes))
        yield Figure("size of the notes", megabytes(size_in_bytes(vault)))
        yield Figure("size of the index", megabytes(size_in_bytes(ibid.home)))

        say("scale: nothing changed")
        unchanged = median(ibid.update().seconds for _ in range(_UPDATES))
        yield Figure(f"nothing changed (median of {_UPDATES})", duration(unchanged))

        say("scale: searching")
        searches = [ibid.search(query) for query in queries[:_PROCESS_QUERIES]]
        require_hits("ibid", searches)
        typical = median(search.seconds for search in searches)
        yield Figure(f"one search process, p50 of {len(searches)}", duration(typical))

        _, *searches = ibid.search_each([opening, *queries], keyword_only=True)
        require_hits("ibid", searches)
        for rank in (50, 95):
            seconds = percentile([search.seconds for search in searches], rank)
            name = f"a query to a running `search -`, p{rank} of {len(searches)}"
            yield Figure(name, duration(seconds))


def copies_of(source: Path, copies: int) -> Path:
    name = f"vaults/{source.name}-x{copies}"
    return make_once(name, lambda folder: write_copies(source, folder, copies))


def write_copies(source: Path, vault: Path, copies: int) -> None:
    """Each copy's notes end in a comment of their own, so that equal hashes save no work."""
    for note in source.rglob("*.md"):
        content = note.read_bytes()
        for number in range(1, copies + 1):
            copy = vault / f"copy-{number}" / note.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content + f"\n<!-- {number} -->\n".encode())
