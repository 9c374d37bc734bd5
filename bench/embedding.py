"""How fast passages become vectors, and what int8 costs in quality, beside fastembed."""

import argparse
import random
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from bench import peers
from bench.judged import read_queries, write_notes
from bench.metrics import ndcg
from bench.passages import list_passages, read_passages
from bench.programs import Ibid
from bench.report import Figure, say, speedup
from bench.speed import VAULT
from bench.workspace import Workspace, make_once

TITLE = f"Embedding, beside fastembed {peers.PACKAGES['fastembed']}"

_NOTES = 150
_SET = "scifact"
_MAX_LOSS = 0.01


def add_options(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    yield from _rates(workspace, options.seed)
    yield _loss(workspace)


def _rates(workspace: Workspace, seed: int) -> Iterator[Figure]:
    def fill(folder: Path) -> None:
        notes = sorted(workspace.vault(VAULT).rglob("*.md"))
        for number, note in enumerate(random.Random(seed).sample(notes, _NOTES)):
            shutil.copy(note, folder / f"{number}.md")

    vault = make_once(f"vaults/{VAULT}-sample-{seed}", fill)
    with Ibid(workspace.program, vault, "embedding") as ibid:
        ibid.index_with_vectors()  # Fetches the model.
        ibid.index_from_nothing()
        ours = ibid.index_with_vectors().seconds
        listing = list_passages(ibid, vault)
    theirs = peers.call("embedding", "rate", listing)
    name = f"{len(read_passages(listing)):,} passages of {VAULT}"
    yield speedup(name, ours, theirs["default"], 2)
    yield speedup(f"{name}, sorted by length for fastembed", ours, theirs["sorted"], 2)


def _loss(workspace: Workspace) -> Figure:
    say(f"embedding: {_SET}, which takes some minutes the first time")
    folder = workspace.data_file(f"judged/{_SET}")
    queries = read_queries(folder / "queries.jsonl", folder / "qrels.tsv")

    def write_questions(vault: Path) -> None:
        for number, query in enumerate(queries):
            (vault / f"{number}.md").write_text(query.text)

    files: list[Path] = []
    for vault in (
        make_once(f"vaults/{_SET}", lambda vault: write_notes(folder / "corpus.jsonl", vault)),
        make_once(f"vaults/{_SET}-questions", write_questions),
    ):
        with Ibid(workspace.program, vault, vault.name) as ibid:
            ibid.index_with_vectors()
            files += [list_passages(ibid, vault), ibid.vector_file()]
    rankings = peers.call("embedding", "rank", *files)
    ours, theirs = (
        fmean(ndcg(rankings[side][f"{n}.md"], query.grades, 10) for n, query in enumerate(queries))
        for side in ("ibid", "peer")
    )
    name, target = f"{_SET}, vectors alone: nDCG@10", f"loses under {_MAX_LOSS}"
    return Figure(name, f"{ours:.4f}", f"{theirs:.4f}", "", target, theirs - ours < _MAX_LOSS)
