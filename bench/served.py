"""The app's HTTP API, as a client of a running `ibid serve` sees it."""

import json
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from bench import BenchError


class Served:
    """Paths are below /api/."""

    def __init__(self, address: str) -> None:
        self._url = urlsplit(address)
        self.vault: str = self.get("state")["start_vault"]

    def get(self, path: str, /, **query: str) -> Any:
        with self.open("GET", f"{path}?{urlencode(query)}") as response:
            return json.load(response)

    def timed(self, path: str, /, **query: str) -> tuple[float, Any]:
        start = time.perf_counter()
        answer = self.get(path, **query)
        return time.perf_counter() - start, answer

    def post(self, path: str, body: dict[str, Any] | bytes) -> Any:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with self.open("POST", path, data) as response:
            return json.load(response)

    def start_turn(self, ask: dict[str, Any]) -> str:
        """Asks in a new conversation, and gives the path of the turn's events."""
        scope = {"kind": "vault", "vaults": [self.vault]}
        conversation = self.post("conversations", {"scope": scope})["id"]
        return f"turns/{self.post(f'conversations/{conversation}/turns', ask)['id']}/events"

    @contextmanager
    def open(self, method: str, path: str, body: bytes | None = None) -> Iterator[HTTPResponse]:
        token = parse_qs(self._url.query)["token"][0]
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        with closing(HTTPConnection(self._url.netloc)) as connection:
            connection.request(method, f"/api/{path}", body, headers)
            response = connection.getresponse()
            if response.status != 200:
                raise BenchError(f"{method} {path}: {response.read().decode()}")
            yield response


@contextmanager
def serving(program: Path, vault: Path, env: Mapping[str, str]) -> Iterator[Served]:
    command = [str(program), "serve", "--no-open", "--port", "0", "--vault", str(vault)]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert server.stdout
            yield Served(server.stdout.readline().strip())
        finally:
            server.terminate()
