"""A model with tools, through the HTTP API."""

import json
import signal
import threading
import time

import pytest
from chatting import QUESTION, SOAK, Chat
from running_server import eventually
from scripted_model import PROBE, Call, ScriptedModel, tool_names

LONGER = Call("edit_note", path="Ops/Soak.md", old="36 hours", new="48 hours")
GARDEN = "# Garden\n\nThe beans are sown on 12 April.\n"


@pytest.fixture
def chat(ibid, scripted, request):
    ibid.write("Ops/Soak.md", SOAK)
    ibid.write("Garden.md", GARDEN)
    server = request.getfixturevalue("server")
    server.put("model", {"name": f"{scripted.url}#scripted"})
    scripted.reply_to = lambda _: ["Done."]
    eventually(lambda: len(server.tree()["notes"]) == 2)
    return Chat(server)


def text_of(chat, path):
    file = chat.server.ibid.vault / path
    return file.read_text() if file.exists() else None


def create(name):
    return Call("create_note", path=f"{name}.md", content=f"About {name}.\n")


def states(turn):
    return [call["state"] for call in turn["calls"]]


def has_notice(turn, words):
    return any(words in notice for notice in turn["notices"])


def set_to(chat, name, value):
    chat.server.put(f"settings/{name}", {"value": value})


class TestModes:
    def test_each_mode_offers_its_tools_and_no_other_runs(self, chat, scripted):
        assert chat.ask(mode="notes")["mode"] == "notes"
        assert (tool_names(scripted.requests[0]), scripted.probes) == ([], 0)

        scripted.replies = [[LONGER], ["I have changed it."]]
        turn = chat.ask()
        assert (turn["mode"], states(turn)) == ("read", ["failed"])
        assert "36 hours" in scripted.prompt(1)
        assert "edit_note" not in json.dumps(scripted.requests[1]["tools"])
        assert has_notice(turn, "No note was changed")
        assert text_of(chat, "Ops/Soak.md") == SOAK

        chat.ask(mode="change")
        assert {"search_vault", "edit_note"} <= set(tool_names(scripted.requests[-1]))
        chat.start(mode="write", status=400)

    def test_the_prefix_never_changes_and_is_what_is_warmed(self, chat, scripted):
        chat.server.post("warm", {"mode": "change"})
        eventually(lambda: scripted.requests)
        chat.server.ibid.write("Assistant memory.md", "- I keep bees.\n")
        scripted.replies = [[Call("read_note", path="Garden")]]
        chat.ask(mode="change", open=chat.note("Garden.md"))
        chat.ask("And the beans?", mode="change")
        prefixes = {json.dumps([one["messages"][0], one["tools"]]) for one in scripted.requests}
        assert (len(scripted.requests), len(prefixes)) == (4, 1)
        assert "I keep bees" in scripted.requests[-1]["messages"][-1]["content"]

    def test_a_small_model_asks_for_the_rest(self, chat, scripted):
        scripted.replies = [[Call("more_tools", names=["calculate"])]]
        chat.ask()
        first, second = map(tool_names, scripted.requests)
        assert second == [*first, "calculate"]
        chat.server.put("model", {"name": f"{scripted.url}#large-70b"})
        chat.ask()
        assert "calculate" in tool_names(scripted.requests[-1])

    def test_a_small_context_gets_fewer_tools_and_shorter_results(self, chat, scripted):
        for name in "ABC":
            chat.server.write(f"{name}.md", f"{name} line of the long log.\n" * 300)
        set_to(chat, "context-tokens", 2048)
        scripted.replies = [[Call("read_note", path=name)] for name in "ABC"]
        turn = chat.ask(mode="change")
        assert has_notice(turn, "room for only") and has_notice(turn, "was shortened")
        assert "Shortened" in scripted.results()[0]
        assert "C line" in scripted.results()[2]
        assert len(scripted.prompt()) < 2 * 2048

    def test_the_probe_is_remembered_but_a_failure_is_not(self, chat, scripted):
        server = chat.server
        scripted.probe_reply = [Exception("out of memory")]
        assert chat.ask()["state"] == "failed"
        assert server.get("model/tools") == {"support": "unknown"}

        scripted.probe_reply, scripted.probes = ["I am ready."], 0
        assert chat.ask()["mode"] == "notes"
        server.restart()
        assert chat.start()["mode"] == "notes"
        assert server.post("model/tools")["support"] == "none"
        assert scripted.probes == 1
        scripted.probe_reply = [Call(PROBE)]
        assert server.post("model/tools", {"again": True})["support"] == "native"

    def test_a_model_without_tools_gets_them_through_json(self, chat, scripted):
        scripted.probe_reply = [Exception("this model does not support tools")]
        call = {"tool": "edit_note", "arguments": json.loads(LONGER.function["arguments"])}
        scripted.replies = [[json.dumps(call)], ['{"answer": "I chan', 'ged \\"', 'it\\"."}']]
        turn = chat.change("Change the soak test to 48 hours", "allow")
        assert turn["text"] == 'I changed "it".'
        assert has_notice(turn, "held to JSON")
        assert "48 hours" in text_of(chat, "Ops/Soak.md")
        first, last = scripted.requests
        assert "tools" not in first and "edit_note" in json.dumps(first["response_format"])
        assert [one["role"] for one in last["messages"]] == ["system", "user", "assistant", "user"]
        assert json.loads(first["messages"][-2]["content"])["tool"] == "edit_note"  # An example.

    def test_json_is_narrowed_by_the_verb_and_after_a_repeat(self, chat, scripted):
        def allowed(request):
            forms = request["response_format"]["json_schema"]["schema"]["anyOf"]
            return [form["properties"].get("tool", {"enum": [None]})["enum"][0] for form in forms]

        scripted.probe_reply = ["No."]
        call = {"tool": "rename_note", "arguments": {"from": "Garden", "to": "Plot.md"}}
        read = json.dumps({"tool": "read_note", "arguments": {"path": "Plot"}})
        scripted.replies = [[json.dumps(call)], ["Done."], [read], [read]]
        chat.change("Please rename Garden to Plot. Do not delete it.", "allow")
        assert list(map(allowed, scripted.requests)) == [["rename_note"], [None]]
        assert len(chat.ask(mode="read")["calls"]) == 1
        assert [len(allowed(one)) > 1 for one in scripted.requests[2:]] == [True, True, False]


