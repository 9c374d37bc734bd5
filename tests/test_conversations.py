import json
import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from chatting import QUESTION, SOAK, Chat, attachment
from running_server import eventually

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def chat(server, scripted):
    server.write("Ops/Soak.md", SOAK)
    server.write("Billing database.md", "The billing database is owned by Tomás.")
    server.write("Billing API.md", "The billing API is owned by Priya.")
    server.write("Weather API.md", "An API, the API of forecasts.")
    server.ibid.run("config", "set", "chat-model", f"{scripted.url}#scripted")
    scripted.reply_to = lambda _: ["Noted."]
    return Chat(server)


def database(server):
    return closing(sqlite3.connect(server.ibid.home / "data/conversations.db", autocommit=True))


def titles(server, **query):
    return [one["title"] for one in server.get("conversations", **query)["conversations"]]


def notices(turn):
    return [text for text in turn["notices"] if "by keyword only" not in text]


def paths(turn):
    return [source["path"] for source in turn["sources"]]


class TestTheLog:
    def test_a_turn_is_the_sum_of_its_events(self, chat, scripted):
        scripted.replies = [["Hm.", "</think>", "It runs for ", "36 hours 【1】", "。\n時間"]]
        log = chat.log(chat.start())
        kinds = [kind for kind, _, _ in log]
        assert kinds.index("model") < kinds.index("sources") < kinds.index("text")
        assert [number for _, _, number in log] == list(range(1, len(log) + 1))
        [turn] = chat.turns()
        assert log[-1] == ("end", turn, turn["events"])
        answer = log[kinds.index("rethink") :]
        assert turn["text"] == "".join(data["text"] for kind, data, _ in answer if kind == "text")
        assert (turn["text"], turn["reasoning"]) == ("It runs for 36 hours [1]。\n時間", "Hm.")
        assert turn["steps"][-1]["text"] == "Waiting for scripted"
        assert turn["model"] == {"name": "scripted", "local": True}
        [source] = turn["sources"]
        assert (source["cited"], source["vault_id"]) == (True, chat.server.vault)
        assert SOAK[source["start"] : source["end"]] == source["quote"]
        whole = chat.server.get(chat.path)
        assert whole["usage"] == turn["usage"] == {"input_tokens": 100, "output_tokens": 5}
        assert (whole["title"], whole["model"], whole["running"]) == (QUESTION, "scripted", False)

    def test_it_runs_on_alone_and_is_rejoined_at_every_offset(self, chat, scripted):
        gate = threading.Event()
        scripted.replies = [["It", " runs", gate, " for", " 36 hours [1]."]]
        turn = chat.start()
        seen = chat.until_text(turn)
        chat.start(status=409)
        assert eventually(lambda: chat.turns()[0]["text"] == "It runs")
        with ThreadPoolExecutor(seen + 1) as pool:
            live = [pool.submit(chat.log, turn, after) for after in range(seen + 1)]
            gate.set()
        log = chat.log(turn)
        assert [one.result() for one in live] == [log[after:] for after in range(seen + 1)]
        chat.server.restart()
        for after in range(len(log) + 2):
            assert chat.log(turn, after) == (log[after:] or log[-1:])

    @pytest.mark.parametrize("how", ["stop", "shutdown", "kill", "failure"])
    def test_a_turn_that_is_cut_off_keeps_its_text(self, chat, scripted, how):
        gate = threading.Event()
        scripted.replies = [["It runs for 36 hours [1]. And", gate, OSError("out of memory")]]
        turn = chat.start()
        eventually(lambda: chat.turns()[0]["text"].endswith("And"))
        if how == "stop":
            chat.server.post(f"turns/{turn['id']}/stop")
        elif how != "failure":
            chat.server.restart(signal.SIGKILL if how == "kill" else signal.SIGINT)
        gate.set()
        ended = chat.log(turn)[-1][1]
        assert ended["state"] == ("failed" if how == "failure" else "stopped")
        assert ("out of memory" in ended.get("error", "")) == (how == "failure")
        assert ended["text"] == "It runs for 36 hours [1]. And"
        assert ended["sources"][0]["cited"]
        assert chat.turns() == [ended]
        assert chat.ask()["state"] == "done"

    def test_the_terminals_chat_shows_in_the_app_and_outlives_a_restart(self, chat, scripted):
        server, gate = chat.server, threading.Event()
        server.ibid.run("ask", "Is a single question kept?")
        scripted.replies = [["It runs", gate, " for 36 hours [1]."]]
        with server.ibid.start("chat") as terminal:
            print(QUESTION, file=terminal.stdin, flush=True)
            assert terminal.stdout.read(2) == "It"
            server.restart()
            [listed] = server.get("conversations", vault=server.vault)["conversations"]
            [turn] = server.get(f"conversations/{listed['id']}")["turns"]
            assert (listed["running"], turn["state"]) == (True, "running")
            server.post(f"turns/{turn['id']}/stop", status=409)
            chat.until_text(turn)
            gate.set()
            assert chat.log(turn)[-1][1]["text"] == "It runs for 36 hours [1]."
            terminal.communicate("/new\nWho owns billing?\n")
        assert titles(server) == ["Who owns billing?", QUESTION]

    def test_conversations_run_at_once_with_the_model_that_they_started_with(self, chat, scripted):
        gate = threading.Event()
        scripted.reply_to = lambda sent: ["It is ", gate, sent["messages"][-1]["content"][-7:]]
        chats = [Chat(chat.server) for _ in range(5)]
        turns = [one.start(f"soak test {n}") for n, one in enumerate(chats)]
        chat.server.put("model", {"name": None})
        eventually(lambda: len(scripted.requests) == 5)
        gate.set()
        for n, turn in enumerate(turns):
            assert chat.log(turn)[-1][1]["text"].startswith(f"It is  test {n}")
        quoted = chat.ask()
        assert quoted["text"] == "The soak test runs for 36 hours. [1]"
        assert "model" not in quoted

    def test_bad_questions_are_refused_and_leave_nothing(self, chat):
        chat.start(" ", status=400)
        chat.start("a" * 20_001, status=413)
        chat.start(scope={"kind": "world"}, status=400)
        chat.start(replace="unknown", status=404)
        chat.start(attachments=[attachment("a.zip", b"PK\3\4\0\0\0\0")], status=400)
        chat.server.get("turns/unknown/events", status=404)
        chat.server.put("settings/ai", {"value": "off"})
        assert "AI is turned off" in chat.start(status=503)["error"]
        assert (chat.turns(), titles(chat.server)) == ([], [])


