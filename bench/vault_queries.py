"""Queries on a large vault: in a running process, and as a command that starts for each."""

import argparse
import contextlib
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit
from urllib.request import Request, urlopen

from bench import BenchError
from bench.process import run
from bench.programs import Ibid
from bench.report import Figure, duration, say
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

    @contextlib.contextmanager
    def served(self) -> Iterator[Callable[[str], float]]:
        """Gives a function that asks the app's own call, and returns the seconds until its rows."""
        command = self._on_vault("serve", "--no-open", "--port", "0")
        env = self._env | {"IBID_OFFLINE": "1"}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8") as child:
            try:
                assert child.stdout
                address = urlsplit(child.stdout.readline().split()[-1])
                headers = {"Authorization": f"Bearer {parse_qs(address.query)['token'][0]}"}

                def get(path: str) -> Any:
                    request = Request(f"http://{address.netloc}/api/{path}", headers=headers)
                    with urlopen(request) as response:
                        return json.load(response)

                vault = get("state")["vaults"][0]["id"]

                def ask(query: str) -> float:
                    start = time.perf_counter()
                    result = get(f"vaults/{vault}/query?{urlencode({'q': query})}")
                    if "rows" not in result:
                        raise BenchError(f"{query} gave {result}")
                    return time.perf_counter() - start

                yield ask
            finally:
                child.terminate()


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
        with ibid.served() as ask:
            for query in _QUERIES:
                first = ask(query)
                usual = median(ask(query) for _ in range(_CALLS))
                yield Figure(
                    f"`{query}` (p50; first call; as a command)",
                    "; ".join(map(duration, (usual, first, commands[query]))),
                    target=f"p50 under {duration(_TARGET)}",
                    met=usual < _TARGET,
                )
