"""Queries on a large vault: in a running process, and as a command that starts for each."""

import argparse
from collections.abc import Iterator
from statistics import median

from bench import BenchError
from bench.process import run
from bench.programs import Ibid
from bench.report import Figure, duration, say
from bench.served import Served
from bench.workspace import Workspace, warm

TITLE = "Queries"

_VAULT = "mdn-en-us"
_TARGET = 0.050
_CALLS = 11
_COMMANDS = 3
_QUERIES = (
    "tasks where overdue and @sarah",
    "How many notes have no tags?",
    "notes where status = deprecated sort by title limit 50",
    "notes group by page-type count",
    "notes sort by modified desc limit 50",
    'notes where text contains "service worker" limit 50',
    "properties where value contains fetch limit 50",
    "notes sort by backlink_count desc limit 50",
    "links where to = web/api/fetch_api limit 50",
    "rows where Description contains default limit 50",
    "problems where kind = broken_link limit 50",
    "problems group by kind count",
)


class _Vault(Ibid):
    def command(self, query: str) -> float:
        return run(self._on_vault("query", query), self._env).seconds


def _time(app: Served, query: str) -> float:
    seconds, result = app.timed(f"vaults/{app.vault}/query", q=query)
    if "rows" not in result:
        raise BenchError(f"{query} gave {result}")
    return seconds


def add_options(_: argparse.ArgumentParser) -> None:
    pass


def measure(workspace: Workspace, _: argparse.Namespace) -> Iterator[Figure]:
    source = workspace.vault(_VAULT)
    say(f"queries: asking about {warm(source):,} notes")
    with _Vault(workspace.program, source, "queries") as ibid:
        ibid.set("vectors", "paused")
        ibid.update()
        commands = {
            query: median(ibid.command(query) for _ in range(_COMMANDS)) for query in _QUERIES
        }
        with ibid.serving(IBID_OFFLINE="1") as app:
            for query in _QUERIES:
                first = _time(app, query)
                usual = median(_time(app, query) for _ in range(_CALLS))
                yield Figure(
                    f"`{query}` (p50; first call; as a command)",
                    "; ".join(map(duration, (usual, first, commands[query]))),
                    target=f"p50 under {duration(_TARGET)}",
                    met=usual < _TARGET,
                )
