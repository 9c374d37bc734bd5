"""LanceDB's hybrid search, on ibid's passages and vectors."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import lancedb
import numpy
import pyarrow

from bench.passages import read_passages
from bench.peers.minilm import DIMENSIONS, HEADER_BYTES, open_model, stored_rows, stored_vectors
from bench.programs import HITS


def shuffled(vectors: Any, copy: int) -> Any:
    """The same numbers in another order: vectors as clustered as real ones, but elsewhere."""
    return vectors[:, numpy.random.default_rng(copy).permutation(DIMENSIONS)] if copy else vectors


def pad(source: str, target: str, copies: str) -> None:
    """Gives ibid a row to scan for each passage of each copy; it would store equal ones once."""
    rows = stored_rows(Path(source))
    with open(source, "rb") as original, open(target, "wb") as file:
        file.write(original.read(HEADER_BYTES))
        for copy in range(int(copies)):
            other = rows.copy()
            other["values"] = shuffled(rows["values"], copy)
            other["key"] += copy
            other.tofile(file)


def build(folder: str, listing: str, vector_file: str, copies: str) -> None:
    passages = read_passages(Path(listing))
    vectors = stored_vectors(Path(vector_file), [passage.key for passage in passages])
    parts = [
        pyarrow.table(
            {
                "path": [f"{copy}/{passage.path}" for passage in passages],
                "text": [passage.text for passage in passages],
                "vector": pyarrow.FixedSizeListArray.from_arrays(
                    shuffled(vectors, copy).ravel(), DIMENSIONS
                ),
            }
        )
        for copy in range(int(copies))
    ]
    table = lancedb.connect(folder).create_table("passages", pyarrow.concat_tables(parts))
    table.create_fts_index("text")
    table.create_index(metric="cosine")


def search(folder: str, queries: str) -> dict[str, list[float]]:
    """Seconds a query, with the approximate vector index and, for fewer queries, without it."""
    table = lancedb.connect(folder).open_table("passages")
    model = open_model()

    def seconds(query: str, exact: bool) -> float:
        start = time.perf_counter()
        vector = next(iter(model.query_embed(query)))
        asked = table.search(query_type="hybrid").vector(vector).text(query).distance_type("cosine")
        asked = asked.bypass_vector_index() if exact else asked
        if asked.select(["path", "text"]).limit(HITS).to_arrow().num_rows == 0:
            raise SystemExit(f"LanceDB found nothing for {query!r}")
        return time.perf_counter() - start

    texts = json.loads(Path(queries).read_text())
    for query in texts:
        seconds(query, False)
    return {
        "indexed": [seconds(query, False) for query in texts],
        "exact": [seconds(query, True) for query in texts[:15]],
    }


if __name__ == "__main__":
    jobs: dict[str, Any] = {"pad": pad, "build": build, "search": search}
    print(json.dumps(jobs[sys.argv[1]](*sys.argv[2:])))
