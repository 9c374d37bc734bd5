"""What a model is sent for a question, and when it is told that no note is near."""

import argparse
import json
import random
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from bench import BenchError
from bench.judged import read_answers, write_notes
from bench.loopback import LoopbackModel
from bench.options import positive
from bench.programs import Ibid
from bench.report import Figure, say
from bench.workspace import ROOT, Workspace, make_once

TITLE = "Evidence"

_FOUND_TARGETS = {"xquad-en": 0.985, "hotpotqa-100": 0.80}
_MOST_CHARACTERS = 1600
_LEAST_CAUGHT = 0.90
_MOST_REFUSED = 0.01
# Of each judged set, asked of the demo vault, which is about none of their subjects.
_STRANGERS = 100
_QUESTION = "\n\nQuestion: "


@dataclass(frozen=True)
class Asked:
    uncached: str  # all of the first request that follows its system message
    no_match: bool


class Chat(Ibid):
    def ask_each(self, questions: Sequence[str], *options: str) -> list[Any]:
        """Asks one process, each question in a conversation of its own."""
        done = subprocess.run(
            self._on_vault("chat", "--mode", "notes", "--json", *options),
            env=self._env,
            input="".join(f"/new\n{_one_line(question)}\n" for question in questions),
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode != 0:
            raise BenchError(f"ibid chat failed:\n{done.stderr[-2000:]}")
        return [json.loads(line) for line in done.stdout.split("\n") if line]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("evidence").add_argument(
        "--sample",
        type=positive,
        metavar="N",
        help="ask at most N questions of each kind, drawn by --seed (default: all)",
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    def draw[T](items: Sequence[T], count: int | None = None) -> list[T]:
        size = min(len(items), count or len(items), options.sample or len(items))
        return random.Random(options.seed).sample(items, size)

    off_topic: dict[str, list[str]] = {}
    for name, target in _FOUND_TARGETS.items():
        folder = workspace.data_file(f"judged/{name}")
        pairs = read_answers(folder)
        off_topic[f"{name}'s"] = draw([question for question, _ in pairs], _STRANGERS)
        pairs = draw([pair for pair in pairs if pair[1].lower() not in ("yes", "no")])
        yield from _measure_set(workspace, name, pairs, target)

    lines = (ROOT / "bench/demo_questions.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    off_topic["its own"] = draw([row["question"] for row in rows if not row["path"]])
    answerable = draw([row for row in rows if row["path"]])
    questions = [row["question"] for row in answerable]
    with Chat(workspace.program, ROOT / "demo", "demo") as ibid:
        ibid.index_with_vectors()
        quoted = [answer["citations"] for answer in ibid.ask_each(questions)]
        right = [
            bool(quotes) and row["answer"] in quotes[0]["quote"]
            for row, quotes in zip(answerable, quoted, strict=True)
        ]
        yield _share("demo: the first quote has the answer", right)
        yield _refused("demo", [not quotes for quotes in quoted])
        for whose, strangers in off_topic.items():
            caught = [asked.no_match for asked in ask_model(ibid, strangers)]
            yield _share(f"demo, {whose} off-topic questions: no-match", caught, _LEAST_CAUGHT)


def _measure_set(
    workspace: Workspace, name: str, pairs: list[tuple[str, str]], target: float
) -> Iterator[Figure]:
    corpus = workspace.data_file(f"judged/{name}/corpus.jsonl")
    vault = make_once(f"vaults/{name}", lambda folder: write_notes(corpus, folder))
    say(f"evidence: {name}, {len(pairs):,} questions")
    with Chat(workspace.program, vault, name) as ibid:
        ibid.index_with_vectors()
        sent = ask_model(ibid, [question for question, _ in pairs])
    found = [
        not asked.no_match and answer in asked.uncached
        for (_, answer), asked in zip(pairs, sent, strict=True)
    ]
    yield _share(f"{name}: answer string in the first request", found, target)
    beside_question = [
        hit and answer in asked.uncached.rpartition(_QUESTION)[0]
        for (_, answer), asked, hit in zip(pairs, sent, found, strict=True)
    ]
    yield _share(f"{name}: the same, not counting the question's own words", beside_question)
    size = fmean(len(asked.uncached) for asked in sent)
    yield Figure(
        f"{name}: uncached characters, mean",
        f"{size:,.0f}",
        target=f"at most {_MOST_CHARACTERS:,}",
        met=size <= _MOST_CHARACTERS,
    )
    yield _refused(name, [asked.no_match for asked in sent])


def ask_model(ibid: Chat, questions: Sequence[str]) -> list[Asked]:
    with LoopbackModel(lambda _: "Noted.") as model:
        answers = ibid.ask_each(questions, "--endpoint", model.url, "--model", "recorder")
    first: dict[str, str] = {}
    for messages in model.requests:
        uncached = "".join(message["content"] for message in messages[1:])
        first.setdefault(uncached.rpartition(_QUESTION)[2], uncached)
    return [
        Asked(first.get(_one_line(question), ""), answer["status"] == "no_match")
        for question, answer in zip(questions, answers, strict=True)
    ]


def _one_line(question: str) -> str:
    return " ".join(question.split())


def _share(name: str, outcomes: list[bool], at_least: float | None = None) -> Figure:
    if at_least is None:
        return Figure(name, _count(outcomes))
    met = fmean(outcomes) >= at_least
    return Figure(name, _count(outcomes), target=f"at least {at_least:.1%}", met=met)


def _refused(name: str, outcomes: list[bool]) -> Figure:
    return Figure(
        f"{name}, answerable questions: no-match",
        _count(outcomes),
        target=f"under {_MOST_REFUSED:.0%}",
        met=fmean(outcomes) < _MOST_REFUSED,
    )


def _count(outcomes: list[bool]) -> str:
    return f"{fmean(outcomes):.1%} ({sum(outcomes):,} of {len(outcomes):,})"
