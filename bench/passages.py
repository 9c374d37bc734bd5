"""A vault's passages as ibid embeds them, so that a peer can be given the very same texts."""

import json
from dataclasses import dataclass
from pathlib import Path

from bench.programs import Ibid
from bench.workspace import make_once

_NOTES_PER_CALL = 1000


@dataclass(frozen=True)
class Passage:
    path: str
    key: str  # of its vector
    text: str


def list_passages(ibid: Ibid, vault: Path) -> Path:
    """A file of them, one a line."""
    paths = sorted(str(note.relative_to(vault)) for note in vault.rglob("*.md"))

    def fill(folder: Path) -> None:
        with (folder / "passages.jsonl").open("w") as listing:
            for first in range(0, len(paths), _NOTES_PER_CALL):
                some = paths[first : first + _NOTES_PER_CALL]
                for path, note in zip(some, ibid.inspect(some), strict=True):
                    for passage in note["passages"]:
                        if passage["vector_key"] != "0":
                            row = [path, passage["vector_key"], passage["embedded"]]
                            print(json.dumps(row), file=listing)

    return make_once(f"passages/{vault.name}", fill) / "passages.jsonl"


def read_passages(listing: Path) -> list[Passage]:
    with listing.open() as lines:
        return [Passage(*json.loads(line)) for line in lines]
