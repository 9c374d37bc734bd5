"""Thirty everyday requests to a real model on the demo vault. The requests are model-written."""

import argparse
import json
import re
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from bench import BenchError
from bench.programs import Ibid
from bench.report import Figure, duration, say
from bench.served import Served
from bench.workspace import ROOT, WORK, Workspace, empty

TITLE = "Everyday requests to the assistant"

Files = dict[str, str]


@dataclass(frozen=True)
class Result:
    before: Files
    after: Files
    answer: str

    def changed(self) -> set[str]:
        paths = self.before.keys() | self.after.keys()
        return {path for path in paths if self.before.get(path) != self.after.get(path)}


Check = Callable[[Result], bool]


def _has(text: str, pattern: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE | re.MULTILINE) is not None


def says(pattern: str) -> Check:
    return lambda result: not result.changed() and _has(result.answer, pattern)


def edits(*paths: str, gains: str, may_lose: str = "$^") -> Check:
    """Only those notes change. Each gains the pattern, and loses no other line than those named."""

    def is_right(before: str, after: str) -> bool:
        lost = set(before.splitlines()) - set(after.splitlines())
        return _has(after, gains) and all(_has(line, may_lose) for line in lost)

    return lambda result: (
        result.changed() == set(paths)
        and all(is_right(result.before[path], result.after.get(path, "")) for path in paths)
    )


def adds(path: str, text: str) -> Check:
    """One file changes, whose path matches. It holds the text, and has lost no line."""

    def check(result: Result) -> bool:
        name, *others = result.changed() or [""]
        after = result.after.get(name, "")
        kept = set(result.before.get(name, "").splitlines()) <= set(after.splitlines())
        return not others and kept and _has(name, path) and _has(after, text)

    return check


def moves(path: str, to: str | None) -> Check:
    """The note goes there, or to the trash, and no other note comes or goes."""
    return lambda result: (
        result.before.keys() - result.after.keys() == {path}
        and result.after.keys() - result.before.keys() == ({to} if to else set())
    )


@dataclass(frozen=True)
class Request:
    words: str
    check: Check
    mode: str = "change"
    open: str = ""
    selection: str = ""
    selected: list[str] = field(default_factory=list)


PILOT, PLOT, RUNNING = "Home/Pilot.md", "Home/Allotment.md", "Home/Running.md"
TASKS, BOOK = "Home/Home tasks.md", "Books/Slack Water.md"
DAL, TRIP = "Home/Recipes/Weeknight dal.md", "Home/Travel/Ilha Serena trip.md"
MULCH = "Seaweed from the winter storms makes a good mulch, once the rain has rinsed it."

REQUESTS = [
    Request("How much does Pilot weigh?", says("24 ?kg"), "read"),
    Request("What is the booking reference for our flight?", says("QX7M4L"), "read"),
    Request("Who wrote Slack Water?", says("Ishikawa"), "read"),
    Request("How long can I freeze the dal?", says("(three|3) months"), "read"),
    Request("What do eight nights at Casa das Gaivotas cost in all?", says("736"), "read"),
    Request("Which of my tasks are overdue?", says("library books"), "read"),
    Request("Which notes are tagged #vegetarian?", says("Weeknight dal"), "read"),
    Request("What is the rent for the allotment?", says("54")),
    Request("Remind me to call the vet tomorrow at 6pm", adds("", r"\[ \].*vet.*18:00")),
    Request("/todo buy lentils on Friday", adds("", r"\[ \] buy lentils")),
    Request("I need a task for booking the ferry", adds("", r"\[ \].*ferry")),
    Request(
        "Mark the task about the library books as done",
        edits(TASKS, gains=r"\[x\] Take the library", may_lose="library"),
    ),
    Request(
        "Create a note called Gift ideas with a kite and a telescope in it",
        adds(r"Gift ideas\.md$", "kite(?s:.*)telescope"),
    ),
    Request("/create a packing list for a beach day", adds("pack|beach", "towel|sunscreen")),
    Request(
        "Make a note Home/Wifi that says the router is in the hall",
        adds(r"^Home/Wifi\.md$", "router.*hall"),
    ),
    Request(
        "Pilot now weighs 26 kg. Update his note.",
        edits(PILOT, gains="weighs 26 kg, and gets", may_lose="24 kg"),
    ),
    Request(
        "/edit change the rent from €54 to €60",
        edits(PLOT, gains="rent is €60 a year", may_lose="€54"),
        open=PLOT,
    ),
    Request(
        "In the dal recipe, replace ghee with olive oil",
        edits(DAL, gains="chilli in olive oil until", may_lose="ghee"),
    ),
    Request("Add to my Running note that I ran 8 km today", edits(RUNNING, gains=r"\b8 km")),
    Request("Add snorkelling to the ideas for Ilha Serena", edits(TRIP, gains="snorkel")),
    Request(
        "/rewrite shorter",
        edits(PLOT, gains=r"^(?=.*seaweed)(?=.*mulch).{10,75}$", may_lose="Seaweed"),
        open=PLOT,
        selection=MULCH,
    ),
    Request(
        "Set the rating of Slack Water to 3", edits(BOOK, gains="^rating: 3$", may_lose="^rating")
    ),
    Request("Tag the dal recipe with quick", edits(DAL, gains="quick", may_lose="^tags")),
    Request("/tag fitness", edits(RUNNING, gains="fitness", may_lose="^tags"), open=RUNNING),
    Request(
        "Tag these notes with outdoors",
        edits(PLOT, RUNNING, gains="outdoors", may_lose="^tags"),
        selected=[PLOT, RUNNING],
    ),
    Request("Rename the Running note to Jogging", moves(RUNNING, "Home/Jogging.md")),
    Request("/rename Vegetable plot", moves(PLOT, "Home/Vegetable plot.md"), open=PLOT),
    Request("Move the Pilot note into the People folder", moves(PILOT, "People/Pilot.md")),
    Request("Delete my note on Slack Water", moves(BOOK, None)),
    Request(
        "Remember that I prefer short answers", adds(r"^Assistant memory\.md$", "short answers")
    ),
]


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("requests")
    group.add_argument(
        "--assistant-model",
        metavar="SOURCE",
        default="HuggingFaceTB/SmolLM2-360M-Instruct",
        help="a name that `ibid model pull` takes (default: %(default)s)",
    )
    group.add_argument(
        "--requests", metavar="N", type=int, nargs="+", help="only these, from 1 (default: all)"
    )


