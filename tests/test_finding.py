"""Finding a note with no model, and earlier answers as sources."""

import re
from datetime import date, timedelta

import pytest
from chatting import QUESTION, SOAK, Chat
from conftest import DATA
from test_conversations import database


def day(offset):
    return (date.today() + timedelta(days=offset)).isoformat()


def rows(turn):
    return [row["path"] for row in turn["details"]["card"]["notes"]]


def opened(turn):
    card = turn["details"]["card"]
    return card["notes"][card["open"]]["path"] if "open" in card else None


def earlier(turn):
    return [source["earlier"]["turn"] for source in turn["sources"] if "earlier" in source]


@pytest.fixture
def chat(server, scripted):
    server.ibid.run("config", "set", "chat-model", f"{scripted.url}#scripted")
    scripted.reply_to = lambda _: ["Noted."]
    return Chat(server)


def write_all(server, notes):
    *others, last = notes.items()
    for path, text in others:
        server.ibid.write(path, text)
    server.write(*last)


class TestTheCard:
    def test_it_opens_only_a_note_that_is_clearly_ahead(self, chat, scripted):
        notes = {
            "Work/Pricing call.md": "---\ndate: 2025-03-04\n---\nWe settled on twelve euros.\n",
            "Index.md": "See the [[Pricing call]] and the kayak.\n",
            "Shed.md": "The kayak needs a new seat.\n",
        }
        write_all(chat.server, notes)
        turn = chat.ask("open my notes on the pricing call")
        best = turn["details"]["card"]["notes"][0]
        assert (opened(turn), turn["status"]) == ("Work/Pricing call.md", "grounded")
        assert (best["folder"], best["when"]) == ("Work", "2025-03-04")
        assert best["why"] == ["name has pricing, call", "linked from Index"]
        assert "twelve euros" in best["text"] and "Pricing call [1]" in turn["text"]
        assert [source["path"] for source in turn["sources"]] == rows(turn)

        assert opened(chat.ask("open Pricing call")) == "Work/Pricing call.md"
        assert not opened(chat.ask("find all notes on the pricing call"))
        assert not opened(chat.ask("find the note about the kayak"))
        nothing = chat.ask("which note is about volcanoes?")
        assert (nothing["status"], rows(nothing)) == ("no_match", [])
        assert scripted.requests == []
        assert "card" not in chat.ask("open kayak problems")["details"]

    def test_a_day_is_when_a_note_was_edited_or_dated(self, chat):
        write_all(chat.server, {"Tasks.md": f"- [ ] Tax 📅 {day(-1)}\n"})
        assert rows(chat.ask("find notes edited today")) == ["Tasks.md"]
        turn = chat.ask("open yesterday's note")
        assert (rows(turn), opened(turn)) == (["Tasks.md"], None)
        assert "card" not in chat.ask("show me the next flight to Mars")["details"]

    def test_the_terminal_shows_the_note_that_is_opened(self, ibid):
        for name in ("red", "long"):
            ibid.write(f"{name}.md", f"The kayak is {name}.\n\n# Later\n\nSold in May.\n")
        shown = ibid.without_models().run("chat", input="list my notes on the kayak\n2\n").stdout
        assert shown.count("Sold in May.") == 1 and shown.count("contains kayak") == 2

    def test_next_last_and_first(self, chat):
        notes = {
            f"Daily/{day(-400)}.md": "Dentist: one filling.\n",
            f"Daily/{day(-30)}.md": "Dentist, who found nothing, after a long wait in the rain.\n",
            f"Daily/{day(-2)}.md": "Bought bread.\n",
            "Tasks.md": f"- [ ] Tax 📅 {day(2)}\n- [x] Dentist 📅 {day(3)}\n"
            f"- [ ] Dentist 📅 {day(20)}\n",
            "Plans.md": f"Dentist again @@{day(200)}\n",
            "First aid.md": "Plasters are under the sink.\n",
            f"Daily/{day(-500)}.md": "Gave to a relief aid fund.\n",
        }
        write_all(chat.server, notes)
        assert opened(chat.ask("find my last note on the dentist")) == f"Daily/{day(-30)}.md"
        assert opened(chat.ask("where did I first mention the dentist?")) == f"Daily/{day(-400)}.md"
        turn = chat.ask("find the note about my next dentist")
        assert (opened(turn), rows(turn)[1]) == ("Tasks.md", "Plans.md")
        assert f"due {day(20)}" in turn["details"]["card"]["notes"][0]["why"]
        assert opened(chat.ask("open my latest note")) == f"Daily/{day(-2)}.md"
        assert opened(chat.ask("open my first aid notes")) == "First aid.md"

    def test_the_last_meeting_is_of_any_kind_and_with_that_person(self, chat):
        notes = {
            "Ontology.md": "---\ntype: ontology\n---\n## Note types\n- meeting\n  - one-to-one\n",
            "People/Priya Raman.md": "---\ntype: person\n---\nLooks after billing.\n",
            f"{day(-9)} Plan.md": f"---\ntype: meeting\n---\n- [ ] @priya reports 📅 {day(-1)}\n",
            f"{day(-5)} Goals.md": "---\ntype: one-to-one\n---\nWith [[Priya Raman]].\n",
            f"{day(-3)} Budget.md": "---\ntype: meeting\n---\nWith Greta.\n",
        }
        write_all(chat.server, notes)
        assert opened(chat.ask("show me my last meeting with Priya")) == f"{day(-5)} Goals.md"
        assert not opened(chat.ask("show me my last meeting with Zed"))

    def test_follow_ups_search_again_and_add_up(self, chat):
        notes = {f"Log/Ferry {n}.md": "---\ndate: 2024-05-01\n---\nFerry.\n" for n in range(40)}
        long = "The ferry came up once among many other things that we spoke of at length."
        notes |= {
            "Work/Projects/Old.md": f"---\ndate: 2024-02-01\n---\n{long}\n",
            "Work/Projects/New.md": f"---\ndate: 2025-02-01\n---\n{long} #urgent\n",
            "Home/Summer.md": f"---\ndate: 2025-07-01\n---\n{long}\n",
        }
        write_all(chat.server, notes)
        listed = rows(chat.ask("list my notes about the ferry"))
        assert len(listed) == 8 and all(path.startswith("Log/") for path in listed)
        assert opened(chat.ask("3")) == listed[2]
        assert opened(chat.ask("the last one")) == listed[7]
        assert chat.ask("#9")["text"] == "There is no number 9; the list has 8 notes."
        assert sorted(rows(chat.ask("only 2025"))) == ["Home/Summer.md", "Work/Projects/New.md"]
        assert rows(chat.ask("only in projects")) == ["Work/Projects/New.md"]
        assert rows(chat.ask("only 2019")) == []
        assert rows(chat.ask("only 2024")) == ["Work/Projects/Old.md"]
        assert rows(chat.ask("only #urgent")) == []
        chat.ask("Who drives the ferry?")
        assert "card" not in chat.ask("3")["details"]

    def test_its_notes_are_read_afresh_and_it_stays_out_of_the_history(self, chat, scripted):
        server = chat.server
        write_all(server, {f"{name}.md": f"The kayak is {name}.\n" for name in ("red", "long")})
        server.write("Private/hidden.md", "The kayak is stolen.\n")
        server.write("Other.md", "Summarise these and compare them.\n")
        assert len(rows(chat.ask("list my notes about the kayak"))) == 3
        server.ibid.write("red.md", "The kayak is crimson.\n")
        server.ibid.write(".ibidignore", "Private/\n")
        for question in ("summarise these", "compare them"):
            turn = chat.ask(question)
            assert {source["path"] for source in turn["sources"]} == {"red.md", "long.md"}
            assert "crimson" in scripted.prompt()
            assert not re.search("stolen|hidden|list my notes", scripted.prompt())
            assert any("hidden.md was left out" in notice for notice in turn["notices"])


