"""Queries: the language, questions in English, and keeping one in a page or the sidebar."""

import csv
import datetime
import io
import json
import shutil

import pytest
from chatting import Chat
from conftest import ROOT
from mcp_client import McpClient
from running_server import Server, eventually


def day(offset):
    return datetime.date.today() + datetime.timedelta(days=offset)


NOTES = {
    "People/Sarah Chen.md": "---\ntype: person\nhandle: sarah\n---\n# Sarah Chen\n",
    "Work/Launch.md": f"""---
status: active
budget: $1,200.50
review: {day(3)}
version: "1.10"
tags: [ops/release]
---
# Launch

See [[Costs]] and [[Nowhere]].

- [ ] Book the hall @sarah 📅 {day(-2)}
- [/] Ask [[Sarah Chen]] for quotes ⏫ 📅 {day(-9)}
- [ ] Print badges @tom #print 📅 {day(-1)}
- [ ] Send invites @sarah 📅 {day(0)}
- [x] Pick a date @sarah 📅 {day(-20)} ✅ {day(-1)}
- [ ] =SUM(A1), "twice"
- [ ]
""",
    "Work/Costs.md": """---
status: draft
budget: 300
version: "1.1"
summary: A value that is a good deal longer than any that is filed as a fact
---
# Costs
#ops

| Item | Kind | Cost |
|---|---|---|
| Hall | venue | 1.200,50 € |
| Cake | food | 80 € |
| Tea | food | 9,50 € |
| Band | fun | unknown |
| Total | | 1.290,00 € |
""",
    "Home/Shed.md": "# Shed\n\nThe roof leaks badly.\n\n- [-] Paint it\n",
}


@pytest.fixture
def notes(ibid):
    for path, text in NOTES.items():
        ibid.write(path, text)
    return ibid.without_models()


@pytest.fixture
def app(notes):
    with Server(notes, "--vault", notes.vault) as server:
        eventually(lambda: run(server, "notes").get("matches") == len(NOTES))
        yield server


def run(server, query, **more):
    return server.get(f"vaults/{server.vault}/query", q=query, **more)


def post(server, route, status=200, **body):
    return server.post(f"vaults/{server.vault}/query/{route}", body, status=status)


def firsts(result):
    assert "rows" in result, result
    return [" ".join(row["cells"][0]).split()[0] for row in result["rows"]]


def totals(result):
    return [tuple("".join(cell) for cell in row["cells"]) for row in result["rows"]]


def test_filters_sorting_and_limits(app):
    for query, wanted in {
        "tasks where overdue and @sarah": "Ask Book",
        "tasks where open and not @sarah": "Print =SUM(A1),",
        "tasks where due = today or (done and completed = yesterday)": "Pick Send",
        "tasks where due >= today - 2 days and due < tomorrow sort by due desc": "Send Print Book",
        "TASKS WHERE due in last 5 days LIMIT 2": "Book Print",
        "tasks where priority > normal": "Ask",
        "tasks where status not in (open, done)": "Paint",
        "tasks where due is empty and note.status = active": "=SUM(A1),",
        "tasks in home": "Paint",
        "tasks where #print": "Print",
        "notes where #ops": "Costs Launch",
        "notes where tags == ops": "Costs",
        "notes where status != draft and folder = Work": "Launch",
        "notes where budget > 1000": "Launch",
        "notes where budget sort by budget desc": "Launch Costs",
        "notes where review in next 7 days": "Launch",
        'notes where version = "1.10"': "Launch",
        "notes where summary contains 'filed as'": "Costs",
        'notes where text contains "roof leaks"': "Shed",
        "notes where links = [[Costs]]": "Launch",
        "notes where backlinks is not empty": "Sarah Costs",
        "notes where type = person and modified = today": "Sarah",
        "notes where open_tasks >= 5": "Launch",
        "properties where value starts with act": "status",
        "links where broken": "Nowhere",
        "links where to = Costs": "Costs",
        "rows where Cost < 100 sort by Cost": "Tea Cake",
        "problems where kind = broken_link": "Nowhere",
    }.items():
        assert firsts(run(app, query)) == wanted.split(), query
    assert firsts(run(app, "tasks where open", skip=1, limit=2)) == ["Book", "Print"]


def test_each_total_leads_to_what_it_counts(app):
    result = run(app, "rows group by Kind count sum Cost sort by sum desc")
    assert totals(result) == [("venue", "1", "1200.5"), ("food", "2", "89.5"), ("fun", "1", "")]
    assert "1 value" in result["remarks"][0]
    assert "different units" in run(app, "notes sum budget")["remarks"][0]
    assert totals(run(app, "tasks where open group by people count"))[0] == ("Sarah Chen", "3")
    for query in [
        "tasks where open or done group by people count",
        "notes group by tags count",
        "notes group by modified count",
        "tasks group by note count",
        "tasks group by due count",
        "notes group by version count",
        "problems group by kind count",
    ]:
        for row in run(app, query)["rows"]:
            assert run(app, row["members"])["matches"] == int(row["cells"][1][0]), row


