"""The read tools and a large rename, each timed as a client of `ibid mcp` sees it."""

import argparse
import contextlib
import json
import os
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from bench import BenchError
from bench.options import positive
from bench.programs import Ibid
from bench.queries import draw_queries
from bench.report import Figure, duration, say
from bench.workspace import MODELS, ROOT, WORK, Workspace, empty, warm

TITLE = "Tools over MCP"

_LARGE_VAULT = "mdn-en-us"
_READ_TARGET = 0.020
_RENAME_TARGET = 1.0
_BACKLINKS = 1000
_RENAMES = 5
_REGEX_CALLS = 3

type Arguments = dict[str, object]
type Call = Callable[[str, Arguments], float]


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("tools")
    group.add_argument(
        "--calls", type=positive, default=30, help="timed calls of each tool (default: 30)"
    )
    group.add_argument(
        "--tool-vectors",
        action="store_true",
        help="first embed both vaults, so that search_vault also searches by meaning",
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    yield from _reads(workspace, options, ROOT / "demo", None)
    yield from _reads(workspace, options, workspace.vault(_LARGE_VAULT), _READ_TARGET)
    yield _rename(workspace)


@contextlib.contextmanager
def _client(program: Path, vault: Path, home: Path, *, models: bool = False) -> Iterator[Call]:
    """Gives a function that calls a tool, and returns the seconds until its result."""
    env = os.environ | {
        "IBID_HOME": str(home),
        "IBID_MODELS": str(MODELS if models else home / "no-models"),
        "IBID_OFFLINE": "1",
    }
    command = [str(program), "mcp", "--allow-writes", "--vault", str(vault)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, encoding="utf-8") as child:

        def request(method: str, params: Arguments) -> float:
            assert child.stdin
            assert child.stdout
            message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            start = time.perf_counter()
            print(json.dumps(message), file=child.stdin, flush=True)
            line = child.stdout.readline()
            seconds = time.perf_counter() - start
            if json.loads(line or "{}").get("result", {"isError": True}).get("isError"):
                raise BenchError(f"{params} gave {line or 'no reply'}")
            return seconds

        about = {"name": "bench", "version": "1"}
        hello: Arguments = {
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": about,
        }
        request("initialize", hello)
        yield lambda tool, arguments: request("tools/call", {"name": tool, "arguments": arguments})


def _cases(vault: Path, count: int, seed: int) -> dict[str, list[Arguments]]:
    """By the tool's name and, after a comma, how it is used."""
    paths = sorted(str(note.relative_to(vault)) for note in vault.rglob("*.md"))
    rng = random.Random(seed)
    notes = rng.choices(paths, k=count)
    tabled = [path for path in paths if "\n| " in (vault / path).read_text(encoding="utf-8")]
    queries = draw_queries(vault, count, seed)
    by_path: list[Arguments] = [{"path": note} for note in notes]
    # The demo's index leaves these out.
    indexed: list[Arguments] = [
        {"path": note} for note in notes if not note.startswith(("Templates/", "Welcome"))
    ]
    plain: list[Arguments] = [{}] * count
    return {
        "search_vault": [{"query": query} for query in queries],
        "read_note": by_path,
        "find_text": [{"text": " ".join(query.split()[:3])} for query in queries],
        "find_text, regex": [{"text": r"\b\d{4}-\d\d-\d\dT", "regex": True}] * _REGEX_CALLS,
        "outline_note": by_path,
        "list_notes": [{"folder": str(Path(note).parent.parent)} for note in notes],
        "list_notes, recent": [{"recent": True}] * count,
        "list_links": by_path,
        "related_notes": indexed,
        "note_graph": indexed,
        "note_chips": indexed,
        "query_vault": [{"query": "notes sort by modified desc limit 20"}] * count,
        "list_topics": plain,
        "list_problems": plain,
        "day_briefing": plain,
        "recent_changes": plain,
        "list_tags": plain,
        "list_properties": plain,
        "list_tasks": plain,
        "read_table": [{"path": path} for path in rng.choices(tabled, k=count)],
        "note_versions": by_path,
        "current_time": plain,
        "calculate": [{"expression": "(3 + 4) * 2"}] * count,
    }


def _reads(
    workspace: Workspace, options: argparse.Namespace, vault: Path, target: float | None
) -> Iterator[Figure]:
    say(f"tools: reading {warm(vault):,} notes of {vault.name}")
    cases = _cases(vault, options.calls, options.seed)
    with Ibid(workspace.program, vault, f"tools-{vault.name}") as ibid:
        ibid.index_with_vectors() if options.tool_vectors else ibid.update()
        with _client(workspace.program, vault, ibid.home, models=options.tool_vectors) as call:
            for name, calls in cases.items():
                times = [call(name.split(",")[0], arguments) for arguments in calls]
                limit = None if name.endswith("regex") else target
                by_keyword = name == "search_vault" and not options.tool_vectors
                yield Figure(
                    f"{vault.name}: {name}{', by keyword' if by_keyword else ''} (p50 and slowest)",
                    f"{duration(median(times))}, {duration(max(times))}",
                    target=f"p50 under {duration(limit)}" if limit else "",
                    met=median(times) < limit if limit else None,
                )


def _rename(workspace: Workspace) -> Figure:
    say(f"tools: renaming a note with {_BACKLINKS:,} backlinks")
    vault = WORK / "vaults/backlinks"
    empty(vault)
    (vault / "Hub 0.md").write_text("# Hub\n")
    linkers = [vault / f"Note {number}.md" for number in range(_BACKLINKS)]
    for note in linkers:
        note.write_text(f"# {note.stem}\n\nSee [[Hub 0]].\n\n" + "Some more words.\n" * 100)
    with Ibid(workspace.program, vault, "tools-rename") as ibid:
        ibid.index_from_nothing()
        with _client(workspace.program, vault, ibid.home) as call:
            times = []
            for number in range(_RENAMES):
                call("list_tags", {})  # Indexes the last rename, which is no part of the next.
                names: Arguments = {"from": f"Hub {number}.md", "to": f"Hub {number + 1}.md"}
                times.append(call("rename_note", names))
    if not all(f"[[Hub {_RENAMES}]]" in note.read_text() for note in linkers):
        raise BenchError("a rename left a link behind")
    return Figure(
        f"rename_note with {_BACKLINKS:,} backlinks (median of {_RENAMES})",
        duration(median(times)),
        target=f"under {duration(_RENAME_TARGET)}",
        met=median(times) < _RENAME_TARGET,
    )
