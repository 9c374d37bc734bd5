"""Where the benchmarks find their data and keep their files."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import BenchError
from bench.process import run
from bench.report import say

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build/bench"
MODELS = ROOT / "build/models"


@dataclass(frozen=True)
class Workspace:
    data: Path
    program: Path

    def __post_init__(self) -> None:
        self.data_file(".")
        if not self.program.is_file():
            raise BenchError(f"{self.program} is missing. Run ./dev build.")

    def data_file(self, name: str) -> Path:
        path = self.data / name
        if not path.exists():
            raise BenchError(
                f"{path} is missing. The public test data is not part of the repository: name its "
                "folder with --data or IBID_TEST_DATA. It holds vaults/NAME.tar.xz, and "
                "judged/SET/ with corpus.jsonl, queries.jsonl and qrels.tsv."
            )
        return path

    def vault(self, name: str) -> Path:
        """One of the real vaults, unpacked."""
        archive = self.data_file(f"vaults/{name}.tar.xz")
        return make_once(
            f"vaults/{name}",
            lambda folder: run(["tar", "xf", archive, "-C", folder, "--strip-components=1"]),
        )


def make_once(name: str, fill: Callable[[Path], object]) -> Path:
    """A work folder that is kept between runs. It appears only once `fill` has finished."""
    folder = WORK / name
    if not folder.exists():
        say(f"Preparing {folder}")
        partial = folder.with_name(f"{folder.name}.partial")
        empty(partial)
        fill(partial)
        partial.rename(folder)
    return folder


def empty(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)


def warm(vault: Path) -> int:
    """Reads every note into the page cache, so no run pays for the disk. Returns their number."""
    count = 0
    for note in vault.rglob("*.md"):
        note.read_bytes()
        count += 1
    return count


def size_in_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