def test_each_row_has_its_span(notes):
    for query, text in {
        "tasks where #print": "Print badges",
        "properties where name = review": "review:",
        "links where broken": "[[Nowhere]]",
        "rows where Item = Tea": "| Tea |",
        "problems where kind = orphan": "# Shed",
    }.items():
        (row,) = notes.json("query", query)["rows"]
        span = row["span"]
        there = (notes.vault / span["path"]).read_bytes()[span["start"] : span["end"]].decode()
        assert there == span["text"]
        assert text in there


def test_a_mistake_points_at_its_word(app):
    for query, word, help in [
        ("taks", "taks", "notes, tasks"),
        ("tasks where stauts = open", "stauts", "did you mean status"),
        ("tasks where status = opne", "opne", "open, done, cancelled"),
        ("tasks where due < someday", "someday", "next week"),
        ("notes where status = draft srot by title", "srot", "sort by"),
        ("notes where budgte > 3", "budgte", "budget"),
        ("notes in Wrok", "Wrok", "no folder"),
        ("rows sum Price", "Price", "Item, Kind, Cost"),
        ('notes where title = "é', '"é', "closing"),
        ("tasks sum due", "due", "numbers"),
        ("tasks limit -1", "-1", "whole number"),
    ]:
        mistake = run(app, query)["mistake"]
        assert query.encode()[mistake["start"] : mistake["end"]].decode() == word
        assert help in mistake["reason"]
    said = app.ibid.run("query", "tasks where stauts = open", status=2).stderr
    assert "  tasks where stauts = open\n              ^^^^^^" in said


def test_the_command_prints_a_table_a_number_or_csv(notes):
    assert notes.run("query", "tasks", "where", "overdue", "count").stdout == "3\n"
    assert "[/] Ask" in notes.run("query", "Which tasks are overdue?").stdout
    table = list(csv.reader(io.StringIO(notes.run("query", "--csv", "tasks where open").stdout)))
    assert table[0] == ["text", "due", "note", "place"]
    assert table[-1] == ['\'=SUM(A1), "twice"', "", "Work/Launch.md", "Work/Launch.md:17"]


def test_a_question_becomes_a_query_only_if_every_word_is_understood(app):
    for question, query in {
        "Which tasks are overdue for @sarah?": "tasks where overdue and @sarah",
        "How many notes are tagged #ops?": "notes where #ops count",
        "Which notes have no tags?": "notes where tags is empty",
        "show me my high-priority tasks": "tasks where open and priority >= high",
        "What tasks does Sarah have due this week?": (
            "tasks where open and people = Sarah and due = this week"
        ),
        "Which tasks were completed yesterday?": "tasks where done and completed = yesterday",
        "How many tasks are there per person?": "tasks where open group by people count",
        "Which notes in Work have no summary?": "notes in Work where summary is empty",
        "List notes with status draft": "notes where status = draft",
        "Which notes link to Costs?": "notes where links = Work/Costs.md",
        "Which links are broken?": "problems where kind = broken_link",
        "How many notes do I have?": "notes count",
    }.items():
        result = run(app, question)
        assert (result["query"], "rows" in result) == (query, True)
    others = [
        "Which tasks are overdue for @sarah about the hall?",
        "Which tasks are not overdue?",
        "Which tasks are overdue or due today?",
        "Which tasks are overdue and due today?",
        "Which tasks were overdue last week?",
        "Which tasks are overdue for me?",
        "Which tasks are for @sarah and @tom?",
        "Why are tasks overdue?",
        "Which notes mention the roof?",
        "Which notes have no roof?",
        "Show notes -#ops",
        "Tag the notes that have no tags",
        "Delete overdue tasks",
    ]
    lines = (ROOT / "bench/demo_questions.jsonl").read_text().splitlines()
    for question in others + [json.loads(line)["question"] for line in lines]:
        assert run(app, question)["query"] == question


def test_chat_answers_exactly_and_asks_no_model(app, scripted):
    app.ibid.run("config", "set", "chat-model", f"{scripted.url}#scripted")
    turn = Chat(app).ask("Which tasks are overdue for @sarah?")
    assert turn["text"].startswith("**2 tasks** match")
    assert "`tasks where overdue and @sarah`" in turn["text"]
    assert ["Ask" in source["quote"] for source in turn["sources"]] == [True, False]
    assert turn["details"]["queries"][0]["query"] == "tasks where overdue and @sarah"
    assert not any("overdue" in str(request) for request in scripted.requests)
    assert "**2 notes**" in app.ibid.json("ask", "How many notes are tagged #ops?")["answer"]


