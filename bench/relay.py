"""The time that ibid adds between a provider's token and the client."""

import argparse
import json
import os
import select
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median, quantiles

from bench import BenchError
from bench.options import positive
from bench.process import Command, run
from bench.report import Figure
from bench.served import serving
from bench.workspace import MODELS, ROOT, WORK, Workspace, empty

TITLE = "From a provider's token to the client, beside OpenAI's SDK for Node"

_TARGET = 0.005
_PAUSE = 0.005  # Between tokens, so that each finds its reader asleep.
_QUESTION = "How long does the soak test run?"
_SENTENCE = "Overnight the soak test runs for many hours on every release candidate"
_SDK_CLIENT = """
import OpenAI from "openai";
const client = new OpenAI({ baseURL: process.argv[1], apiKey: "none" });
const stream = await client.chat.completions.create({ model: "m", messages: [], stream: true });
for await (const chunk of stream) process.stdout.write(chunk.choices[0].delta.content ?? "");
"""

# Gives what has arrived at the client, after waiting for some.
type Reader = Callable[[], bytes]


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("relay")
    group.add_argument(
        "--sentences", type=positive, default=40, help="in the streamed answer (default: 40)"
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    folder = WORK / "homes/relay"
    empty(vault := folder / "vault")
    empty(home := folder / "home")
    (vault / "Soak.md").write_text(f"# Soak\n\n{_SENTENCE}.\n")
    env = os.environ | {"IBID_HOME": str(home), "IBID_MODELS": str(MODELS), "IBID_OFFLINE": "1"}
    env["OLLAMA_HOST"] = "127.0.0.1:0"

    def ibid(*arguments: str) -> Command:
        return [workspace.program, *arguments]

    with socket.create_server(("127.0.0.1", 0)) as provider:
        provider.settimeout(60)
        url = f"http://127.0.0.1:{provider.getsockname()[1]}/v1"
        # As a remote model, so that all that guards one is on the token's way.
        run(ibid("connection", "add", "far", "--address", url, "--remote", "--no-check"), env)
        run(ibid("index", "--vault", str(vault)), env)
        ask = ibid("ask", "--vault", str(vault), "--model", "@far/m", "--mode", "notes", _QUESTION)
        node = [str(ROOT / "build/env/bin/node"), "--input-type=module", "--eval", _SDK_CLIENT, url]
        try:
            with _started(node, env) as read:
                peer = _delays(provider, read, options.sentences)
            with _started(ask, env) as read:
                terminal = _delays(provider, read, options.sentences)
            turn = {"question": _QUESTION, "model": "@far/m", "mode": "notes"}
            with (
                serving(workspace.program, vault, env) as served,
                served.open("GET", served.start_turn(turn)) as events,
            ):
                app = _delays(provider, events.read1, options.sentences)
        finally:
            run(ibid("runtime", "stop"), env)

    summaries: dict[str, Callable[[list[float]], float]] = {
        "median": median,
        "99th percentile": lambda delays: quantiles(delays, n=100)[-1],
        # The claims of the sentence before are checked on its way.
        "median for a sentence's first word": lambda delays: median(
            delays[:: len(_SENTENCE.split())]
        ),
    }
    for client, delays in (("ibid ask", terminal), ("the app's event stream", app)):
        for name, summary in summaries.items():
            ours, theirs = (f"{summary(side) * 1000:.2f} ms" for side in (delays, peer))
            met = summary(delays) < _TARGET
            yield Figure(f"{client}, {name}", ours, theirs, "", "under 5 ms", met)


@contextmanager
def _started(command: Command, env: dict[str, str]) -> Iterator[Reader]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, env=env, cwd=ROOT / "web", stdin=quiet, stdout=subprocess.PIPE, stderr=quiet
    ) as child:
        assert child.stdout
        pipe = child.stdout.fileno()
        try:
            yield lambda: os.read(pipe, 65536) if select.select([pipe], [], [], 30)[0] else b""
        finally:
            child.terminate()


def _accept_post(provider: socket.socket) -> socket.socket:
    while True:
        connection, _ = provider.accept()
        with connection.makefile("rb") as request:
            head = list(iter(lambda: request.readline().strip().lower(), b""))
            sizes = [line.split()[1] for line in head if line.startswith(b"content-length:")]
            if sizes:
                request.read(int(sizes[0]))
                return connection
        with connection:
            connection.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")


def _delays(provider: socket.socket, read: Reader, sentences: int) -> list[float]:
    """Sends each word only when the one before has reached the client."""
    delays = []
    with _accept_post(provider) as connection:

        def send(text: str, finish_reason: str | None = None) -> None:
            chunk = {"choices": [{"delta": {"content": text}, "finish_reason": finish_reason}]}
            connection.sendall(f"data: {json.dumps(chunk)}\n\n".encode())

        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        # The first sentence waits for the client to start, and does not count.
        for sentence in range(sentences + 1):
            for word in _SENTENCE.split():
                time.sleep(_PAUSE)
                arrived = b""
                start = time.perf_counter()
                send(f" {word}")
                while word.encode() not in arrived:
                    if not (more := read()):
                        raise BenchError(f"the word {word!r} never reached the client")
                    arrived += more
                if sentence > 0:
                    delays.append(time.perf_counter() - start)
            send(" [1].")
        send("", "stop")
    return delays
