"""Tasks, daily notes, captures and templates, through the real program."""

import datetime
import json

import pytest
from chatting import Chat
from mcp_client import McpClient
from running_server import eventually

PRIYA = "---\ntype: person\n---\n# Priya Raman\n"
PLUGIN = ".obsidian/plugins/obsidian-tasks-plugin/data.json"


@pytest.fixture
def ibid(ibid):
    """In a zone where it is about noon, so that no test meets midnight."""
    offset = 12 - datetime.datetime.now(datetime.UTC).hour
    ibid.env["TZ"] = f"NOON{-offset:+}"
    ibid.now = datetime.datetime.now(datetime.timezone(datetime.timedelta(hours=offset)))
    return ibid.without_models()


def day(ibid, ahead=0):
    return ibid.now.date() + datetime.timedelta(days=ahead)


def text(ibid, path):
    return (ibid.vault / path).read_bytes().decode()


def card_for(chat, sentence, **ask):
    turn = chat.start(sentence, **ask)
    return turn, next(chat.cards(turn), None)


def test_a_sentence_becomes_a_card_that_can_be_corrected(ibid, server):
    ibid.write("People/Priya Raman.md", PRIYA)
    chat = Chat(server)
    turn, card = card_for(chat, "remind me to call Priay and Adam on 31 Feb")
    assert card["blocked"] == "there is no 31 February"
    assert card["form"]["people"] == [
        {"name": "Priay", "suggestions": ["Priya Raman"]},
        {"name": "Adam", "suggestions": []},
    ]
    server.post(f"cards/{card['id']}", {"choice": "allow", "edition": 0}, status=400)
    assert not (ibid.vault / "Inbox.md").exists()

    edits = {"when": "tomorrow at 6pm", "people": ["Priya Raman", "Adam"], "note": "daily"}
    card = server.patch(f"cards/{card['id']}", {"arguments": card["form"]["arguments"] | edits})
    chat.answer(card, edition=card["edition"])
    chat.log(turn)
    assert text(ibid, f"{day(ibid)}.md") == (
        f"- [ ] Call @priya and @adam ⏰ 18:00 📅 {day(ibid, 1)}\n"
    )
    ibid.run("undo")
    assert not (ibid.vault / f"{day(ibid)}.md").exists()


def test_a_sentence_may_give_a_priority(server):
    chat = Chat(server)
    for sentence, words, priority in [
        ("remind me to pay the rent tomorrow, high priority", "Pay the rent", "high"),
        ("/todo pay the rent with low priority tomorrow", "Pay the rent", "low"),
        ("/todo high priority: pay the rent", "Pay the rent", "high"),
        ("add a high-priority task to pay the rent", "Pay the rent", "high"),
        ("/todo fix the high priority bugs", "Fix the high priority bugs", None),
        ("/todo mark it as low priority", "Mark it as low priority", None),
    ]:
        turn, card = card_for(chat, sentence)
        arguments = card["form"]["arguments"]
        assert (arguments["text"], arguments.get("priority")) == (words, priority)
        assert card["summary"].endswith(f", {priority} priority") == bool(priority)
        chat.answer(card, "deny")
        chat.log(turn)


def test_a_change_keeps_what_it_does_not_name(ibid):
    ibid.write("a.md", "1. [ ] Call [[Bob]] #home ⏰ 09:00 📅 2031-03-04\n2. [ ] Call Rob again\n")
    with McpClient(ibid, "--allow-writes") as tools:
        told = tools.call("update_task", task="Bob", due="6pm", text="Call Bob #home")
        assert "due Tue 4 Mar 2031, 18:00 (“6pm”)" in told
        assert "Wed 5 Mar 2031, 18:00" in tools.call("update_task", task="Bob", due="2031-03-05")
        assert "[[Bob]]" in text(ibid, "a.md")
        tools.call("update_task", task="Bob", text="Phone Bob")
        tools.call("add_task", text="call rob", note="a")
        tools.call("update_task", task="call rob", status="done")
        assert "2 tasks fit" in tools.refused("update_task", task="call rob", status="done")
    assert text(ibid, "a.md") == (
        "1. [ ] Phone Bob #home ⏰ 18:00 📅 2031-03-05\n2. [ ] Call Rob again\n3. [x] call rob\n"
    )


