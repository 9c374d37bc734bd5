"""Which questions are taken to be about the whole vault, and what background summaries cost one."""

import argparse
import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Iterator
from statistics import mean

from bench import BenchError
from bench.options import positive
from bench.programs import Ibid
from bench.report import Figure, duration, say
from bench.workspace import MODELS, ROOT, WORK, Workspace, empty

TITLE = "Questions about the whole vault, and questions during background summaries"

_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("summaries")
    group.add_argument(
        "--interruptions", type=positive, default=10, help="questions to time (default: 10)"
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    vault = WORK / "vaults/summaries"
    empty(vault)
    shutil.copytree(ROOT / "demo", vault, dirs_exist_ok=True)
    lines = (ROOT / "bench/demo_questions.jsonl").read_text().splitlines()
    factual = [json.loads(line)["question"] for line in lines]
    with Ibid(workspace.program, vault, "summaries") as ibid:
        env = os.environ | {"IBID_HOME": str(ibid.home), "IBID_MODELS": str(MODELS)}
        on_vault = ["--vault", str(vault)]
        ibid.index_from_nothing()
        ibid.index_with_vectors()

        def taken(questions: list[str]) -> int:
            command = [str(workspace.program), "chat", "--json", *on_vault]
            typed = "\n/new\n".join(questions)
            run = subprocess.run(
                command, env=env, input=typed, text=True, capture_output=True, check=True
            )
            return sum("topics" in json.loads(line) for line in run.stdout.splitlines())

        halves = (ROOT / "bench/vault_questions.txt").read_text().split("\n\n")
        for name, half in zip(("tuned on", "kept aside"), halves, strict=True):
            whole, others = (
                [line[2:] for line in half.splitlines() if line.startswith(sign)] for sign in "+-"
            )
            missed = len(whole) - taken(whole)
            yield Figure(f"whole-vault questions missed, {name}", f"{missed} of {len(whole)}")
            yield _wrongly_taken(f"other questions taken for one, {name}", taken(others), others)
        yield _wrongly_taken("the demo's questions taken for one", taken(factual), factual)

        ibid.pull(_MODEL)
        ibid.set("chat-model", _MODEL)
        chance = random.Random(options.seed)
        first, *questions = chance.sample(factual, options.interruptions + 1)
        alone, during = [], []
        for number, question in enumerate(questions):
            say(f"summaries: question {number + 1} of {len(questions)}")
            # Another question comes before each, so that the engine holds only the prefix.
            ibid.time_answer(_MODEL, first)
            alone.append(ibid.time_answer(_MODEL, question)[0])
            ibid.set("topic-summaries", "off")
            ibid.set("topic-summaries", "on")
            command = [str(workspace.program), "index", "--insights", *on_vault]
            with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as work:
                time.sleep(chance.uniform(1.5, 7))
                if work.poll() is not None:
                    raise BenchError("no topic was being summarised")
                during.append(ibid.time_answer(_MODEL, question)[0])
                work.terminate()
        ratio = mean(during) / mean(alone)
        yield Figure(f"first word with nothing else running, {_MODEL}", duration(mean(alone)))
        yield Figure(
            f"first word while topics are summarised, mean of {len(during)}",
            duration(mean(during)),
            ratio=f"{ratio:.2f}×",
            target="at most 1.2×",
            met=ratio <= 1.2,
        )


def _wrongly_taken(name: str, count: int, questions: list[str]) -> Figure:
    return Figure(name, f"{count} of {len(questions)}", target="none", met=count == 0)
