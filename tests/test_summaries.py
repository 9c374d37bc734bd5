"""Summaries of notes and folders, and questions about the whole vault."""

import json
import os
import re
import threading
from datetime import date

import pytest
from chatting import Chat
from conftest import ROOT
from mcp_client import McpClient
from running_server import Server, eventually

SYNC = """# Sync

We agreed to move the cutover to 19 January. The hosting bill was 6,340 euros in October.
Who pays for it? Finance does. Maybe we could rent out the spare rack.

Should the old cluster be sold?

- [ ] Snapshot the test database
- [x] Turn off debug logging
"""
LOCAL = ("config", "set", "chat-model")


def excerpts(request):
    return re.findall(r"^((?:\[\d+\])+) (.*)$", request["messages"][-1]["content"], re.MULTILINE)


def last_two(request):
    """A model that repeats the last two excerpts, and makes up a third sentence."""
    said = [f"{text.rstrip('.')} {markers}. " for markers, text in excerpts(request)[-2:]]
    return [*said, "The warehouse in Lisbon burned down in 1987 [1]."]


def write_logs(ibid, count, lines=12):
    for n in range(count):
        text = " ".join(f"Pump P{n}x{k} moved {100 + n * 20 + k} litres." for k in range(lines))
        ibid.write(f"Logs/{n:03}.md", f"---\ndate: {2000 + n}-01-01\n---\n{text}\n")


def write_topics(ibid):
    groups = {
        "Bees": "The hive gives honey when the queen bee has {} frames of brood.",
        "Boats": "The sailing boat needs {} metres of rope for its mast and keel.",
    }
    for name, sentence in groups.items():
        for n in range(4):
            links = " ".join(f"[[{name} {other}]]" for other in range(4) if other != n)
            text = f"{sentence.format(20 + n)}\n\nrelated:: {links}\n"
            ibid.write(f"{name}/{name} {n}.md", text)


def assert_real(ibid, citations):
    assert citations
    for cited in citations:
        text = (ibid.vault / cited["path"]).read_bytes()[cited["start"] : cited["end"]].decode()
        assert text == cited["quote"]


@pytest.fixture
def plain(ibid, scripted):
    scripted.reply_to = last_two
    return ibid.without_models()


class TestWithNoModel:
    def test_a_digest_has_only_the_sections_that_the_notes_fill(self, plain):
        plain.write("Work/Sync.md", SYNC)
        plain.write("Home/Shed.md", "We decided to paint the shed.\n")
        text = plain.json("summarise", "--digest", "Work")["answer"]
        sections = dict(re.findall(r"## (.*)\n\n([^#]*)", text))
        assert list(sections) == ["Decisions", "Open items", "Ideas", "Open questions"]
        assert "19 January" in sections["Decisions"] and "Snapshot" in sections["Open items"]
        assert "spare rack" in sections["Ideas"] and "old cluster" in sections["Open questions"]
        assert not re.search("debug|Who pays|shed", text)

    def test_a_digest_has_the_contradictions_that_the_rules_find(self, plain):
        plain.write(
            "Work/Billing API.md", "# Billing API\n\nThe Billing API timeout is 30 seconds.\n"
        )
        plain.write("Work/Handbook.md", "# Handbook\n\nThe Billing API timeout is 2 minutes.\n")
        answer = plain.json("summarise", "--digest", "Work")
        assert re.search(r"## Contradictions\n\n.*30 seconds.*2 minutes", answer["answer"])
        assert_real(plain, answer["citations"])

    def test_it_is_saved_beside_its_notes_and_can_be_verified(self, plain):
        plain.write("Work/Sync.md", SYNC)
        for name in (f"{date.today()}.md", f"{date.today()} 2.md"):
            plain.run("summarise", "--save", "--vault", plain.vault, cwd=plain.vault / "Work")
            saved = (plain.vault / f"Work/Summary of Work {name}").read_text()
            assert "1 note in Work." in saved and "/summarise Work/" in saved
        plain.run("verify")
        plain.write("Work/Sync.md", SYNC.replace("19 January", "2 March"))
        plain.run("verify", status=1)

    def test_a_name_must_mean_one_thing(self, plain):
        plain.write("A/Plan.md", "Buy a kayak.\n")
        plain.write("B/Plan.md", "")
        assert "A/Plan.md or B/Plan.md" in plain.run("summarise", "plan", status=2).stderr
        assert "no note or folder" in plain.run("summarise", "../..", status=1).stderr
        assert "no text to summarise" in plain.run("summarise", "B").stdout

    def test_the_tool_gives_the_notes_own_sentences(self, plain):
        plain.write("Work/Sync.md", SYNC)
        with McpClient(plain) as client:
            told = json.dumps(client.call("summarise", path="Work", shape="digest"))
        assert "Decisions: passages 1 to 1" in told and "19 January" in told