def test_a_tally_counts_no_note_of_a_closed_vault(chat, scripted):
    server = chat.server
    server.ibid.run("config", "set", "vectors", "paused")
    for number in range(310):  # More than a list reads, so that the rest are only counted.
        server.ibid.write(f"{number}.md", "- [ ] Sweep\n")
    write_all(server, {"Inner/Plan.md": "- [ ] Rob the bank\n"})
    server.post("vaults", {"root": str(server.ibid.vault / "Inner")})
    server.ibid.run("config", "set", "--vault", "Inner", "ai", "off")
    turn = chat.ask("List every open task", scope=chat.scope(vaults=[server.vault]))
    assert turn["details"]["tally"]["total"] == 310
    assert chat.ask("List all my open tasks")["text"].startswith("**310 tasks**")
    assert "bank" not in str(scripted.requests)


def test_the_filter_line_holds_for_all_vaults_and_a_closed_one_reaches_no_prompt(chat, scripted):
    server = chat.server
    closed = "---\nuses: '[[Ledger]]'\n---\nThe ledger was robbed. #ops\n"
    write_all(server, {"Ledger.md": "The ledger keeps balances. #ops\n", "Inner/Plan.md": closed})
    server.post("vaults", {"root": str(server.ibid.vault / "Inner")})
    server.ibid.run("config", "set", "--vault", "Inner", "ai", "off")
    other = server.ibid.vault.parent / "other"
    other.mkdir()
    (other / "Cache.md").write_text("The cache of the ledger holds 4 GB.\n")
    vaults = [server.vault, server.post("vaults", {"root": str(other)})["id"]]

    def ask(question):
        turn = chat.ask(question, scope=chat.scope(vaults=vaults))
        applied = [one["applied"] for one in turn["details"].get("filters", [])]
        return applied, {source["path"] for source in turn["sources"]}

    assert ask("How much does the cache hold? #ops") == ([False], {"Cache.md"})
    assert ask("find notes on the ledger #ops") == ([True], {"Ledger.md", "Inner/Plan.md"})
    assert ask("summarise these") == ([], {"Ledger.md"})
    assert ask("What uses the ledger?") == ([True], {"Ledger.md"})
    assert not re.search("robbed|Plan", str(scripted.requests))