class TestScopes:
    def test_this_file_is_read_as_it_is_in_the_editor_and_the_rest_is_searched(
        self, chat, scripted
    ):
        chat.ask()
        draft = chat.note("Billing API.md", unsaved="# Draft\n\nNow it is owned by **Wen**.")
        turn = chat.ask("Summarise this", scope=chat.scope("file"), open=draft)
        assert [source["title"] for source in turn["sources"]] == ["Draft"]
        assert "Excerpt 1 is this note, which I have open" in scripted.prompt()
        assert "Wen" in scripted.prompt()
        assert "Priya" not in scripted.prompt()
        turn = chat.ask(open=chat.note("Billing API.md"))
        assert paths(turn) == ["Billing API.md", "Ops/Soak.md"]
        assert len({request["messages"][0]["content"] for request in scripted.requests}) == 1

    @pytest.mark.parametrize(
        "selection",
        [
            "Herons **nest** in [tall trees](trees.md).\n\n- Égrets do",
            "Herons nest in tall trees.\nÉgrets do",
        ],
    )
    def test_a_selection_is_found_as_source_or_as_rendered_text(self, chat, scripted, selection):
        passage = "Herons **nest** in [tall trees](trees.md).\r\n\r\n- Égrets do"
        file = chat.server.write("Birds.md", f"\ufeffIntro.\r\n\r\n{passage} not.\r\n")
        source = chat.ask("Explain", open=chat.note("Birds.md", selection=selection))["sources"][0]
        assert file.read_bytes()[source["start"] : source["end"]] == passage.encode()
        assert "Excerpt 1 is this text, which I have selected" in scripted.prompt()
        assert "Intro" not in scripted.prompt()

    def test_a_selection_that_is_not_in_the_note_is_read_by_itself(self, chat):
        opened = chat.note("Ops/Soak.md", selection="x² + y²")
        turn = chat.ask("Explain", scope=chat.scope("file"), open=opened)
        assert paths(turn) == ["Selection", "Ops/Soak.md"]
        assert turn["sources"][0]["quote"] == turn["selection"] == "x² + y²"

    def test_chosen_notes_replace_the_search_and_are_reread(self, chat, scripted):
        ibid = chat.server.ibid
        chosen = ["Billing API.md", "Billing database.md", "Weather API.md"]
        assert sorted(paths(chat.ask(scope=chat.scope(notes=chosen)))) == chosen
        ibid.write("Billing API.md", "Now owned by Wen.")
        ibid.write(".ibidignore", "Billing database.md")
        (ibid.vault / "Weather API.md").unlink()
        turn = chat.ask()
        assert [source["quote"] for source in turn["sources"]] == ["Now owned by Wen."]
        assert [text.split(" was left out")[0] for text in turn["notices"][:2]] == chosen[1:]
        turn = chat.ask(scope=chat.scope(notes=chosen[1:]))
        assert "none of the chosen notes" in turn["error"]

    def test_more_notes_than_fit_never_overflow_the_context(self, chat, scripted):
        names = [f"A note with quite a long name, number {n}.md" for n in range(200)]
        for name in names:
            chat.server.ibid.write(name, "One sentence of it, which is not very short at all.")
        chat.server.put("settings/context-tokens", {"value": "2048"})
        turn = chat.ask(scope=chat.scope(notes=names))
        assert len(scripted.prompt()) / 2 + scripted.requests[-1]["max_tokens"] <= 2048
        assert f"only {len(turn['sources'])} of 200" in turn["notices"][-1]

    def test_an_ignored_open_note_is_not_read_in_any_form(self, chat, scripted):
        chat.server.ibid.write(".ibidignore", "Secret.md")
        chat.server.ibid.write("Secret.md", "swordfish")
        opened = chat.note("Secret.md", unsaved="swordfish!", selection="swordfish")
        assert "ignored" in chat.ask(scope=chat.scope("file"), open=opened)["notices"][0]
        assert "swordfish" not in scripted.prompt()

    def test_a_question_covers_a_folder_or_several_vaults(self, chat, tmp_path):
        chat.server.write("Old/Soak.md", "The soak test runs for 12 hours.")
        assert paths(chat.ask(scope=chat.scope(folder="Old"))) == ["Old/Soak.md"]
        (tmp_path / "other").mkdir()
        (tmp_path / "other/Lab.md").write_text("In the lab the soak test runs for a week.")
        other = chat.server.post("vaults", {"root": str(tmp_path / "other")})["id"]
        eventually(lambda: chat.server.get(f"vaults/{other}/tree")["notes"])
        assert titles(chat.server, vault=other) == []
        turn = chat.ask(scope=chat.scope(vaults=[chat.server.vault, other]))
        assert {source["vault_id"] for source in turn["sources"]} == {chat.server.vault, other}
        assert titles(chat.server, vault=other) == [QUESTION]

    def test_any_text_file_can_be_attached_and_is_kept_for_a_rerun(self, chat, scripted):
        files = [
            attachment("trace.weird", "Café closed.\r\n".encode("utf-16")),
            attachment("flat.json", json.dumps({"heron": list(range(400))})),
        ]
        first = chat.ask("What is in these?", attachments=files)
        chat.server.restart()
        again = chat.ask(None, replace=first["id"])
        assert again["attachments"] == ["trace.weird", "flat.json"]
        assert again["sources"] == first["sources"]
        assert "Café closed." in scripted.prompt()
        assert "heron" in scripted.prompt()

    @pytest.mark.parametrize(
        ("file", "status", "reason"),
        [
            (attachment("a.txt", bytes(range(256)) * 4), 400, "cannot attach a.txt"),
            (attachment("a.pdf", "%PDF-1.4\n1 0 obj"), 400, "PDF"),
            (attachment("a.txt", ""), 400, "empty"),
            (attachment("a.txt", "word " * 400_001), 413, "larger than"),
            ({"name": "a.txt", "data": "not base64!"}, 400, "Base64"),
        ],
    )
    def test_other_files_are_refused_with_the_reason(self, server, file, status, reason):
        assert reason in server.post("attachments/check", file, status=status)["error"]