class TestWithAModel:
    def test_a_folder_is_planned_first_and_cited_through_its_batches(self, plain, scripted):
        write_logs(plain, 12)
        refused = plain.run("summarise", "--json", "Logs", *scripted.options, status=1)
        plan = json.loads(refused.stdout)["summary_plan"]
        assert (plan["notes"], plan["dollars"], scripted.requests) == (12, 0, [])

        answer = plain.json("summarise", "--yes", "Logs", *scripted.options)
        assert len(scripted.requests) == plan["calls"] > 2
        assert "Lisbon" not in answer["answer"] and "Lisbon" not in scripted.prompt()
        assert_real(plain, answer["citations"])
        quotes = {cited["n"]: cited["quote"] for cited in answer["citations"]}
        cited = re.findall(r"(Pump \w+ moved \d+ litres\.) \[(\d+)\]", answer["answer"])
        assert len(cited) >= plan["calls"] - 1
        assert all(quotes[int(n)] == sentence for sentence, n in cited)

    def test_it_says_what_the_cap_left_out(self, plain, scripted):
        write_logs(plain, 100)
        answer = plain.json("summarise", "--yes", "Logs", *scripted.options)
        assert "newest 96 of 100 notes" in answer["answer"] and "key sentences" in answer["answer"]
        read = "".join(scripted.prompt(n) for n in range(len(scripted.requests)))
        assert len(scripted.requests) == 13 and "P4x" in read and "P3x" not in read

    def test_a_model_adds_to_a_digest_only_what_the_notes_say(self, plain, scripted):
        plain.write(
            "Sync.md", "The team will go with Postgres for the queue.\n\n- [x] Buy a rack\n"
        )
        scripted.replies = [
            [
                "- **Decision:** The team will go with Postgres [1].\n"
                "Idea: Open an office in Lisbon [1]\nOpen item: Buy a rack [2]\nOpen question: none"
            ]
        ]
        answer = plain.json("summarise", "--digest", "Sync", *scripted.options)
        assert answer["answer"] == "## Decisions\n\n- The team will go with Postgres. [1]"

    def test_a_summary_is_searched_until_the_note_changes(self, plain, scripted):
        plain.write("Sync.md", "The ferry left the north harbour at 9:40 with 212 passengers.\n")
        plain.write("Other.md", "The kayak needs a new seat.\n")
        scripted.replies = [["The ferry departed the north harbour with 212 passengers [1]."]]
        assert plain.paths("departed") == []
        assert "departed" in plain.json("summarise", "Sync", *scripted.options)["answer"]
        (hit,) = plain.json("search", "departed")["hits"]
        assert "ferry left" in hit["text"]
        assert_real(plain, plain.json("ask", "What departed?")["citations"])
        plain.write("Sync.md", "The ferry stayed.\n")
        assert plain.paths("departed") == []


def test_a_remote_model_is_priced_and_sent_nothing_that_is_local_only(plain, scripted):
    write_topics(plain)
    plain.write("Bees/Private/Pay.md", "The hive of the queen bee earns zzcoins. [[Bees 1]]\n")
    plain.write(
        "Bees/Key.md", "-----BEGIN PRIVATE KEY-----\nzzcoin\n\nzzcoins\n-----END PRIVATE KEY-----\n"
    )
    plain.env["FAR_API_KEY"] = "far-key-of-the-test"
    address = ("--address", scripted.url, "--key-variable", "FAR_API_KEY")
    plain.run("connection", "add", "mistral", *address, "--no-check")
    plain.run("local-only", "add", "Bees/Private")
    far = ("--model", "@mistral/far")
    for field in ("input_price", "output_price"):
        plain.run("model", "set", "@mistral/far", field, "100")
    plan = plain.json("summarise", "Bees", *far, status=1)
    assert (plan["summary_plan"]["notes"], scripted.requests) == (4, [])
    assert "up to about $0.1" in plan["answer"]
    assert "local-only" in plain.run("summarise", "Bees/Private/Pay.md", *far, status=1).stderr
    plain.run("summarise", "--yes", "--digest", "Bees", *far)
    assert "topics" in plain.json("ask", *far, "What are my notes about?")
    assert len(scripted.requests) == 2 and "zzcoin" not in json.dumps(scripted.requests)


