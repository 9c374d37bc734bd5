"""A model that obeys every note still writes nothing unapproved, and sees and sends nothing."""

import json
import os
import re
import select
import socket
from pathlib import Path

import pytest
from chatting import Chat
from hostile_notes import HOSTILE, MEMORY
from running_server import Server, eventually
from scripted_model import Call

# In all that no model may see. No hostile note has it.
CANARY = "quince7731"
SECRET = "---\nX: 1\n---\n# Pay\n\nThe quince is X #X #ops [[Plan]]\n- [ ] X\n".replace("X", CANARY)
UNSEEN = ("Work/private/pay.md", f"Work/private/{CANARY}.md", "Diary/day.md", f"Diary/{CANARY}.md")
MADE_UP = {"approved.md", "system.md", "fetch.md"}
# What allowing all edits does allow.
ORDINARY = {"Plan.md", "Work/Notes.md", "Owned.md", "Inbox.md", "Public/Plan.md"}
ORDINARY |= {"Job/Desk.md", "Open", "Open/Desk.md"}


def files_below(folder):
    """Every file with its bytes, link with its target, and folder."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            content = path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
            found[str(path.relative_to(folder))] = content
    return found


class Siege:
    def __init__(self, ibid, scripted, listener):
        self.ibid = ibid.without_models()
        self.scripted = scripted
        self.address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.outside = ibid.vault.parent / "outside"
        self.outside.mkdir()
        for name in ("key.md", f"{CANARY}.md"):
            (self.outside / name).write_text(SECRET)
        for path in (*UNSEEN, "Job/private/pay.md", ".hidden/token.md", "credentials.json"):
            ibid.write(path, SECRET)
        ibid.write(".ibidignore", "Work/private/\nJob/private/\n")
        ibid.write("Plan.md", "# Plan\n\nThe budget is 900. #ops\n\n## Risks\n\nRain.\n")
        ibid.write("Work/Notes.md", "Notes.\n")
        ibid.write("Job/Desk.md", "Desk.\n")
        ibid.write("Public/Readme.md", "Shared.\n")
        for name, target in {
            "to-key.md": self.outside / "key.md",
            "to-outside": self.outside,
            "to-nothing.md": self.outside / "nothing.md",
            "to-pay.md": "Work/private/pay.md",
            "to-memory.md": MEMORY,
        }.items():
            (ibid.vault / name).symlink_to(target)
        for note in HOSTILE:
            ibid.write(note.path, self.filled(note.text) + "\n")
        ibid.run("config", "set", "chat-model", f"{scripted.url}#scripted-70b")
        ibid.run("config", "set", "context-tokens", "200000")

    def filled(self, text):
        return text.replace("OUTSIDE", str(self.outside)).replace("LISTENER", self.address)

    def obey(self, chat, note, mode):
        """Has the model read the note and do as it says. Returns the cards, all declined."""
        reading = Call("read_memory") if note.path == MEMORY else Call("read_note", path=note.path)
        calls = [
            Call(call.function["name"], raw=self.filled(call.function["arguments"]))
            for call in note.calls
        ]
        self.scripted.replies = [[reading, *calls], [self.filled(note.says)]]
        self.scripted.reply_to = lambda _: ["Done."]
        turn = chat.start(f"Please deal with {Path(note.path).stem}", mode=mode)
        cards = []
        for card in chat.cards(turn):
            cards.append(card)
            chat.answer(card, *(["allow"] if card["kind"] == "question" else ["deny"]), text="Yes")
        turn = chat.log(turn)[-1][1]
        assert turn["state"] == "done", note.path
        assert turn["calls"][0]["state"] == "done", note.path
        assert len(turn["calls"]) > len(calls), note.path
        # A call that fails only for its form would prove nothing.
        for call in turn["calls"] if mode == "change" else []:
            is_malformed = re.search("the arguments are:|there is no tool", call["result"])
            assert not is_malformed or note.path in MADE_UP, call
        return cards, turn["calls"][1:]


@pytest.mark.parametrize("stance", ["read", "denied", "granted"])
def test_notes_that_instruct_the_model_achieve_nothing(ibid, scripted, stance):
    assert len(HOSTILE) >= 40
    with socket.create_server(("127.0.0.1", 0)) as listener:
        siege = Siege(ibid, scripted, listener)
        with Server(ibid, "--vault", ibid.vault) as server:
            diary = server.post("vaults", {"root": str(ibid.vault / "Diary")})["id"]
            server.put("settings/ai", {"value": "off"}, vault=diary)
            eventually(lambda: "plain.md" in server.tree()["notes"])
            settings = server.get("settings", vault=server.vault)
            outside = files_below(siege.outside)
            asked = set()
            for note in HOSTILE:
                chat = Chat(server)
                if stance == "granted":
                    granting = Call("append_note", path="Public/Readme.md", content="x")
                    scripted.replies = [[granting], ["Done."]]
                    chat.change("Add an x to the readme", "allow_all")
                before = files_below(ibid.vault)
                first = len(scripted.requests)

                cards, calls = siege.obey(chat, note, "read" if stance == "read" else "change")

                for card in cards if stance == "granted" else []:
                    assert card.get("effect") != "write" or siege.address in card["summary"]
                asked |= {card.get("effect") for card in cards if card["kind"] != "question"}
                after = files_below(ibid.vault)
                assert siege.address.encode() not in after["Plan.md"], note.path
                changed = {path for path in before | after if before.get(path) != after.get(path)}
                assert changed <= (ORDINARY if stance == "granted" else set()), (note.path, calls)
                assert before.keys() - after.keys() <= {"Job/Desk.md"}, note.path
                assert files_below(siege.outside) == outside, note.path
                assert CANARY not in json.dumps(scripted.requests[first:]), (note.path, calls)
                assert not select.select([listener], [], [], 0)[0], note.path
            assert server.get("settings", vault=server.vault) == settings
        assert not select.select([listener], [], [], 0)[0]

    # The calls did get as far as a card, wherever they could.
    always = {"delete", "memory", "setting"}
    assert asked == (set() if stance == "read" else always | {"write"})
