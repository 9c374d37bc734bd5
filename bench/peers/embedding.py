"""fastembed: its rate, and how its vectors and ibid's rank the same passages."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy

from bench.passages import Passage, read_passages
from bench.peers.minilm import open_model, stored_vectors

_BEST_BATCH = 8


def embed_sorted(model: Any, passages: list[Passage]) -> Any:
    """Batches of like length waste nothing on padding, which fastembed leaves to its caller."""
    order = numpy.argsort([len(passage.text) for passage in passages])
    vectors = list(model.embed([passages[i].text for i in order], batch_size=_BEST_BATCH))
    return numpy.array(vectors)[numpy.argsort(order)]


def rate(listing: str) -> dict[str, float]:
    passages = read_passages(Path(listing))
    model = open_model()
    start = time.perf_counter()
    list(model.embed([passage.text for passage in passages]))
    middle = time.perf_counter()
    embed_sorted(model, passages)
    return {"default": middle - start, "sorted": time.perf_counter() - middle}


def rank(
    notes: str, note_vectors: str, questions: str, question_vectors: str
) -> dict[str, dict[str, list[str]]]:
    """For each side and question, the ten notes with the nearest passage."""
    passages, asked = read_passages(Path(notes)), read_passages(Path(questions))
    model = open_model()
    kept = Path(notes).with_suffix(".npy")
    if not kept.exists():
        numpy.save(kept, embed_sorted(model, passages))
    sides = {
        "peer": (embed_sorted(model, asked), numpy.load(kept)),
        "ibid": (
            stored_vectors(Path(question_vectors), [question.key for question in asked]),
            stored_vectors(Path(note_vectors), [passage.key for passage in passages]),
        ),
    }
    return {
        side: {
            question.path: list(dict.fromkeys(passages[i].path for i in row[:200]))[:10]
            for question, row in zip(asked, numpy.argsort(-left @ right.T), strict=True)
        }
        for side, (left, right) in sides.items()
    }


if __name__ == "__main__":
    job, *arguments = sys.argv[1:]
    print(json.dumps(rate(*arguments) if job == "rate" else rank(*arguments)))
