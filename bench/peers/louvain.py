"""igraph's Louvain on each note's exact nearest neighbours, found by numpy from ibid's vectors."""

import json
import sys
import time
from pathlib import Path

import igraph
import numpy

from bench.passages import read_passages
from bench.peers.minilm import stored_vectors

_NEIGHBOURS = 10
_ROWS_AT_ONCE = 1000


def main(listing: str, vector_file: str) -> dict[str, float]:
    """It is spared what ibid also does: reading files, links, words and labels."""
    passages = read_passages(Path(listing))
    vectors = stored_vectors(Path(vector_file), [passage.key for passage in passages])
    firsts = [i for i, one in enumerate(passages) if i == 0 or one.path != passages[i - 1].path]

    start = time.perf_counter()
    notes = numpy.add.reduceat(vectors, firsts).astype("float32")
    notes /= numpy.linalg.norm(notes, axis=1, keepdims=True)
    edges, weights = [], []
    for first in range(0, len(notes), _ROWS_AT_ONCE):
        cosines = notes[first : first + _ROWS_AT_ONCE] @ notes.T
        rows = numpy.arange(len(cosines))
        cosines[rows, rows + first] = -1
        nearest = numpy.argpartition(cosines, -_NEIGHBOURS, axis=1)[:, -_NEIGHBOURS:]
        edges += numpy.column_stack([(rows + first).repeat(_NEIGHBOURS), nearest.ravel()]).tolist()
        weights += numpy.take_along_axis(cosines, nearest, axis=1).clip(0).ravel().tolist()
    groups = igraph.Graph(n=len(notes), edges=edges).community_multilevel(weights=weights)
    return {"seconds": time.perf_counter() - start, "topics": len(groups)}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
