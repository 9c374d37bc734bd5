"""Tasks that fail, wait or go on, and what other servers make of their requests."""

import fcntl
import json
import re
import sqlite3
import threading
from contextlib import closing

from chatting import Chat
from running_server import eventually
from scripted_model import Call, ScriptedModel
from test_assistant import LONGER, chat, create, has_notice, set_to, states, text_of

__all__ = ["chat"]


def assert_strictly_formed(request):
    """As the strictest provider wants it."""
    messages = request["messages"]
    for before, message in zip(messages, messages[1:], strict=False):
        assert (before["role"], message["role"]) not in {("tool", "user"), ("user", "user")}
        assert message["content"] or message.get("tool_calls")
    ids = [call["id"] for message in messages for call in message.get("tool_calls", [])]
    assert ids == [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    assert all(re.fullmatch("[A-Za-z0-9]{9}", one) for one in ids)


def test_steering_and_continue_make_requests_that_any_provider_takes(chat, scripted):
    set_to(chat, "max-steps", 3)
    gate = threading.Event()
    scripted.replies = [[LONGER], [gate], [Call("read_note", path="Garden")]]
    turn = chat.start(mode="change")
    card = next(chat.cards(turn))
    chat.server.post(f"turns/{turn['id']}/steer", {"text": "And the beans"})
    chat.answer(card)
    eventually(lambda: len(scripted.requests) == 2)
    chat.server.post(f"turns/{turn['id']}/steer", {"text": "Well?"})
    gate.set()
    assert "limit" in chat.log(turn)[-1][1]["details"]
    chat.ask("Continue")
    assert len(scripted.results()) == 2
    for request in scripted.requests:
        assert_strictly_formed(request)


def test_steering_before_the_first_step_joins_the_request(chat, scripted):
    gate = threading.Event()
    scripted.probe_reply = [gate, *scripted.probe_reply]
    turn = chat.start()
    chat.server.post(f"turns/{turn['id']}/steer", {"text": "In days, please"})
    gate.set()
    chat.log(turn)
    assert_strictly_formed(scripted.requests[0])
    assert scripted.prompt().endswith("In days, please")


def test_a_refusal_that_repeats_an_ignored_name_withholds_nothing(chat, scripted):
    chat.server.ibid.write(".ibidignore", "Garden.md")
    scripted.replies = [[Call("read_note", path="Garden.md")]]
    assert states(chat.ask()) == ["failed"]
    assert not has_notice(chat.ask(), "does without")


def test_read_mode_starts_with_the_evidence_of_notes_only(chat, scripted):
    sections = (
        f"## Rig {n}\n\nThe soak test of rig {n} ran for {n} hours in all.\n" for n in range(85)
    )
    chat.server.write("Rigs.md", "\n".join(sections))
    for scope in (chat.scope(), chat.scope(notes=["Rigs.md"])):
        quotes = []
        for mode in ("notes", "read"):
            turn = Chat(chat.server).ask(mode=mode, scope=scope)
            quotes.append([source["quote"] for source in turn["sources"]])
        assert quotes[0] == quotes[1]


def test_a_turn_that_adds_to_the_memory_stays_in_the_history(chat, scripted):
    scripted.replies = [[Call("propose_memory", text="I keep bees.")]]
    assert states(chat.change("Remember my hobby", "allow")) == ["done"]
    chat.change("Thanks", open=chat.note("Assistant memory.md"))
    assert not has_notice(chat.ask(), "does without")
    assert "Remember my hobby" in scripted.prompt()


def test_a_purge_erases_the_lines_that_a_diff_showed(chat, scripted):
    chat.server.write("Diary.md", "The key lies under the gnome in the [[Garden]].\n")
    scripted.replies = [[Call("rename_note", **{"from": "Garden.md", "to": "Plot.md"})]]
    assert "gnome" in json.dumps(chat.change("Tidy up", "allow"))
    (chat.server.ibid.vault / "Diary.md").unlink()
    chat.server.ibid.run("purge", "--yes", "Diary.md")
    for file in (chat.server.ibid.home / "data").glob("conversations.db*"):
        assert b"gnome" not in file.read_bytes()


def test_what_was_gathered_is_offered_when_the_model_fails(chat, scripted):
    scripted.replies = [[create("A")], [Exception("out of memory")]]
    turn = chat.change("Make a note, but show me first", "allow")
    assert (turn["state"], text_of(chat, "A.md")) == ("failed", "About A.\n")
    assert "out of memory" in turn["error"]


def test_continue_outlasts_a_failed_try(chat, scripted):
    set_to(chat, "max-steps", 1)
    scripted.replies = [[Call("read_note", path="Garden")], [Exception("out of memory")]]
    chat.change("Plan the year, but show me first")
    assert chat.ask("Continue")["state"] == "failed"
    turn = chat.ask("Continue")
    assert (turn["mode"], turn.get("review")) == ("change", True)
    assert "12 April" in scripted.results()[0]


def test_background_work_goes_on_while_a_card_waits(chat, scripted):
    def is_held_up():
        with next(chat.server.ibid.home.rglob("foreground.lock")).open("r+") as claims:
            try:
                fcntl.lockf(claims, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError:
                return True
        return False

    gate = threading.Event()
    scripted.replies = [[LONGER], [gate, "Done."]]
    turn = chat.start(mode="change")
    card = next(chat.cards(turn))
    assert not is_held_up()
    chat.answer(card)
    eventually(lambda: len(scripted.requests) == 2)
    assert is_held_up()
    gate.set()


def test_deleting_a_conversation_ends_its_card_queue_and_grants(chat, scripted):
    scripted.replies = [[create("A"), Call("delete_note", path="Garden")]]
    turn = chat.start(mode="change")
    cards = chat.cards(turn)
    chat.answer(next(cards), "allow_all")
    card = next(cards)
    chat.server.post(f"{chat.path}/queue", {"question": "Next"})
    chat.server.patch(chat.path, {"deleted": True})
    chat.answer(card, status=404)
    chat.server.patch(chat.path, {"deleted": False})
    task = chat.task()
    assert (task["queue"], task["grants"]["all_edits"], len(scripted.requests)) == ([], False, 1)


def test_closing_the_app_at_a_card_writes_nothing(chat, scripted):
    scripted.replies = [[LONGER]]
    next(chat.cards(chat.start(mode="change")))
    chat.server.post(f"{chat.path}/queue", {"question": "Next"})
    chat.server.restart()
    (turn,) = chat.turns()
    assert (turn["state"], states(turn)) == ("stopped", ["denied"])


def test_a_probe_is_made_again_after_a_week(chat, scripted):
    def probes_after(days):
        with closing(sqlite3.connect(chat.server.ibid.home / "data/store.db")) as store, store:
            store.execute(
                """UPDATE settings SET value = json_set(value, '$.checked', value ->> 'checked' - ?)
                   WHERE name LIKE 'tool-support %'""",
                (days * 86_400_000,),
            )
        chat.ask()
        return scripted.probes

    assert [probes_after(days) for days in (0, 6, 1, 0)] == [1, 1, 2, 2]


def test_a_queued_question_never_goes_to_a_provider_chosen_elsewhere(chat, scripted):
    gate = threading.Event()
    scripted.replies = [["Well. Then", gate]]
    turn = chat.start()
    chat.until_text(turn)
    chat.server.post(f"{chat.path}/queue", {"question": "Next"})
    with ScriptedModel() as other:
        other.reply_to = lambda _: ["Done."]
        chat.server.ibid.run("model", "use", f"{other.url}#other")
        gate.set()
        eventually(lambda: not chat.task()["queue"])
        assert len(chat.turns()) == 1


def test_lookups_keep_to_the_chosen_notes_or_folder(chat, scripted):
    chat.server.write("Work/Plan.md", "The plan is a walrus. #zoo")
    chat.server.write("Diary.md", "My walrus is called Hubert, as in [[Plan]]. #secret")
    lookups = [
        Call("read_note", path="Work/Plan.md"),
        Call("read_note", path="diary"),
        Call("search_vault", query="walrus"),
        Call("find_text", text="walrus"),
        Call("list_notes"),
        Call("list_tags"),
        Call("list_links", path="Work/Plan.md"),
    ]

    def told(scope):
        scripted.replies = [lookups, ["Done."]]
        Chat(chat.server).ask("What is the plan?", scope=scope, mode="read")
        return " ".join(scripted.results())

    assert all(word in told(chat.scope()) for word in ("Hubert", "Diary", "secret"))
    for scope in (chat.scope(notes=["Work/Plan.md"]), chat.scope() | {"folder": "Work"}):
        results = told(scope)
        assert "The plan is a walrus" in results
        assert not any(word in results for word in ("Hubert", "Diary", "secret"))
