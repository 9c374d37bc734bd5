"""The programs under test, each driven through its command line with state folders of its own."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self

from bench import BenchError
from bench.process import Command, Run, run
from bench.served import Served, serving
from bench.workspace import MODELS, WORK, empty, make_once

QMD_VERSION = "2.8.3"
HITS = 10
# Sources and cautions quote the notes, and must not count as the model's words.
_AFTER_THE_ANSWER = re.compile(r"\n\n(?:\[\d+\] \S+:\d+  |Read, but not cited:|! |\[!\] )")


@dataclass(frozen=True)
class Search:
    seconds: float
    paths: list[str]


class KeywordEngine(Protocol):
    def index_from_nothing(self) -> Run: ...
    def update(self) -> Run: ...
    def search(self, query: str) -> Search: ...


class Ibid:
    """ibid on one vault. Leaving the `with` block stops its background process."""

    def __init__(self, program: Path, vault: Path, home: str) -> None:
        self.home = WORK / "homes" / home
        self._program = program
        self._vault = vault
        self._env = os.environ | {"IBID_HOME": str(self.home), "IBID_MODELS": str(MODELS)}

    def __enter__(self) -> Self:
        self.home.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def serving(self, **variables: str) -> AbstractContextManager[Served]:
        return serving(self._program, self._vault, self._env | variables)

    def set_language(self, language: str) -> None:
        run(self._on_vault("config", "set", "language", language), self._env)

    def set_search_model(self, name: str) -> None:
        run([self._program, "config", "set", "search-model", name], self._env)

    def set(self, name: str, value: str) -> None:
        run([self._program, "config", "set", name, value], self._env)

    def pull(self, source: str) -> None:
        """Installs a chat model, unless it is there."""
        if source not in run([self._program, "model", "list"], self._env).output:
            run([self._program, "model", "pull", source], self._env, progress=True)

    def index_folder(self) -> Path:
        (folder,) = (self.home / "indexes").iterdir()
        return folder

    def vector_file(self) -> Path:
        (file,) = self.index_folder().glob("*.vectors")
        return file

    def inspect(self, paths: list[str]) -> list[Any]:
        output = run(self._on_vault("inspect", "--json", *paths), self._env).output
        return [json.loads(line) for line in output.split("\n") if line]

    def index_with_insights(self) -> Run:
        return run(self._on_vault("index", "--insights"), self._env, progress=True)

    def problems(self, kind: str) -> list[Any]:
        output = run(self._on_vault("problems", "--json", kind), self._env).output
        return [json.loads(line) for line in output.split("\n") if line]

    def time_answer(self, model: str, question: str) -> tuple[float, str]:
        """The seconds from starting `ibid ask` to the model's first word, and the answer."""
        command = [*self._on_vault("ask", "--model", model), "--", question]
        start = time.perf_counter()
        with subprocess.Popen(command, env=self._env, stdout=subprocess.PIPE) as child:
            assert child.stdout
            first = child.stdout.read(1)
            seconds = time.perf_counter() - start
            output = (first + child.stdout.read()).decode()
        if child.returncode != 0:
            raise BenchError(f"ibid ask ended with status {child.returncode}")
        return seconds, _AFTER_THE_ANSWER.split(output)[0]

    def index_from_nothing(self) -> Run:
        self._stop()
        empty(self.home)
        return self.update()

    def update(self) -> Run:
        return run(self._on_vault("index", "--keyword-only"), self._env)

    def index_with_vectors(self) -> Run:
        return run(self._on_vault("index"), self._env, progress=True)

    def search(self, query: str) -> Search:
        result = run(self._search_command(query, keyword_only=True), self._env)
        return Search(result.seconds, _hit_paths(result.output))

    def search_each(self, queries: Iterable[str], *, keyword_only: bool) -> Iterator[Search]:
        """Asks one process, a query at a time. The first answer's time includes starting it."""
        with subprocess.Popen(
            self._search_command("-", keyword_only=keyword_only),
            env=self._env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        ) as child:
            assert child.stdin and child.stdout
            for query in queries:
                start = time.perf_counter()
                print(" ".join(query.split()), file=child.stdin, flush=True)
                line = child.stdout.readline()
                seconds = time.perf_counter() - start
                if not line:
                    raise BenchError(f"ibid search ended without answering {query!r}")
                yield Search(seconds, _hit_paths(line))
        if child.returncode != 0:
            raise BenchError(f"ibid search ended with status {child.returncode}")

    def _stop(self) -> None:
        run([self._program, "runtime", "stop"], self._env)

    def _on_vault(self, *arguments: str) -> Command:
        return [self._program, *arguments, "--vault", self._vault]

    def _search_command(self, query: str, *, keyword_only: bool) -> Command:
        mode = ["--keyword-only"] if keyword_only else []
        return self._on_vault("search", *mode, "--json", "--limit", str(HITS), query)


def _hit_paths(line: str) -> list[str]:
    return [hit["path"] for hit in json.loads(line)["hits"]]


class Qmd:
    """The peer on one vault, keyword side only, which needs no model. Installed on first use."""

    def __init__(self, vault: Path) -> None:
        self._program = make_once(f"qmd-{QMD_VERSION}", _install_qmd) / "node_modules/.bin/qmd"
        self._vault = vault
        self._home = WORK / "homes/qmd"
        self._env = {
            name: value
            for name, value in os.environ.items()
            # These would point it at the user's own index.
            if name != "INDEX_PATH" and not name.startswith("QMD_")
        } | {
            "XDG_CACHE_HOME": str(self._home / "cache"),
            "XDG_CONFIG_HOME": str(self._home / "config"),
        }

    def index_from_nothing(self) -> Run:
        empty(self._home)
        return run([self._program, "collection", "add", self._vault, "--name", "notes"], self._env)

    def update(self) -> Run:
        return run([self._program, "update"], self._env)

    def search(self, query: str) -> Search:
        result = run([self._program, "search", "--json", "-n", str(HITS), query], self._env)
        return Search(result.seconds, [hit["file"] for hit in json.loads(result.output)])


def _install_qmd(folder: Path) -> None:
    package = f"@tobilu/qmd@{QMD_VERSION}"
    run(["npm", "install", "--ignore-scripts", "--no-audit", "--prefix", folder, package])


def require_hits(program: str, searches: list[Search]) -> None:
    """Guards timings of queries drawn from the notes: an empty index is fast, and worthless."""
    answered = sum(1 for search in searches if search.paths)
    if 2 * answered < len(searches):
        raise BenchError(
            f"{program} found notes for only {answered} of {len(searches)} queries that were "
            "drawn from those notes, so its times mean nothing. Check its index."
        )