class TestInTheChat:
    @pytest.fixture
    def chat(self, server, scripted):
        scripted.reply_to = last_two
        server.ibid.run(*LOCAL, f"{scripted.url}#scripted")
        server.write("Work/Sync.md", SYNC)
        return Chat(server)

    def test_a_yes_holds_only_for_the_plan_that_was_shown(self, chat, scripted):
        assert "summary_plan" in chat.ask("Summarise the work folder")["details"]
        chat.server.write("Work/Later.md", "The spare rack was rented out.\n")
        assert chat.ask("yes")["details"]["summary_plan"]["notes"] == 2
        assert scripted.requests == []
        turn = chat.ask("overview")
        assert turn["status"] == "grounded" and len(scripted.requests) == 1
        place = chat.server.get(f"turns/{turn['id']}/keep")
        assert (place["folder"], place["name"]) == ("Work", f"Summary of Work {date.today()}")

    def test_stop_makes_no_further_call(self, chat, scripted):
        write_logs(chat.server.ibid, 12)
        chat.server.write("Logs/Last.md", "The pumps were serviced.\n")
        asked, never = threading.Event(), threading.Event()
        scripted.reply_to = lambda _: asked.set() or [never]
        turn = chat.start("/summarise Logs --yes")
        assert asked.wait(30)
        chat.server.post(f"turns/{turn['id']}/stop")
        turn = chat.log(turn)[-1][1]
        never.set()
        assert (turn["state"], len(scripted.requests)) == ("stopped", 1)
        assert "call 1 of" in turn["steps"][-1]["text"]


class TestTheWholeVault:
    THEMES = "What are the main themes of my vault?"

    def test_topics_are_summarised_once_and_again_when_members_change(self, plain, scripted):
        write_topics(plain)
        plain.run(*LOCAL, f"{scripted.url}#scripted")
        assert "still being written" in plain.run("ask", self.THEMES).stderr

        def calls_of_index():
            scripted.requests.clear()
            plain.run("index", "--insights", status=None)  # 1, for want of the search model.
            return len(scripted.requests)

        assert [calls_of_index(), calls_of_index()] == [2, 0]
        answer = plain.json("ask", self.THEMES)
        topics = answer["topics"]["used"]
        assert [(t["summarised"], len(t["notes"])) for t in topics] == [(True, 4)] * 2
        assert "Lisbon" not in answer["answer"]
        assert_real(plain, answer["citations"])
        assert "topics" not in plain.json("ask", "What are the main themes of #bees?")

        plain.write(".ibidignore", "Bees/Bees 3.md\n")
        assert "23 frames" not in plain.run("ask", "--json", self.THEMES).stdout
        assert calls_of_index() == 1

        plain.run("config", "set", "topic-summaries", "off")
        assert not list(plain.home.rglob("*topic-summaries*"))
        assert "are off" in plain.run("ask", self.THEMES).stderr

    def test_the_app_summarises_them_once_the_chat_is_quiet(self, plain, scripted):
        write_topics(plain)
        plain.run(*LOCAL, f"{scripted.url}#scripted")
        with Server(plain, "--vault", plain.vault) as server:
            turn = Chat(server).ask(self.THEMES)
            assert "still being written" in turn["notices"][0] and len(scripted.requests) == 1
            (used,) = plain.home.rglob("chat-used")
            os.utime(used, (0, 0))
            server.write("Wake.md", "Nothing much.\n")
            eventually(lambda: len(scripted.requests) == 3)

    def test_no_factual_or_filtered_question_is_taken_for_one(self, plain):
        write_topics(plain)
        lines = (ROOT / "bench/vault_questions.txt").read_text().splitlines()
        others = [line[2:] for line in lines if line.startswith("- ")]
        chat = plain.run("chat", "--json", input="\n".join([self.THEMES, *others]))
        taken = ["topics" in json.loads(line) for line in chat.stdout.splitlines()]
        assert taken == [True] + [False] * len(others)
