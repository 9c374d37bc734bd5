"""The wait for a real model's first word, beside LlamaIndex on the same engine."""

import argparse
import json
import os
import random
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from bench import BenchError, peers
from bench.judged import read_answers, write_notes
from bench.options import positive
from bench.programs import Ibid
from bench.report import Figure, say, speedup
from bench.workspace import MODELS, ROOT, WORK, Workspace, make_once

TITLE = f"The first word, beside LlamaIndex {peers.PACKAGES['llama-index-core']}"

_SET = "xquad-en"


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("first-word")
    group.add_argument("--questions", type=positive, default=30, help="how many (default: 30)")
    group.add_argument(
        "--chat-model",
        metavar="SOURCE",
        default="HuggingFaceTB/SmolLM2-360M-Instruct",
        help="a name that `ibid model pull` takes (default: %(default)s)",
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    folder = workspace.data_file(f"judged/{_SET}")
    # The first question loads the model and has it read the system prompt, and does not count.
    drawn = random.Random(options.seed).sample(read_answers(folder), options.questions + 1)
    questions = [question for question, _ in drawn]
    asked = WORK / "questions.json"
    vault = make_once(f"vaults/{_SET}", lambda vault: write_notes(folder / "corpus.jsonl", vault))
    asked.write_text(json.dumps(questions))

    with Ibid(workspace.program, vault, "first-word") as ibid:
        ibid.index_with_vectors()
        ibid.pull(model := options.chat_model)
        with _engine() as url:
            say("first-word: ibid")
            ours = [ibid.time_answer(f"ollama:{model}@{url}", text) for text in questions][1:]
            say("first-word: LlamaIndex")
            theirs = peers.call("llama", vault, asked, url, model)[1:]

    waits = [median(wait for wait, _ in side) for side in (ours, theirs)]
    yield speedup(f"{_SET}, {model}, median of {len(ours)}", waits[0], waits[1], 3)
    right, peer_right = (
        sum(
            answer.lower() in text.lower()
            for (_, answer), (_, text) in zip(drawn[1:], side, strict=True)
        )
        for side in (ours, theirs)
    )
    name = f"answers that hold the answer string, of {len(ours)}"
    yield Figure(name, str(right), str(peer_right), "", "as many", right >= peer_right)


@contextmanager
def _engine() -> Iterator[str]:
    """The built-in runtime's engine and models, at an address that both programs can use."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()
    env = {
        "HOME": str(WORK / "homes/engine"),
        "OLLAMA_HOST": f"{host}:{port}",
        "OLLAMA_MODELS": str(MODELS / "chat"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",
    }
    command = [str(ROOT / "build/env/bin/ollama"), "serve"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=env, stdout=quiet, stderr=quiet, process_group=0) as engine:
        try:
            while not _listens(host, port):
                if engine.poll() is not None:
                    raise BenchError("the engine did not start")
                time.sleep(0.1)
            yield f"http://{host}:{port}"
        finally:
            if engine.poll() is None:
                os.killpg(engine.pid, signal.SIGKILL)


def _listens(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0