def test_a_tool_learns_nothing_of_a_local_only_note(notes):
    notes.write("Vault/Secret.md", "---\npin: 4711\n---\n[[Costs]]\n\n| Code |\n|---|\n| 9 |\n")
    notes.write("Home/Key.md", "[[Secret]]\n")
    notes.run("local-only", "add", "Vault")
    with McpClient(notes) as client:
        assert "Book the hall" in client.call("query_vault", query="tasks where overdue")
        assert "5 notes" in client.call("query_vault", query="notes count")
        for query in ["notes show links, backlinks", "links", "properties", "rows", "problems"]:
            assert "Secret" not in client.call("query_vault", query=query)
        for query in ["notes where pin = 4711", "notes in Vault", "rows sum Code"]:
            client.refused("query_vault", query=query)
        assert "pin" not in client.refused("query_vault", query="notes where pi")


def test_a_query_is_kept_in_a_note_or_a_page_and_undone(app):
    query = "tasks where #print and due < today"
    page = app.ibid.write("Page.html", "<html><body><h1>Page</h1></body></html>\n")
    post(app, "keep", path="Page.html", query=query)
    assert '<code class="language-ibid">tasks where #print and due &lt; today' in page.read_text()
    shed = app.ibid.vault / "Home/Shed.md"
    change = post(app, "keep", path="Home/Shed.md", query=query)["change"]
    assert shed.read_text() == NOTES["Home/Shed.md"] + f"\n```ibid\n{query}\n```\n"
    assert firsts(run(app, "notes where #print")) == ["Launch"]
    app.post(f"vaults/{app.vault}/changes/{change}/undo")
    post(app, "keep", status=400, path="Home/Shed.md", query="tasks where nonsense")
    assert shed.read_text() == NOTES["Home/Shed.md"]


def test_a_task_is_ticked_although_its_note_has_changed(app):
    ask, book = (row["span"] for row in run(app, "tasks where overdue and @sarah")["rows"])
    post(app, "tick", done=True, **book)
    app.ibid.write(ask["path"], "New.\n" + (app.ibid.vault / ask["path"]).read_text())
    post(app, "tick", done=True, **ask)
    assert firsts(run(app, "tasks where overdue")) == ["Print"]
    post(app, "tick", status=409, done=False, **(book | {"plain": "Book the room"}))


def test_a_pin_survives_a_rebuilt_index(notes):
    with Server(notes, "--vault", notes.vault) as server:
        post(server, "pins", query="tasks where overdue count", title="Late")
        post(server, "pins", query="notes")
        post(server, "pins", query="notes", pinned=False)
    (catalog,) = notes.home.rglob("catalog.db")
    shutil.rmtree(catalog.parent)
    assert notes.run("query").stdout == "Late\n3\n"


def test_a_date_is_compared_in_any_sure_spelling_and_an_unsure_one_is_remarked_on(ibid):
    for number, due in enumerate(["07.01.2026", "8 Jan 2026", "1/25/2026", "1/2/2026"]):
        ibid.without_models().write(f"{number}.md", f"\ufeff---\r\nDue: {due}\r\n---\r\n")
    result = ibid.json("query", "notes where due = 2026-01")
    assert result["matches"] == 3
    assert "either number could be the month" in result["remarks"][0]


def test_links_follow_edits_and_new_names_in_a_running_app(ibid, server):
    def links():
        rows = server.get(f"vaults/{server.vault}/query", q="links show from, to")["rows"]
        return sorted("".join(name[0] for cell in row["cells"] for name in cell) for row in rows)

    for path, text, expected in [
        ("a.md", "[[b]] [[other]]", ["a", "a"]),
        ("b.md", "[[a]]", ["a", "ab", "ba"]),
        ("c.md", "[[b]]", ["a", "ab", "ba", "cb"]),
        ("b.md", "[[c]]", ["a", "ab", "bc", "cb"]),
        ("c.md", "[[a]]", ["a", "ab", "bc", "ca"]),
        ("c.md", "---\naliases: [other]\n---\n", ["ab", "ac", "bc"]),
    ]:
        ibid.write(path, text)
        eventually(lambda expected=expected: links() == expected)


def test_change_mode_leaves_a_request_to_write_to_the_assistant(ibid, server, scripted):
    ibid.write("Work/Plan.md", "# Plan\n\nWe agreed to ship in May.\n")
    eventually(lambda: server.tree()["notes"])
    scripted.reply_to = lambda _: ["Nothing to do."]
    server.put("model", {"name": f"{scripted.url}#near"})
    for request in ["Write a summary of Plan", "consolidate Work"]:
        assert Chat(server).ask(request, mode="change")["text"] == "Nothing to do."