class TestAnswers:
    def test_what_a_tool_read_is_cited_and_checked(self, chat, scripted):
        def cite(request):
            marker = next(word for word in scripted.results()[0].split() if word[0] == "[")
            return [f"The beans are sown on 12 April {marker}. They are sown on 15 April {marker}."]

        scripted.replies = [["Looking in the garden diary now.", Call("read_note", path="Garden")]]
        scripted.reply_to = cite
        turn = chat.ask()
        (call,) = turn["calls"]
        assert turn["text"][: call["at"]] == "Looking in the garden diary now."
        assert "12 April" in call["result"] and "milliseconds" in call
        assert [one["path"] for one in turn["sources"] if one["cited"]] == ["Garden.md"]
        claims = turn["details"]["claims"]
        assert [claim["supported"] for claim in claims] == [True, False]
        assert turn["text"][claims[1]["start"] : claims[1]["end"]].startswith("They are sown")
        assert turn["text"].count("[!]") == 1

    def test_a_sum_needs_no_source_unless_it_is_another(self, chat, scripted):
        said = "That makes 2,160 minutes in total. The budget allows 9,000 minutes for it."
        scripted.replies = [[Call("calculate", expression="36 * 60")], [said]]
        assert chat.ask()["text"] == said + " [!]"

    def test_a_change_is_reported_without_flags(self, chat, scripted):
        said = "I updated the soak test to run for 48 hours."
        scripted.replies = [[LONGER], [said]]
        turn = chat.change("Find the soak test note and make it 48 hours", "allow")
        assert (turn["text"], turn["cautions"], turn.get("status")) == (said, [], None)
        assert "path: Ops/Soak.md" in scripted.prompt(0)
        assert not has_notice(turn, "No note was changed")
        chat.server.post(f"vaults/{chat.server.vault}/tasks/{turn['id']}/undo")
        assert text_of(chat, "Ops/Soak.md") == SOAK

    def test_a_denial_is_told_and_a_boast_contradicted(self, chat, scripted):
        scripted.replies = [[LONGER], ["The note has been updated."]]
        turn = chat.change("Make it 48 hours", "deny")
        assert "declined" in scripted.results()[0]
        assert has_notice(turn, "No note was changed")
        assert text_of(chat, "Ops/Soak.md") == SOAK

    def test_a_command_sees_the_screen_but_no_ignored_note(self, chat, scripted):
        chat.server.ibid.write(".ibidignore", "Secret.md")
        chat.server.ibid.write("Secret.md", "x")
        scripted.replies = [[Call("tag_notes", add=["spring"])]]
        selected = [chat.note("Garden.md"), chat.note("Secret.md")]
        opened = chat.note("Ops/Soak.md", selection="We agreed")
        turn = chat.change("/tag spring", "allow", mode="notes", selected=selected, open=opened)
        assert turn["mode"] == "change"
        assert "spring" in text_of(chat, "Garden.md")
        assert "(open): Ops/Soak.md" in scripted.prompt(0) and "- Garden.md" in scripted.prompt(0)
        assert "Secret" not in scripted.prompt()

    def test_an_empty_vault_gets_its_first_note(self, server, scripted):
        server.put("model", {"name": f"{scripted.url}#scripted"})
        scripted.replies = [[create("First")], ["Done."]]
        Chat(server).change("/create a first note", "allow")
        assert server.tree()["notes"] == ["First.md"]


