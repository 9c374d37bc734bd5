"""A query to a running process, before reranking, beside LanceDB and SQLite's FTS5."""

import argparse
import json
import re
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench import peers
from bench.passages import list_passages, read_passages
from bench.programs import HITS, Ibid, require_hits
from bench.queries import draw_queries
from bench.report import Figure, duration, say, speedup
from bench.scale import copies_of
from bench.speed import VAULT
from bench.workspace import WORK, Workspace, make_once

TITLE = f"A warm query on {VAULT}, beside LanceDB {peers.PACKAGES['lancedb']} and FTS5"

_QUERIES = 100


def add_options(parser: argparse.ArgumentParser) -> None:
    """It shares --copies with `scale`."""


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    source = workspace.vault(VAULT)
    queries = draw_queries(source, _QUERIES, options.seed)
    with Ibid(workspace.program, source, "hybrid") as ibid:
        say("hybrid: embedding the vault, which takes some minutes the first time")
        ibid.index_with_vectors()
        listing, vectors = list_passages(ibid, source), ibid.vector_file()
        yield from _compare(ibid, queries, listing, vectors, 1)

    with Ibid(workspace.program, copies_of(source, options.copies), "hybrid-copies") as ibid:
        ibid.update()
        if not (padded := ibid.index_folder() / vectors.name).exists():
            peers.call("lance", "pad", vectors, padded, str(options.copies))
        ibid.index_with_vectors()
        yield from _compare(ibid, queries, listing, vectors, options.copies)


def _compare(
    ibid: Ibid, queries: list[str], listing: Path, vectors: Path, copies: int
) -> Iterator[Figure]:
    say(f"hybrid: {copies}×")
    table = make_once(
        f"lancedb-x{copies}",
        lambda folder: peers.call("lance", "build", folder, listing, vectors, str(copies)),
    )
    asked = WORK / "queries.json"
    asked.write_text(json.dumps(queries))
    lance = peers.call("lance", "search", table, asked)
    ibid.set("rerank", "off")
    hybrid = _typical(ibid, queries, keyword_only=False)
    yield speedup(f"{copies}×, hybrid, LanceDB with IVF-PQ", hybrid, median(lance["indexed"]), 2)
    yield speedup(f"{copies}×, hybrid, LanceDB exact", hybrid, median(lance["exact"]), 2)
    keyword = _typical(ibid, queries, keyword_only=True)
    yield speedup(f"{copies}×, keyword, FTS5", keyword, _fts5(queries, listing, copies), 5)
    ibid.set("rerank", "on")
    reranked = _typical(ibid, queries, keyword_only=False)
    yield Figure(f"{copies}×, hybrid with reranking", duration(reranked))


def _typical(ibid: Ibid, queries: list[str], *, keyword_only: bool) -> float:
    """The median of a second round, as for the peers."""
    searches = list(ibid.search_each(queries * 2, keyword_only=keyword_only))[len(queries) :]
    require_hits("ibid", searches)
    return median(search.seconds for search in searches)


def _fts5(queries: list[str], listing: Path, copies: int) -> float:
    def fill(folder: Path) -> None:
        texts = [(passage.text,) for passage in read_passages(listing)]
        with sqlite3.connect(folder / "db") as database:
            database.execute("create virtual table t using fts5(x, content='', tokenize='porter')")
            database.executemany("insert into t(x) values (?)", texts * copies)
            database.execute("insert into t(t) values ('optimize')")

    database = sqlite3.connect(make_once(f"fts5-x{copies}", fill) / "db")
    times = []
    for query in queries * 2:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        start = time.perf_counter()
        database.execute(
            "select rowid from t where t match ? order by bm25(t) limit ?", (words, HITS)
        ).fetchall()
        times.append(time.perf_counter() - start)
    return median(times[len(queries) :])
