"""Reads sets of queries with relevance judgments, in BEIR's layout."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class JudgedQuery:
    text: str
    grades: dict[str, int]  # by the path of each relevant note


def write_notes(corpus: Path, vault: Path) -> None:
    for row in _rows(corpus):
        note = vault / _note_path(row["_id"])
        note.write_text(f"# {row['title']}\n\n{row['text']}\n", encoding="utf-8")


def read_queries(queries: Path, qrels: Path) -> list[JudgedQuery]:
    """The queries that have a relevant note, in the file's order."""
    grades: dict[str, dict[str, int]] = {}
    with qrels.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            if (grade := int(row["score"])) > 0:
                grades.setdefault(row["query-id"], {})[_note_path(row["corpus-id"])] = grade
    return [
        JudgedQuery(row["text"], grades[row["_id"]])
        for row in _rows(queries)
        if row["_id"] in grades
    ]


def read_answers(folder: Path) -> list[tuple[str, str]]:
    """Each question of a set with its answer string."""
    answers = {row["_id"]: row["answer"] for row in _rows(folder / "answers.jsonl")}
    return [(row["text"], answers[row["_id"]]) for row in _rows(folder / "queries.jsonl")]


def _note_path(document: str) -> str:
    return f"{document}.md"


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)