class TestLaterTurns:
    def test_they_see_a_record_and_keep_it_after_a_rename(self, chat, scripted):
        calls = [Call("read_note", path="Garden")]
        calls.append(Call("rename_note", **{"from": "Garden.md", "to": "Plot.md"}))
        scripted.replies = [calls]
        chat.change("Tidy up", "allow")
        assert not has_notice(chat.ask(), "does without")
        assert "rename_note, done" in scripted.prompt() and "12 April" not in scripted.prompt()

    @pytest.mark.parametrize(
        "call",
        [Call("outline_note", path="garden"), Call("list_notes"), Call("read_note", path="Gardn")],
    )
    def test_they_do_without_what_a_tool_told_of_an_ignored_note(self, chat, scripted, call):
        scripted.replies = [[call], ["It is about beans."]]
        chat.ask("Look around")
        chat.server.ibid.write(".ibidignore", "Garden.md")
        assert has_notice(chat.ask(), "does without")
        assert "beans" not in scripted.prompt()

    def test_a_purge_erases_quotes_and_results(self, chat, scripted):
        scripted.replies = [[Call("read_note", path="Garden")], ["They are sown on 12 April."]]
        chat.ask()
        (chat.server.ibid.vault / "Garden.md").unlink()
        chat.server.ibid.run("purge", "--yes", "Garden.md")
        assert chat.turns()[0]["question"] == QUESTION
        for file in (chat.server.ibid.home / "data").glob("conversations.db*"):
            assert b"12 april" not in file.read_bytes().lower()


class TestApproval:
    def test_grants_last_for_the_conversation_and_never_cover_deleting(self, chat, scripted):
        scripted.replies = [[create("A"), create("B"), LONGER, Call("delete_note", path="A")]]
        turn = chat.change("Do it", "allow_tool", "allow_all", "deny")
        assert states(turn) == ["done", "done", "done", "denied"]
        assert chat.task()["grants"] == {"all_edits": True, "tools": ["create_note"]}
        scripted.replies = [[create("C")], ["Done."]] * 3
        Chat(chat.server).change("Elsewhere", "deny")
        chat.change("Here")
        assert not chat.server.delete(f"{chat.path}/grants")["grants"]["all_edits"]
        scripted.replies = [[create("D")]]
        chat.change("After turning it off", "deny")

    def test_grants_end_with_the_last_window(self, chat, scripted):
        scripted.replies = [[create("A")]]
        with chat.server.events("events") as events:
            next(events)
            chat.change("Do it", "allow_all")
        assert chat.task()["grants"]["all_edits"]
        eventually(lambda: not chat.task()["grants"]["all_edits"])

    def test_a_review_is_offered_even_at_a_limit(self, chat, scripted):
        set_to(chat, "max-calls", 2)
        scripted.replies = [[create("A"), create("B"), create("C")]]
        turn = chat.start("Make three notes, but show me first", mode="change")
        for card in chat.cards(turn):
            assert (card["kind"], text_of(chat, "A.md")) == ("review", None)
            chat.answer(card, parts=[1])
        assert [text_of(chat, f"{name}.md") for name in "ABC"] == [None, "About B.\n", None]
        assert chat.ask("Continue")["review"]
        assert [result.split(":")[0] for result in scripted.results()] == ["Not done", "Done"]

    def test_a_card_does_not_outlive_its_process(self, chat, scripted):
        scripted.replies = [[LONGER]]
        turn = chat.start(mode="change")
        card = next(chat.cards(turn))
        eventually(lambda: states(chat.turns()[0]) == ["waiting"])
        chat.server.restart(signal.SIGKILL)
        assert states(chat.turns()[0]) == ["failed"]
        chat.answer(card, status=404)


