"""Varied queries for timing, drawn from a vault's own titles and sentences."""

import random
import re
from pathlib import Path

from bench import BenchError

_TITLE = re.compile(r"^(?:title:|#) +(.+)", re.MULTILINE)
# Plain prose of five words or more, so that no query is markup or code.
_SENTENCE = re.compile(r"(?:^|(?<=\. ))[A-Z][a-z]*(?:,? [A-Za-z]+){4,}\.(?!\S)", re.MULTILINE)
_MAX_WORDS = 12


def draw_queries(vault: Path, count: int, seed: int) -> list[str]:
    """Different queries, titles and sentences in turn, each from another note.

    They are bare words, since each program gives quotes and hyphens a meaning of its own.
    """
    rng = random.Random(seed)
    notes = sorted(str(note) for note in vault.rglob("*.md"))
    rng.shuffle(notes)
    queries: list[str] = []
    for note in notes:
        text = Path(note).read_text(encoding="utf-8")
        found = _SENTENCE.findall(text) if len(queries) % 2 else _TITLE.findall(text)[:1]
        if not found:
            continue
        query = " ".join(re.findall(r"\w+", rng.choice(found))[:_MAX_WORDS])
        if query and query not in queries:
            queries.append(query)
        if len(queries) == count:
            return queries
    raise BenchError(f"{vault} gives only {len(queries)} of the {count} queries needed")