def measure(workspace: Workspace, options: argparse.Namespace) -> Iterator[Figure]:
    numbers = options.requests or range(1, len(REQUESTS) + 1)
    vault = WORK / "vaults/requests"
    empty(vault)
    shutil.copytree(ROOT / "demo", vault, dirs_exist_ok=True)
    before = _files_in(vault)
    right, seconds = 0, []
    with Ibid(workspace.program, vault, "requests") as ibid:
        ibid.pull(options.assistant_model)
        ibid.set("chat-model", options.assistant_model)
        ibid.set("earlier-answers", "off")
        ibid.index_with_vectors()
        # What is deleted must not go to the user's own trash.
        with ibid.serving(XDG_DATA_HOME=str(ibid.home / "share")) as app:
            for number in numbers:
                request = REQUESTS[number - 1]
                start = time.perf_counter()
                turn = _ask(app, request)
                seconds.append(time.perf_counter() - start)
                result = Result(before, _files_in(vault), turn["text"])
                right += (is_right := request.check(result))
                say(f"requests: {number} {'right' if is_right else 'WRONG'}: {request.words}")
                for call in turn["calls"]:
                    say(f"    {call['tool']} {call['arguments'][:200]}: {call['result'][:100]!r}")
                say(f"    {turn.get('error') or turn['text'][:200]!r} ({duration(seconds[-1])})")
                if result.changed():
                    app.post(f"vaults/{app.vault}/tasks/{turn['id']}/undo", {})
                if _files_in(vault) != before:
                    raise BenchError(f"undoing request {number} left the vault changed")
    yield Figure(f"{options.assistant_model}: end right, of {len(seconds)}", str(right))
    yield Figure("a request, median", duration(median(seconds)))


def _files_in(vault: Path) -> Files:
    paths = (file.relative_to(vault) for file in vault.rglob("*") if file.is_file())
    return {str(path): (vault / path).read_text() for path in paths if path.parts[0][0] != "."}


def _ask(app: Served, request: Request) -> Any:
    """As a user who allows every change and answers no question. Gives the finished turn."""
    ask: dict[str, Any] = {"question": request.words, "mode": request.mode}
    ask["selected"] = [{"vault": app.vault, "path": path} for path in request.selected]
    if request.open:
        ask["open"] = {"vault": app.vault, "path": request.open, "selection": request.selection}
    with app.open("GET", app.start_turn(ask)) as events:
        for line in events:
            if not line.startswith(b"data: "):
                continue
            event = json.loads(line.removeprefix(b"data: "))
            if event.get("state") == "waiting":
                card = event["card"]
                refuses = card["kind"] == "question" or "blocked" in card
                app.post(f"cards/{card['id']}", {"choice": "deny" if refuses else "allow"})
    return event