def test_which_messages_ask_for_a_task(ibid, server):
    ibid.write("Work.md", "Plans.\n")
    ibid.write("People/Mark Bill.md", "Accounts.\n")
    chat = Chat(server)
    for sentence, words, when, note in [
        ("/todo mark the essays friday 9am", "Mark the essays", "friday 9am", "inbox"),
        ("/todo", "", "", "inbox"),
        ("Could you remind me in 2 hours to stretch, please?", "Stretch", "in 2 hours", "inbox"),
        ("remind me about the dentist tomorrow at 3", "The dentist", "tomorrow at 3", "inbox"),
        ("add a task to buy milk in today's daily note", "Buy milk", "", "daily"),
        ("Add a task to Work: [[Work]] review", "[[Work]] review", "", "Work"),
        ('add a todo "call Harbour Motors"', "Call Harbour Motors", "", "inbox"),
    ]:
        turn, card = card_for(chat, sentence)
        wanted = {"text": words, "when": when, "people": [], "note": note, "card": True}
        assert card["form"]["arguments"] == wanted
        chat.answer(card, "deny")
        chat.log(turn)
    for question in [
        "remind me what we decided",
        "Remind me about the budget",
        "remind me to whom I lent the drill",
        "remind me of the talk last week",
        "add a task for each action item",
        "How do I add a task to a note?",
    ]:
        assert card_for(chat, question)[1] is None, question
    assert not (ibid.vault / "Inbox.md").exists()


@pytest.mark.parametrize(
    ("files", "written"),
    [
        ({"A.md": "- [ ] A @@2026-01-01\n"}, "- [ ] Ask @priya @@2031-03-04 09:30\n"),
        (
            {"A.md": "- [ ] Ask [[Priya Raman]] [due:: 2026-01-01]\n"},
            "- [ ] Ask [[Priya Raman]] [due:: 2031-03-04T09:30]\n",
        ),
        ({"logseq/config.edn": "{}"}, "- TODO Ask @priya\n  SCHEDULED: <2031-03-04 Tue 09:30>\n"),
        ({PLUGIN: '{"globalFilter": "#task"}'}, "- [ ] #task Ask @priya ⏰ 09:30 📅 2031-03-04\n"),
    ],
)
def test_a_task_follows_the_vault(ibid, files, written):
    for path, content in (files | {"People/Priya Raman.md": PRIYA}).items():
        ibid.write(path, content)
    with McpClient(ibid, "--allow-writes") as tools:
        tools.call("add_task", text="Ask Priya", when="2031-03-04 09:30", people=["Priya"])
        assert "needs approval" in tools.refused("add_task", text="Ask again tomorrow")
        assert "at most" in tools.refused("add_task", text="word " * 300)
        assert text(ibid, "Inbox.md") == written
        assert "09:30" in tools.call("list_tasks", due="2031-03-04")


def test_a_task_is_found_by_its_words(ibid):
    ibid.write("Home.md", "- [ ] Pay the rent 🔁 every month 📅 2031-01-31\r\n- [ ] Pay Zoë")
    ibid.write("Page.html", '<ul><li><input type="checkbox"> Water <b>the ferns</b></li></ul>')
    ibid.write("Secret.md", "- [ ] Pay the detective\n")
    ibid.write(".ibidignore", "Secret.md\n")
    with McpClient(ibid, "--allow-writes") as tools:
        refusal = tools.refused("update_task", task="pay", status="done")
        assert "2 tasks fit" in refusal
        assert "Home.md, line 2" in refusal
        assert "no task" in tools.refused("update_task", task="detective", status="done")
        assert "31 February" in tools.refused("update_task", task="rent", due="31 Feb")
        assert "28 Feb 2031" in tools.call("update_task", task="pay rent", status="done")
        tools.call("update_task", task="rent", priority="high")
        tools.call("update_task", task="zoe", due="tomorrow 8am", text="Repay Zoë")
        tools.call("update_task", task="water the ferns", status="done")
    assert text(ibid, "Home.md") == (
        "- [ ] Pay the rent ⏫ 🔁 every month 📅 2031-02-28\r\n"
        f"- [x] Pay the rent 🔁 every month 📅 2031-01-31 ✅ {day(ibid)}\r\n"
        f"- [ ] Repay Zoë ⏰ 08:00 📅 {day(ibid, 1)}"
    )
    assert '<input type="checkbox" checked> Water <b>the ferns</b>' in text(ibid, "Page.html")