class TestEarlierAnswers:
    ANSWER = "The soak test runs for 36 hours [1]."

    @pytest.fixture
    def first(self, chat, scripted):
        """An answered turn, whose history holds a note on another subject."""
        write_all(chat.server, {"Pay.md": "Wages are paid on Fridays.\n", "Ops/Soak.md": SOAK})
        chat.ask("When are wages paid?")
        scripted.replies = [[self.ANSWER]]
        turn = chat.ask()
        assert turn["status"] == "grounded"
        return turn

    def test_one_is_read_below_the_notes_while_it_stands(self, chat, first, scripted):
        server = chat.server

        def found(question=QUESTION, **ask):
            return earlier(Chat(server).ask(question, **ask))

        turn = Chat(server).ask()
        assert [source.get("date") for source in turn["sources"]] == [None, day(0)]
        assert earlier(turn) == [first["id"]]
        assert f"earlier answer ({day(0)})" in scripted.prompt()
        assert earlier(chat.ask()) == []
        assert found("How long are wages paid?") == []
        assert found(scope=chat.scope(folder="Ops")) == []

        for path in (chat.path, f"turns/{first['id']}"):
            server.patch(path, {"deleted": True})
            assert found() == []
            server.patch(path, {"deleted": False})
        server.ibid.write(".ibidignore", "Pay.md\n")
        assert found() == []
        server.ibid.write(".ibidignore", "")
        server.ibid.write("Ops/Soak.md", SOAK.replace("36", "48"))
        assert found() == []
        server.ibid.write("Ops/Soak.md", SOAK + "\nMore to come.\n")
        assert found() == [first["id"]]
        server.ibid.run("config", "set", "earlier-answers", "off")
        assert found() == []
        server.ibid.run("config", "set", "earlier-answers", "on")
        chat.ask(replace=first["id"])
        assert found() == []

    def test_what_cites_one_is_kept_with_its_notes_and_starts_no_chain(self, chat, first, scripted):
        server = chat.server
        scripted.replies = [[self.ANSWER.replace("[1]", "[2]")]]
        later = Chat(server)
        turn = later.ask()
        assert (turn["status"], turn["sources"][1]["cited"]) == ("grounded", True)
        saved = server.post(f"turns/{turn['id']}/keep", {"as": "note"})
        assert "[[Soak|(1)]]" in (server.ibid.vault / saved["path"]).read_text()
        assert server.ibid.json("verify")["state"] == "intact"
        (server.ibid.vault / saved["path"]).unlink()

        server.patch(chat.path, {"deleted": True})
        with database(server) as stored:
            stored.execute("UPDATE conversations SET deleted = 1 WHERE deleted > 0")
        assert earlier(Chat(server).ask()) == []
        later.ask("Who agreed?")
        assert QUESTION in scripted.prompt()
        server.ibid.write(".ibidignore", "Pay.md\n")
        later.ask("Who agreed?")
        assert QUESTION not in scripted.prompt()


def test_a_kept_answer_links_the_page_of_a_pdf_and_goes_only_into_notes(server):
    pdf = DATA / "documents/pdf/two-column-latex.pdf"
    if not pdf.exists():
        pytest.skip(f"the public documents are not in {DATA}")
    others = {"Table.csv": "a,b\n1,2\n", "Board.canvas": '{"nodes": []}', "Plan.org": "* Plan\n"}
    write_all(server, others | {"Paper.pdf": pdf.read_bytes()})
    turn = Chat(server).ask("What is the capital of Denmark?")
    page = turn["sources"][0]["page"]
    saved = server.post(f"turns/{turn['id']}/keep", {"as": "note"})
    assert f"[[Paper.pdf#page={page}|(1)]]" in (server.ibid.vault / saved["path"]).read_text()
    check = server.ibid.json("verify")
    assert (check["state"], check["citations"][0]["page"]) == ("intact", page)
    for path in (*others, "Paper.pdf", "Letter.docx"):
        insert = {"as": "insert", "vault": server.vault, "path": path}
        server.post(f"turns/{turn['id']}/keep", insert, status=400)
