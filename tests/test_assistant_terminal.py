"""Tools, cards and guiding in `ibid chat` and `ibid ask`."""

import os
import pty
import select
import signal
import threading
from contextlib import contextmanager

import pytest
from chatting import SOAK
from running_server import eventually
from scripted_model import Call, tool_names

LONGER = Call("edit_note", path="Soak.md", old="36 hours", new="48 hours\x1b[2J")


class Terminal:
    def __init__(self, descriptor, process):
        self.process = process
        self.descriptor = descriptor
        self.unread = b""

    def until(self, words):
        """What is shown up to these words."""
        while words.encode() not in self.unread:
            assert select.select([self.descriptor], [], [], 20)[0], self.unread.decode()
            self.unread += os.read(self.descriptor, 65536)
        shown, _, self.unread = self.unread.partition(words.encode())
        return shown.decode() + words

    def type(self, line):
        os.write(self.descriptor, f"{line}\n".encode())

    def answer(self, prompt, line):
        shown = self.until(prompt)
        self.type(line)
        return shown


@pytest.fixture
def notes(ibid, scripted):
    ibid.without_models().write("Soak.md", SOAK)
    ibid.run("config", "set", "keep-loaded", "0")  # Nothing is warmed.
    scripted.reply_to = lambda _: ["Done."]
    return ibid


@contextmanager
def chat(ibid, *options):
    ours, theirs = pty.openpty()
    env = {name: value for name, value in ibid.env.items() if name != "NO_COLOR"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with ibid.start("chat", *options, env=env | {"TERM": "xterm"}, **streams) as process:
        try:
            terminal = Terminal(ours, process)
            yield terminal
            terminal.answer("> ", "/quit")
            assert process.wait(20) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def create(name):
    return Call("create_note", path=f"{name}.md", content="Text.\n")


def names(ibid):
    return sorted(file.stem for file in ibid.vault.glob("*.md"))


def test_a_card_a_grant_and_an_undo(notes, scripted):
    scripted.replies = [[LONGER, create("A")]]
    with chat(notes, *scripted.options) as terminal:
        terminal.answer("> ", "/mode change")
        terminal.answer("change> ", "Make it 48 hours")
        card = terminal.answer("\n? ", "a different number")
        assert "\x1b[31m    - We agreed" in card and "\x1b[32m    + We agreed" in card
        assert "\x1b[2J" not in card
        terminal.answer("\n? ", "r")
        assert '"old": "36 hours"' in terminal.answer("\n? ", "a")
        steps = terminal.answer("[all edits allowed] change> ", "/grants reset")
        assert "create_note" in steps and " ms" in steps
        assert names(notes) == ["A", "Soak"]
        assert "allowed]" not in terminal.answer("change> ", "/undo task")
    assert (names(notes), (notes.vault / "Soak.md").read_text()) == (["Soak"], SOAK)


def test_a_question_a_review_and_continue(notes, scripted):
    notes.run("config", "set", "max-steps", "1")
    question = Call("ask_user", question="Which?", options=["Red", "Green"])
    scripted.replies = [[question, *map(create, "ABC")]]
    with chat(notes, "--mode", "change", *scripted.options) as terminal:
        terminal.answer("> ", "/review")
        terminal.answer("review> ", "Make notes")
        terminal.answer("\n? ", "2")
        terminal.answer("\n? ", "4")
        assert "from 1 to 3" in terminal.answer("\n? ", "1, 3")
        assert "Paused after 1 step" in terminal.answer("review> ", "/continue")
        terminal.until("Done.")
    assert names(notes) == ["A", "C", "Soak"]
    assert "Green" in scripted.results()[0]


def test_typing_steers_or_queues_and_a_card_times_out(notes, scripted):
    notes.run("config", "set", "card-time", "1")
    gate = threading.Event()
    scripted.replies = [["Well. Then", gate], [create("A")]]
    with chat(notes, "--mode", "change", *scripted.options) as terminal:
        terminal.answer("> ", "Begin")
        terminal.answer("Then", "/next And after that\ny")
        terminal.until("Noted for the running task")
        gate.set()
        terminal.until("did not answer in time")
        eventually(lambda: scripted.prompt().endswith("And after that"))
        terminal.until("And after that")
    assert scripted.requests[1]["messages"][-1]["content"] == "y"
    assert names(notes) == ["Soak"]


def test_ctrl_c_at_a_card_keeps_what_is_done_and_deeper_does_not_redo_it(notes, scripted):
    scripted.replies = [[create("A"), create("B")], [Exception("out of memory")]]
    with chat(notes, "--mode", "change", *scripted.options) as terminal:
        terminal.answer("> ", "Make notes")
        terminal.answer("\n? ", "y")
        terminal.until("\n? ")
        terminal.process.send_signal(signal.SIGINT)
        terminal.answer("change> ", "/deeper")
        assert "change them again" in terminal.answer("change> ", "/continue")
        assert "out of memory" in terminal.answer("change> ", "/continue")
        terminal.until("Done.")
    assert names(notes) == ["A", "Soak"]
    assert [result[:4] for result in scripted.results()] == ["Done", "Not "]


def test_a_task_is_edited_on_its_card_with_no_model(notes):
    with chat(notes) as terminal:
        terminal.answer("\n> ", "/todo call the bank")
        assert "call the bank" in terminal.answer("\n? ", "1 Call the baker").lower()
        terminal.answer("\n? ", "y")
        terminal.until("Done")
    assert "- [ ] Call the baker" in (notes.vault / "Inbox.md").read_text()


def test_piped_input_never_answers_a_card(notes, scripted):
    scripted.replies = [[LONGER]]
    notes.run("chat", "--mode", "change", *scripted.options, input="Change it\ny\n")
    assert "no terminal" in scripted.results(1)[0]
    scripted.replies = [[LONGER]]
    answer = notes.json("ask", "--mode", "change", *scripted.options, "Change it", input="y\n")
    assert [call["state"] for call in answer["calls"]] == ["denied"]
    assert (notes.vault / "Soak.md").read_text() == SOAK
    notes.run("ask", *scripted.options, "How long is the soak test?")
    assert tool_names(scripted.requests[-1]) == []