def test_daily_notes_captures_and_templates(ibid):
    daily = {"folder": "Days", "format": "YYYY/MM-DD", "template": "Templates/Day"}
    ibid.write(".obsidian/daily-notes.json", json.dumps(daily))
    ibid.write("Templates/Day.md", "# {{date:D MMM YYYY}}\n\n## Log\n\n## Tasks\n- [ ] \n")
    ibid.write("Templates/Call.md", "# {{title}} <% tp.date.now('YYYY') %> <% run() %>\n")
    ibid.write("Templates/Private.md", "Secret.\n")
    ibid.write(".ibidignore", "Private.md\n")
    with McpClient(ibid, "--allow-writes") as tools:
        tools.call("daily_note", day="4 March 2031", text="Rain.", heading="Log")
        assert "Rain." in tools.call("daily_note", day="2031-03-04")
        tools.call("add_task", text="- [ ] Dry out", note="Days/2031/03-04.md")
        tools.call("daily_note", day="yesterday")
        tools.call("capture", text="An idea")
        tools.call("capture", text="Another")
        assert tools.call("list_templates").endswith(": Templates/Call.md, Templates/Day.md")
        tools.call("create_from_template", template="call", path="Calls/Adam")
        assert "exists" in tools.refused("create_from_template", template="Call", path="calls/adam")
        assert "no template" in tools.refused("create_from_template", template="Private", path="P")
    assert text(ibid, "Days/2031/03-04.md") == (
        "# 4 Mar 2031\n\n## Log\n\nRain.\n\n## Tasks\n- [ ] Dry out\n"
    )
    assert text(ibid, f"Days/{day(ibid, -1):%Y/%m-%d}.md").startswith(f"# {day(ibid, -1).day} ")
    assert text(ibid, "Inbox.md") == "- An idea\n- Another\n"
    assert text(ibid, "Calls/Adam.md") == f"# Adam {ibid.now.year} <% run() %>\n"


def test_timed_tasks_are_reminders(ibid, server):
    today = day(ibid)
    note = (
        f"- [ ] Call ⏰ 18:00 📅 {today}\n- [ ] Untimed 📅 {today}\n- [x] Done @@{today} 09:00\n"
        f"- [ ] Far @@{day(ibid, 30)} 09:00\n- [ ] Garage, 08:30 @@{day(ibid, -1)}\n\nNotes.\n"
    )
    ibid.write("Day.md", note)
    route = f"vaults/{server.vault}/reminders"
    garage, call = eventually(lambda: server.get(route)["reminders"])
    assert (garage["text"], call["text"]) == ("Garage, 08:30", "Call")
    assert call["at"] == ibid.now.replace(hour=18, minute=0, second=0, microsecond=0).timestamp()
    assert server.get(f"vaults/{server.vault}/starters", path="Day.md")["questions"][1:3] == [
        "Which 3 tasks here are due or overdue?",
        "/tasks Turn this page into tasks",
    ]

    ibid.write("Day.md", "New first line.\n\n" + note)
    server.post(f"{route}/done", {"path": "Day.md", "key": call["key"]})
    assert text(ibid, "Day.md") == "New first line.\n\n" + note.replace("[ ] Call", "[x] Call")
    server.post(f"{route}/done", {"path": "Day.md", "key": call["key"]}, status=404)


def test_commitments_are_suggested_sparingly(ibid, server, scripted):
    ibid.write(
        "Lease.md", "Adam still owes the signed lease.\n\n- [ ] Book the van for the lease\n"
    )
    server.put("model", {"name": f"{scripted.url}#scripted"})
    chat = Chat(server)

    def suggested(question, answer):
        scripted.reply_to = lambda _: [answer]
        return (
            chat.ask(question, mode="notes", scope=chat.scope(notes=["Lease.md"]))
            .get("details", {})
            .get("suggested_tasks", [])
        )

    assert suggested(
        "I need to phone the bank on Friday. What about the lease?",
        "Adam still owes the **signed lease** [1]. You still need to book the van [1].",
    ) == ["phone the bank on Friday", "Follow up: Adam still owes the signed lease"]
    assert not suggested("I need to know about the lease", "You need to read the lease [1].")


def test_closed_folders_stay_closed(ibid):
    ibid.write("Private/Plans.md", "- [ ] Pay the detective\n")
    ibid.write("Templates/Letter.md", "Dear {{title}}\n")
    ibid.write("Open.md", "Text.\n")
    for folder in ("Private", "Templates"):
        ibid.run("config", "set", "--vault", ibid.vault / folder, "ai", "off")
    with McpClient(ibid, "--allow-writes") as tools:
        assert "Plans" not in tools.refused("update_task", task="pay", status="done")
        assert "closed" in tools.refused("add_task", text="Pay", note="Private/Plans.md")
        assert "Letter" not in tools.call("list_templates")