class TestWithAiOff:
    @pytest.fixture
    def private(self, chat):
        """The id of a vault inside the chat's own."""
        file = chat.server.write("Private/Safe.md", "The safe's password is swordfish.")
        vault = chat.server.post("vaults", {"root": str(file.parent)})["id"]
        eventually(lambda: chat.server.get(f"vaults/{vault}/tree")["notes"])
        return vault

    @pytest.mark.parametrize("through", ["itself", "its parent"])
    def test_a_vault_leaves_the_history(self, chat, scripted, private, through):
        scripted.replies = [["Fine."], ["It is swordfish [1]."], ["Still swordfish."]]
        chat.ask()
        vault = private if through == "itself" else chat.server.vault
        assert chat.ask("safe password", scope=chat.scope(vaults=[vault]))["sources"]
        chat.ask(scope=chat.scope())
        chat.server.put("settings/ai", {"value": "off"}, vault=private)
        assert "2 earlier turns" in chat.ask()["notices"][0]
        assert "swordfish" not in scripted.prompt()
        assert "Fine." in scripted.prompt()

    def test_a_vault_is_not_read_through_its_parent(self, chat, scripted, private):
        ibid = chat.server.ibid
        (ibid.vault / "Link.md").symlink_to("Private/Safe.md")
        chat.server.write("Office.md", "The safe's password is changed in May.")
        chat.server.put("settings/ai", {"value": "off"}, vault=private)
        assert paths(chat.ask("safe password")) == ["Office.md"]
        opened = chat.note("Private/Safe.md", unsaved="swordfish!", selection="a swordfish")
        turn = chat.ask(scope=chat.scope("file", ["Link.md", "Office.md"]), open=opened)
        assert paths(turn) == ["Office.md"]
        assert "AI is off" in turn["notices"][0]
        ibid.run("ask", "safe password")
        assert len(scripted.requests) == 3
        assert "swordfish" not in json.dumps(scripted.requests)

    @pytest.mark.parametrize("where", ["everywhere", "one vault", "the command line"])
    def test_a_running_turn_stops(self, chat, scripted, where):
        gate = threading.Event()
        scripted.replies = [["Half", gate, " more"]]
        chat.until_text(chat.start())
        if where == "the command line":
            chat.server.ibid.run("config", "set", "ai", "off")
        else:
            vault = {"vault": chat.server.vault} if where == "one vault" else {}
            chat.server.put("settings/ai", {"value": "off"}, **vault)
        eventually(lambda: chat.turns()[0]["state"] == "stopped")
        gate.set()


