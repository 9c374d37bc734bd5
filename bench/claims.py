"""How many planted faults the claim check flags, and how many right paraphrases.

claim_paraphrases.jsonl is model-labelled: a model wrote each paraphrase for a sentence drawn at
random, and judged it right. Each row names its sentence by document and offset. They are adapted
from XQuAD (Artetxe, Ruder and Yogatama; google-deepmind/xquad) and HotpotQA (Yang et al.), whose
text is Wikipedia's, and like those sets are under CC BY-SA 4.0. Never tune to them.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from bench.evidence import Chat
from bench.loopback import LoopbackModel, Messages
from bench.options import positive
from bench.planting import FAULTS, Setting, names_in
from bench.report import Figure, say
from bench.workspace import WORK, Workspace, empty

TITLE = "Claim check"

_SETS = ["xquad-en", "hotpotqa-100"]
_LEAST_CAUGHT = 0.90
_MOST_DOUBTED = 0.05
_RIGHT = "right paraphrases"
_EXCERPT = re.compile(r"^\[(\d+)\] (.*?)(?=^\[\d+\] |\Z)", re.MULTILINE | re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"]{2}[.]) +(?=[A-Z])")


@dataclass(frozen=True)
class Sentence:
    set: str
    document: str
    offset: int
    text: str
    title: str
    note: str

    def question(self) -> str:
        """Finds the sentence, but gives away none of its numbers and no name but the title."""
        return " ".join([self.title.replace("_", " "), *re.findall(r"\b[a-z]{3,}\b", self.text)])


type Claims = dict[Sentence, list[tuple[str, str]]]  # each with what kind of claim it is


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument_group("claims").add_argument(
        "--faults",
        type=positive,
        default=50,
        metavar="N",
        help="faults of each kind to plant in the sets' own sentences (default: 50)",
    )


def read_sentences(workspace: Workspace) -> list[Sentence]:
    found = []
    for name in _SETS:
        with workspace.data_file(f"judged/{name}/corpus.jsonl").open(encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                note = row["text"]
                found += [
                    Sentence(name, row["_id"], note.index(text), text, row["title"], note)
                    for text in _SENTENCE_END.split(note)
                    if 50 <= len(text) <= 300 and text.endswith(".") and "\n" not in text
                ]
    return found


def _make_claims(sentences: list[Sentence], faults: int, random: Random) -> Claims:
    strangers = [name[0] for one in random.sample(sentences, 300) for name in names_in(one.text)]
    by_place = {(one.set, one.document, one.offset): one for one in sentences}
    claims: Claims = defaultdict(list)
    paraphrases = Path(__file__).with_name("claim_paraphrases.jsonl").read_text(encoding="utf-8")
    for row in map(json.loads, paraphrases.splitlines()):
        sentence = by_place[row["set"], row["document"], row["offset"]]
        claims[sentence].append((_RIGHT, row["paraphrase"]))
        for kind, plant in FAULTS.items():
            if wrong := plant(row["paraphrase"], Setting(sentence.note, strangers, random)):
                claims[sentence].append((f"wrong {kind} in paraphrases", wrong))
    for kind, plant in FAULTS.items():
        left = faults
        for sentence in random.sample(sentences, len(sentences)):
            if left and (wrong := plant(sentence.text, Setting(sentence.note, strangers, random))):
                claims[sentence].append((f"wrong {kind} in the sets' sentences", wrong))
                left -= 1
    return claims


def _flags(workspace: Workspace, claims: Claims) -> dict[str, list[bool]]:
    """Asks once for each sentence. The reply has a paragraph for each claim, citing its excerpt."""
    vault = WORK / "vaults/claims"
    empty(vault)
    for one in claims:
        note = vault / f"{one.set} {one.document}.md"
        note.write_text(f"# {one.title}\n\n{one.note}\n", encoding="utf-8")
    asked = {" ".join(one.question().split()): one for one in claims}
    answered = set()

    def reply_to(messages: Messages) -> str:
        excerpts, _, question = messages[-1]["content"].rpartition("Question: ")
        if sentence := asked.get(question):
            for number, excerpt in _EXCERPT.findall(excerpts):
                if sentence.text.split()[1] in excerpt and sentence.text[-45:] in excerpt:
                    answered.add(sentence)
                    return "\n\n".join(f"{text[:-1]} [{number}]." for _, text in claims[sentence])
        return "Noted."

    with Chat(workspace.program, vault, "claims") as ibid, LoopbackModel(reply_to) as model:
        ibid.set("earlier-answers", "off")
        ibid.index_with_vectors()
        answers = ibid.ask_each(list(asked), "--endpoint", model.url, "--model", "scripted")
    say(f"claims: {len(answered)} of {len(asked)} sentences were sent to the model, and count")
    flags = defaultdict(list)
    for sentence, answer in zip(asked.values(), answers, strict=True):
        if sentence in answered:
            for (kind, _), text in zip(
                claims[sentence], answer["answer"].split("\n\n"), strict=True
            ):
                flags[kind].append("[!]" in text)
    return flags


def _flagged(name: str, flags: list[bool], target: str = "", met: bool | None = None) -> Figure:
    share = f"{sum(flags) / len(flags):.1%} ({sum(flags)} of {len(flags)})"
    return Figure(f"flagged: {name}", share, target=target, met=met)


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    claims = _make_claims(read_sentences(workspace), options.faults, Random(options.seed))
    flags = _flags(workspace, claims)
    right = flags.pop(_RIGHT)
    met = sum(right) < _MOST_DOUBTED * len(right)
    yield _flagged(_RIGHT, right, f"under {_MOST_DOUBTED:.0%}", met)
    for where in ("", " in the sets' sentences", " in paraphrases"):
        wrong = [flag for kind, some in flags.items() if kind.endswith(where) for flag in some]
        met = sum(wrong) >= _LEAST_CAUGHT * len(wrong)
        yield _flagged(f"all planted faults{where}", wrong, f"at least {_LEAST_CAUGHT:.0%}", met)
    for kind, some in sorted(flags.items()):
        yield _flagged(kind, some)
