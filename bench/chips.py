"""A note's chips and the briefings, each timed as the app sees it."""

import argparse
import json
import os
import random
import signal
import subprocess
import time
from collections.abc import Iterator
from http.client import HTTPConnection
from statistics import median, quantiles
from urllib.parse import parse_qs, urlencode, urlsplit

from bench import BenchError
from bench.programs import Ibid
from bench.report import Figure, duration, say
from bench.workspace import MODELS, Workspace, warm

TITLE = "Chips and briefings"

_VAULT = "mdn-en-us"
_TARGET = 0.050
_NOTES = 100
_BRIEFINGS = 10


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("chips").add_argument(
        "--chip-vectors",
        action="store_true",
        help="first embed the vault, so that the related note is also found by meaning",
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    vault = workspace.vault(_VAULT)
    say(f"chips: opening {_NOTES} of {warm(vault):,} notes")
    paths = sorted(str(note.relative_to(vault)) for note in vault.rglob("*.md"))
    notes = random.Random(options.seed).sample(paths, _NOTES + 1)
    with Ibid(workspace.program, vault, f"tools-{_VAULT}") as ibid:
        ibid.index_with_vectors() if options.chip_vectors else ibid.update()
        # What the app would do in the background.
        ibid.problems("contradictions")
        env = os.environ | {
            "IBID_HOME": str(ibid.home),
            "IBID_MODELS": str(MODELS if options.chip_vectors else ibid.home / "no-models"),
            "IBID_OFFLINE": "1",
        }
        command = [str(workspace.program), "serve", "--no-open", "--port=0", f"--vault={vault}"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                yield from _figures(server.stdout.readline(), notes)
            finally:
                server.send_signal(signal.SIGINT)


def _figures(address: str, notes: list[str]) -> Iterator[Figure]:
    url = urlsplit(address.strip())
    headers = {"Authorization": f"Bearer {parse_qs(url.query)['token'][0]}"}

    def get(path: str, /, **query: str) -> tuple[float, bytes]:
        connection = HTTPConnection("127.0.0.1", url.port)
        start = time.perf_counter()
        connection.request("GET", f"/api/{path}?{urlencode(query)}", headers=headers)
        response = connection.getresponse()
        body = response.read()
        seconds = time.perf_counter() - start
        connection.close()
        if response.status != 200:
            raise BenchError(f"{path} gave {body!r}")
        return seconds, body

    vault = f"vaults/{json.loads(get('state')[1])['start_vault']}"
    (first, _), *replies = [get(f"{vault}/chips", path=note) for note in notes]
    if not any(json.loads(body)["chips"] for _, body in replies):
        raise BenchError("no note has a chip")
    times = [seconds for seconds, _ in replies]
    p95 = quantiles(times, n=20)[-1]
    yield Figure(
        f"{_VAULT}: a note's chips (p50 and p95)",
        f"{duration(median(times))}, {duration(p95)}",
        target=f"p95 under {duration(_TARGET)}",
        met=p95 < _TARGET,
    )
    yield Figure(f"{_VAULT}: the first note's chips, as the app starts", duration(first))
    for kind in ("day", "changes"):
        times = [get(f"{vault}/briefing/{kind}")[0] for _ in range(_BRIEFINGS)]
        yield Figure(f"{_VAULT}: the facts of a briefing, {kind} (p50)", duration(median(times)))