class TestKeepingHouse:
    def test_a_folder_that_is_added_again_has_its_chats(self, chat):
        server, turn = chat.server, chat.ask()
        server.delete(f"vaults/{server.vault}")
        assert server.post("vaults", {"root": str(server.ibid.vault)})["id"] == server.vault
        assert titles(server, vault=server.vault) == [QUESTION]
        eventually(lambda: server.tree()["notes"])
        assert paths(chat.ask(None, replace=turn["id"])) == ["Ops/Soak.md"]

    def test_a_rerun_reads_the_open_note_as_it_is_now(self, chat):
        draft = chat.note("Ops/Soak.md", unsaved="It runs for 40 hours.")
        turn = chat.ask(scope=chat.scope("file"), open=draft)
        chat.server.ibid.write("Ops/Soak.md", "It runs for 99 hours.")
        turn = chat.ask(None, replace=turn["id"])
        assert turn["sources"][0]["quote"] == "It runs for 99 hours."
        turn = chat.ask(None, replace=turn["id"], open=draft)
        assert turn["sources"][0]["quote"] == draft["unsaved"]

    def test_a_rerun_takes_its_turns_place_with_only_what_came_before(self, chat, scripted):
        scripted.replies = [["First."], ["Second."], ["Third."], ["Again."]]
        _, second, _ = (chat.ask(f"soak {word}") for word in ("one", "two", "three"))
        assert chat.ask("soak anew", replace=second["id"])["replaces"] == second["id"]
        said = [message["content"] for message in scripted.requests[-1]["messages"][1:-1]]
        assert said == ["soak one", "First."]
        assert [turn["text"] for turn in chat.turns()] == ["First.", "Again.", "Third."]

    @pytest.mark.parametrize("how", ["failure", "kill"])
    def test_a_rerun_that_does_not_finish_gives_the_earlier_answer_back(self, chat, scripted, how):
        gate = threading.Event()
        scripted.replies = [["Good."], ["Bro", gate, OSError("gone")], ["Better."]]
        first = chat.ask()
        rerun = chat.start(None, replace=first["id"])
        eventually(lambda: [turn["text"] for turn in chat.turns()] == ["Bro"])
        if how == "kill":
            chat.server.restart(signal.SIGKILL)
        gate.set()
        chat.log(rerun)
        assert [turn["text"] for turn in chat.turns()] == ["Good.", "Bro"]
        chat.ask(None, replace=rerun["id"])
        assert [turn["text"] for turn in chat.turns()] == ["Better."]

    def test_deletions_can_be_undone_until_they_are_purged(self, chat, scripted):
        server = chat.server
        kept, turn = chat.ask(), chat.ask("swordfish", attachments=[attachment("a.txt", "marlin")])
        server.patch(f"turns/{turn['id']}", {"deleted": True})
        assert (chat.turns(), titles(server, q="swordfish")) == ([kept], [])
        server.patch(f"turns/{turn['id']}", {"deleted": False})
        server.patch(chat.path, {"deleted": True})
        server.get(chat.path, status=404)
        assert titles(server) == []
        server.restart()
        server.patch(chat.path, {"deleted": False})
        assert chat.turns() == [kept, turn]
        server.patch(f"turns/{turn['id']}", {"deleted": True})
        with database(server) as stored:
            stored.execute("UPDATE turns SET deleted = deleted - 15 * 86400000 WHERE deleted > 0")
            server.restart()
            server.patch(f"turns/{turn['id']}", {"deleted": False}, status=404)
            left = "".join(stored.iterdump())
        assert "swordfish" not in left
        assert b"marlin".hex().upper() not in left
        assert chat.turns() == [kept]

    def test_the_list_is_searched_filtered_renamed_and_pinned(self, chat, scripted):
        server, other = chat.server, Chat(chat.server)
        scripted.replies = [["Ééé. " * 60 + "The Configuração of 東京都 is 100% fine."]]
        chat.ask()
        chosen = chat.scope(notes=["Billing database.md"])
        other.ask("Who owns the billing database? " + "Please say. " * 9, scope=chosen)
        [long, _] = titles(server)
        assert long.endswith("Please say.…")
        server.patch(other.path, {"title": " "}, status=400)
        server.patch(other.path, {"title": "Équipe"})
        server.patch(chat.path, {"pinned": True})
        assert titles(server) == [QUESTION, "Équipe"]
        for words in ("CONFIGURACAO", "京都", "fine 100%"):
            [found] = server.get("conversations", q=words)["conversations"]
            assert "Configuração of 東京都" in found["snippet"]
        assert (
            titles(server, q="equipe") == titles(server, path="Billing database.md") == ["Équipe"]
        )
        assert titles(server, q="_") == titles(server, path="Nothing.md") == []

    def test_the_first_stored_format_stays_readable(self, server):
        server.stop()
        for file in server.ibid.home.glob("data/conversations.db*"):
            file.unlink()
        with database(server) as stored:
            stored.executescript((FIXTURES / "conversations-1.sql").read_text())
        server.start()
        [listed] = server.get("conversations", q="tomas")["conversations"]
        done, killed = server.get(f"conversations/{listed['id']}")["turns"]
        assert (listed["title"], listed["pinned"], listed["model"]) == ("Owners", True, "scripted")
        assert (done["text"], done["status"]) == ("It is owned by Tomás [1].", "grounded")
        assert done["sources"][0]["quote"] == "The billing database is owned by Tomás."
        assert (killed["state"], killed["text"]) == ("stopped", "Half an")
        with server.events(f"turns/{done['id']}/events") as events:
            assert [kind for kind, _, _ in events][-3:] == ["text", "usage", "end"]
        ask = {"replace": killed["id"], "scope": {"kind": "vault", "vaults": [server.vault]}}
        rerun = server.post(f"conversations/{listed['id']}/turns", ask)
        assert Chat(server).log(rerun)[-1][1]["sources"][0]["quote"] == "Priya is away."