class TestGuiding:
    def test_stop_keeps_text_and_changes_and_pauses_the_queue(self, chat, scripted):
        scripted.replies = [["First the one.", create("A"), create("B")]]
        turn = chat.start("Make notes", mode="change")
        cards = chat.cards(turn)
        chat.answer(next(cards))
        next(cards)
        for question in ("Second", "Third", "Fourth"):
            task = chat.server.post(f"{chat.path}/queue", {"question": question})
        chat.server.post(f"{chat.path}/queue", {"question": " "}, status=400)
        chat.server.post(f"turns/{turn['id']}/stop")
        (turn,) = chat.turns()
        assert (turn["state"], turn["text"]) == ("stopped", "First the one.")
        assert (text_of(chat, "A.md"), text_of(chat, "B.md")) == ("About A.\n", None)
        assert chat.task()["paused"]
        chat.server.patch(f"{chat.path}/queue", {"remove": task["queue"][1]["id"], "paused": False})
        eventually(lambda: [one["state"] for one in chat.turns()[1:]] == ["done", "done"])
        assert [one["question"] for one in chat.turns()[1:]] == ["Second", "Fourth"]
        assert "create_note, done" in scripted.prompt()

    def test_steering_is_read_before_anything_is_written(self, chat, scripted):
        gate = threading.Event()
        scripted.replies = [["Well. Then", gate, LONGER]]
        turn = chat.start(mode="change")
        chat.until_text(turn)
        chat.server.post(f"turns/{turn['id']}/steer", {"text": "Leave it as it is"})
        gate.set()
        turn = chat.log(turn)[-1][1]
        assert (turn["steering"], turn["calls"]) == (["Leave it as it is"], [])
        assert scripted.requests[-1]["messages"][-1]["content"] == "Leave it as it is"
        chat.server.post(f"turns/{turn['id']}/steer", {"text": "Late"}, status=409)

    @pytest.mark.parametrize("what", ["provider", "vaults"])
    def test_another_provider_or_vault_ends_task_and_queue(self, chat, scripted, what):
        scripted.replies = [[LONGER]]
        turn = chat.start(mode="change")
        next(chat.cards(turn))
        chat.server.post(f"{chat.path}/queue", {"question": "Next"})
        with ScriptedModel() as other:
            if what == "provider":
                chat.server.put("model", {"name": f"{other.url}#other"})
            else:
                chat.server.patch(chat.path, {"scope": chat.scope(vaults=["another"])})
            assert chat.log(turn)[-1][1]["state"] == "stopped"
            assert (chat.task()["queue"], other.requests) == ([], [])

    def test_continue_goes_on_with_what_was_learnt(self, chat, scripted):
        set_to(chat, "max-steps", 1)
        scripted.replies = [[Call("read_note", path="Garden")], [create("A")]]
        assert chat.change("Plan the year")["details"]["limit"]["kind"] == "steps"
        assert "limit" in chat.change("Continue", "allow", mode=None)["details"]
        turn = chat.ask("Continue")
        assert (turn["mode"], turn["calls"], "limit" in turn["details"]) == ("change", [], False)
        assert scripted.requests[-1]["messages"][1]["content"].endswith("Plan the year")
        read, made = scripted.results()
        assert "12 April" in read and made.startswith("Done")

    def test_only_work_counts_as_time(self, chat, scripted):
        set_to(chat, "max-task-time", 1)
        gate = threading.Event()
        scripted.replies = [[LONGER], [gate, create("A")]]
        turn = chat.start(mode="change")
        for card in chat.cards(turn):
            time.sleep(1.05)
            chat.answer(card)
            eventually(lambda: len(scripted.requests) == 2)
            threading.Timer(1.05, gate.set).start()
        turn = chat.turns()[0]
        assert (states(turn), turn["details"]["limit"]["kind"]) == (["done"], "time")

    def test_the_same_lookup_three_times_stops_it(self, chat, scripted):
        spellings = ['{"query":"bees","limit":2}', '{"limit": 2, "query": "bees"}']
        scripted.replies = [[Call("search_vault", raw=raw)] for raw in spellings * 2]
        turn = chat.ask()
        limit = turn["details"]["limit"]
        assert (len(turn["calls"]), limit["kind"]) == (2, "repeat")
        assert "bees" in limit["text"]