def is_summary(request):
    return request["messages"][0]["content"].startswith("You summarise")


class TestHistory:
    CONTEXT = 2048

    @pytest.fixture
    def long_chat(self, chat, scripted):
        """Its model gives long answers, and summaries that list the marks that they were shown."""

        def reply(request):
            text = request["messages"][-1]["content"]
            if not is_summary(request):
                return [f"mark{text.split()[-1]} ", "So it goes. " * 20]
            return ["Summary: ", " ".join(word for word in text.split() if word.startswith("mark"))]

        chat.server.put("settings/context-tokens", {"value": str(self.CONTEXT)})
        scripted.reply_to = reply
        return chat

    def test_a_follow_up_works_after_a_restart(self, chat):
        chat.ask("Who owns the billing database?")
        follow_up = chat.ask("and the API?")
        chat.server.restart()
        assert paths(chat.ask(None, replace=follow_up["id"])) == paths(follow_up)
        assert paths(follow_up)[0] == "Billing API.md"
        assert paths(Chat(chat.server).ask("and the API?"))[0] == "Weather API.md"

    def test_older_turns_are_summarised_seldom_and_stay(self, long_chat, scripted):
        turns = [long_chat.ask(f"soak {n}") for n in range(20)]
        assert 1 < sum(map(is_summary, scripted.requests)) <= 20 // 4
        for n, request in enumerate(scripted.requests):
            assert len(scripted.prompt(n)) / 2 + request["max_tokens"] <= self.CONTEXT
        assert any("Summarising" in step["text"] for turn in turns for step in turn["steps"])
        assert {f"mark{n}" for n in range(19)} <= set(scripted.prompt().split())
        assert long_chat.turns() == turns
        long_chat.server.restart()
        scripted.requests.clear()
        long_chat.ask(None, replace=turns[-1]["id"])
        assert len(scripted.requests) == 1
        assert "Summary: mark0" in scripted.prompt()

    @pytest.mark.parametrize("change", ["delete", "rerun"])
    def test_a_summary_goes_with_a_turn_that_it_covers(self, long_chat, scripted, change):
        turns = [long_chat.ask(f"soak {n}") for n in range(12)]
        if change == "delete":
            long_chat.server.patch(f"turns/{turns[1]['id']}", {"deleted": True})
        else:
            long_chat.ask("soak anew", replace=turns[1]["id"])
        long_chat.ask("soak last")
        assert {"Summary:", "mark0", "mark2"} <= set(scripted.prompt().split())
        assert "mark1" not in scripted.prompt().split()

    def test_a_failed_summary_loses_nothing(self, long_chat, scripted):
        working = scripted.reply_to
        scripted.reply_to = lambda sent: [OSError("no room")] if is_summary(sent) else working(sent)
        turn = [long_chat.ask(f"soak {n}") for n in range(24)][-1]
        assert turn["state"] == "done"
        assert any("could not be summarised" in notice for notice in notices(turn))
        assert "mark22" in scripted.prompt()
        scripted.reply_to = working
        scripted.requests.clear()
        assert "summarised" not in str(notices(long_chat.ask("soak last")))
        assert sum(map(is_summary, scripted.requests)) > 1
        assert {f"mark{n}" for n in range(24)} <= set(scripted.prompt().split())

    def test_long_answers_are_shortened_rather_than_summarised_each_time(self, long_chat, scripted):
        scripted.reply_to = lambda sent: ["Brief." if is_summary(sent) else "Long. " * 900]
        for n in range(12):
            assert "summarised" not in str(notices(long_chat.ask(f"soak {n}")))
            assert len(scripted.prompt()) / 2 + scripted.requests[-1]["max_tokens"] <= self.CONTEXT
        assert sum(map(is_summary, scripted.requests)) == 2

    @pytest.mark.parametrize("later_turns", [1, 12])
    def test_what_an_ignored_note_said_leaves_the_history(self, long_chat, scripted, later_turns):
        long_chat.server.write("Private/Vault.md", "The safe's password is swordfish.")
        long_chat.ask("soak before")
        long_chat.ask("safe password swordfish")
        for _ in range(later_turns):
            long_chat.ask("soak swordfish")  # It repeats the secret without reading the note.
        long_chat.server.ibid.write(".ibidignore", "Private/")
        scripted.requests.clear()
        assert "ignored" in long_chat.ask("safe password after")["notices"][0]
        long_chat.ask("soak last")
        assert "swordfish" not in json.dumps(scripted.requests)
        assert {"markbefore", "markafter"} <= set(scripted.prompt().split())

    def test_a_renamed_note_stays_in_the_history_until_it_is_ignored(self, chat, scripted):
        ibid = chat.server.ibid
        ibid.write(".ibidignore", "Private/")
        (ibid.vault / "Private").mkdir()
        chat.ask()
        (ibid.vault / "Ops/Soak.md").rename(ibid.vault / "Renamed.md")
        eventually(lambda: "Renamed.md" in chat.server.tree()["notes"])
        assert notices(chat.ask("Who owns the billing database?")) == []
        assert QUESTION in scripted.prompt()
        (ibid.vault / "Renamed.md").rename(ibid.vault / "Private/Renamed.md")
        chat.server.write("Old/Renamed.md", SOAK.replace("36", "12"))
        assert "1 earlier turn" in chat.ask("Who owns the billing database?")["notices"][0]
        assert QUESTION not in scripted.prompt()
