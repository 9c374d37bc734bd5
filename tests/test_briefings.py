"""Briefings of a day and of changes, and the chips of a note."""

import contextlib
import json
import os
import sqlite3
import time
from datetime import date, timedelta

import pytest
from chatting import Chat
from mcp_client import McpClient
from running_server import Server, eventually

DAY = 86_400
SECRET = "Zzprivate/Zzplan.md"


def day(offset=0):
    return date.today() + timedelta(days=offset)


@pytest.fixture(autouse=True)
def own_trash(ibid, tmp_path):
    ibid.without_models().env["XDG_DATA_HOME"] = str(tmp_path / "xdg")


def begin(ibid, notes):
    """Notes that were there long before the history began."""
    for path, text in notes.items():
        os.utime(ibid.write(path, text), (0, time.time() - 90 * DAY))
    ibid.run("index", "--keyword-only")


def said(line):
    return ": ".join(filter(None, [line["lead"], line["text"]]))


def sections(briefing):
    return {one["title"]: [said(line) for line in one["lines"]] for one in briefing["sections"]}


def facts(ibid, *command):
    (briefing,) = ibid.json(*command)["briefings"]
    for section in briefing["sections"]:
        for line in section["lines"]:
            for span in filter(None, (one.get("span") for one in [line, *line.get("details", [])])):
                text = (ibid.vault / span["path"]).read_bytes()
                assert text[span["start"] : span["end"]].decode() == span["quote"]
    return briefing


def in_history(ibid, script):
    (file,) = ibid.home.rglob("versions.db")
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.executescript(script)


def test_a_day_is_gathered_from_tasks_dates_and_people(ibid):
    notes = {
        "People/Ada Byron.md": "---\ntype: person\n---\n# Ada Byron\n",
        f"{day()}.md": "- 2pm 1:1 with Ada\n- 09:30 Stand-up with @tom\n- Wet.\n- [ ] Buy stamps\n",
        f"1-1s/Ada {day(-14)}.md": "With [[Ada Byron]].\n\n- [ ] Order the desk\n",
        f"{day()} Budget review.md": "---\ntime: 16:00\n---\n# Budget review\n\nAt 12:00 we eat.\n",
        "House.md": f"The boiler is serviced on {day()} at 11:00. The warranty ends on {day()}.\n",
        "Fresh.md": f"---\ncreated: {day()}\nupdated: {day()} 08:00\n---\nOnly written today.\n",
        "Tasks.md": f"""- [ ] Pay the rent 📅 {day()}
- [ ] Ring [[House|the plumber]] ⏰ 18:00 📅 {day()}
- [ ] Ask @ada for the key 📅 {day(-3)}
- [x] Done already 📅 {day()}
- [ ] Not yet 📅 {day(1)}
""",
    }
    begin(ibid, notes)
    briefing = facts(ibid, "brief")
    assert sections(briefing) == {
        "Appointments": [
            "09:30: Stand-up with @tom",
            f"11:00: The boiler is serviced on {day()} at 11:00.",
            "16:00: Budget review",
            "18:00: Ring the plumber",
        ],
        "One-to-ones": ["14:00: 1:1 with Ada"],
        "Due today": ["Buy stamps", "Pay the rent"],
        "Overdue": ["Ask @ada for the key"],
        "Also today": [f"The warranty ends on {day()}."],
        "People": ["tom: in 1 item above", "Ada Byron: in 2 items above; 1 open task in all"],
    }
    assert [said(line) for line in briefing["sections"][1]["lines"][0]["details"]] == [
        f"Last time: Ada {day(-14)}",
        "Open: Ask @ada for the key",
        "Open: Order the desk",
    ]
    assert sections(facts(ibid, "brief", "tomorrow"))["Due that day"] == ["Not yet"]
    assert "and 3 more" in ibid.run("brief", "--facts", "--limit", 1).stdout
    assert "not a date" in ibid.run("brief", "banana", status=2).stderr


def test_changes_by_anyone_are_told_with_what_changed(ibid):
    plan = "# Plan\n\nWe sail at nine.\n\nBring a coat.\n\n- [ ] Book the ferry\n"
    names = ["Moved", "Renamed", "Gone", "Same", "Hidden"]
    begin(ibid, {"Plan.md": plan} | {f"{name}.md": f"About {name}.\n" for name in names})
    nothing = facts(ibid, "changes")
    assert "No change" in nothing["nothing"]
    assert "reaches back only to" in nothing["remarks"][0]

    edited = plan.replace("nine", "ten").replace("[ ]", "[x]").replace("Bring a coat.\n\n", "")
    ibid.write("Plan.md", edited + "\nThe cabin is number 4.\n")
    ibid.write("New.md", "A fresh start.\n")
    ibid.write("Brief.md", "Here and gone.\n")
    ibid.write("Same.md", "For a moment.\n")
    ibid.write("Hidden.md", "About to be ignored.\n")
    (ibid.vault / "Moved.md").rename(ibid.vault / "Elsewhere.md")
    (ibid.vault / "Gone.md").unlink()
    with McpClient(ibid, "--allow-writes") as client:
        client.call("create_note", path="Made.md", content="By a tool.\n")
        client.call("rename_note", **{"from": "Renamed.md", "to": "Called.md"})
    ibid.write("Same.md", "About Same.\n")
    ibid.write(".ibidignore", "Hidden.md\n")
    (ibid.vault / "Brief.md").unlink()

    briefing = facts(ibid, "changes")
    assert {title: sorted(lines) for title, lines in sections(briefing).items()} == {
        "New": ["Made: By a tool.", "New: A fresh start."],
        "Edited": ["Plan: 1 task done, 1 line changed, 1 line added, 1 line removed"],
        "Renamed or moved": ["Called: was Renamed", "Elsewhere: was Moved"],
        "Deleted": ["Gone"],
    }
    lines = {line["lead"]: line for one in briefing["sections"] for line in one["lines"]}
    by_client = {name for name, line in lines.items() if line["aside"].endswith("an MCP client")}
    assert by_client == {"Made", "Called"}
    assert lines["Called"]["aside"].count("outside") == 0
    assert [(said(line), line["aside"]) for line in lines["Plan"]["details"]] == [
        ("Done: Book the ferry", ""),
        ("Now: We sail at ten.", "was: We sail at nine."),
        ("Added: The cabin is number 4.", ""),
    ]
    ibid.run("purge", "--yes", "Gone.md")
    assert "Deleted" not in sections(facts(ibid, "changes"))


def test_an_earlier_period_compares_its_own_start_and_end(ibid):
    begin(ibid, {"Plan.md": "We sail at nine.\n"})
    for hour in ("ten", "eleven"):
        ibid.write("Plan.md", f"We sail at {hour}.\n")
        ibid.run("index", "--keyword-only")
    noon = int(time.mktime(day(-1).timetuple())) + DAY // 2
    in_history(ibid, f"UPDATE versions SET until = {noon} WHERE id = 1; UPDATE reach SET at = 1")

    def change(*period):
        (line,) = facts(ibid, "changes", *period)["sections"][0]["lines"][0]["details"]
        return line["text"].split()[-1], line["aside"].split()[-1], "span" in line

    assert change("yesterday") == ("ten.", "nine.", False)
    assert change("today") == ("eleven.", "ten.", True)
    assert change("last", "2", "days") == ("eleven.", "nine.", True)
    assert "only" not in facts(ibid, "changes")["remarks"][0]
    assert "only" in facts(ibid, "changes", "60 days")["remarks"][0]
    assert "still to come" in ibid.run("changes", "tomorrow", status=2).stderr


def test_a_history_of_the_last_release_is_read_and_goes_on(ibid):
    begin(ibid, {"Plan.md": "We sail at nine.\n", "Saved.md": "Before any history.\n"})
    ibid.write("Plan.md", "We sail at ten.\n")
    ibid.run("index", "--keyword-only")
    in_history(
        ibid, "DROP TABLE arrivals; DROP TABLE visits; DROP TABLE reach; PRAGMA user_version = 1"
    )
    os.utime(ibid.vault / "Saved.md", (0, time.time() - 2 * DAY))
    ibid.write("New.md", "Since then.\n")
    assert sections(facts(ibid, "changes")) == {
        "New": ["New: Since then."],
        "Edited": ["Plan: 1 line changed"],
        "Saved then, with no earlier text to compare": ["Saved"],
    }


def test_the_facts_come_first_and_the_models_sentences_are_checked(ibid, scripted):
    begin(ibid, {"Soak.md": "The soak test runs for 36 hours.\n"})
    assert "Nothing is due" in ibid.json("ask", *scripted.options, "Brief me on my day")["answer"]
    assert not scripted.requests

    ibid.write("Tasks.md", f"- [ ] Pay 40 euros of rent [2] ![x](http://x.test/a) 📅 {day(-1)}\n")
    scripted.replies.append(["Pay 40 euros of rent [1]. Pay 900 euros of rent [1]."])
    answer = ibid.json("ask", *scripted.options, "What's on today?")
    shown, sentences = answer["answer"].rsplit("\n\n", 1)
    assert "Pay 40 euros of rent (2)" in shown
    assert "x.test" not in shown
    assert sentences.count("[!]") == 1
    assert sentences.index("900") < sentences.index("[!]")
    assert answer["status"] == "check_citations"
    assert [one["path"] for one in answer["citations"]] == ["Tasks.md"]
    assert "36 hours" not in scripted.prompt()

    scripted.refusal = lambda _: (400, "no such model")
    failed = ibid.run("ask", *scripted.options, "/brief")
    assert "Pay 40 euros" in failed.stdout
    assert "did not sum this up" in failed.stderr
    assert "Tasks" in ibid.run("chat", input="/changes\n").stdout


def test_closed_notes_reach_no_remote_model_and_no_client(ibid, scripted):
    task = f"- [ ] Pay the %s for @zed 📅 {day()}\n"
    notes = {SECRET: "Zzold\n", "Zzprivate/Zed Zzson.md": "---\ntype: person\n---\n"}
    begin(ibid, notes | {"Open.md": "Old.\n", "Zzgone.md": "Away.\n", "Reused.md": "Zzfirst\n"})
    ibid.run("local-only", "add", "Zzprivate")
    ibid.write(SECRET, task % "zzbonus")
    ibid.write("Open.md", task % "rent")
    (ibid.vault / "Zzgone.md").unlink()
    (ibid.vault / "Reused.md").unlink()
    assert "zzbonus" in ibid.run("changes").stdout
    ibid.write("Reused.md", "Second.\n")

    with McpClient(ibid) as client:
        told = [client.call(tool) for tool in ("day_briefing", "recent_changes")]
        told.append(client.call("note_chips", path="Open"))
        client.refused("note_chips", path=SECRET)
    assert all("Pay the rent" in text and "zz" not in text.lower() for text in told)

    ibid.env["FAR_API_KEY"] = "far-key-of-the-test"
    address = ("--address", scripted.url, "--key-variable", "FAR_API_KEY")
    ibid.run("connection", "add", "mistral", *address, "--no-check")
    scripted.reply_to = lambda _: ["Pay the rent [1]."]
    messages = "/brief\n/changes\nWho gets the rent?\n"
    shown = ibid.run("chat", "--model", "@mistral/far", input=messages).stdout
    assert "Zzgone" in shown
    assert len(scripted.requests) == 3
    assert "zz" not in json.dumps(scripted.requests).lower()


def chips(server, path):
    found = server.get(f"vaults/{server.vault}/chips", path=path)
    return {chip["kind"]: chip | {"hash": found["hash"]} for chip in found["chips"]}


def post(server, action, status=200, **body):
    return server.post(f"vaults/{server.vault}/chips/{action}", body, status=status)


def test_a_note_says_what_changed_since_it_was_last_opened(ibid):
    begin(ibid, {"Plan.md": "We sail at nine.\n"})
    with Server(ibid, "--vault", ibid.vault) as server:
        vault = f"vaults/{server.vault}"
        seen = server.get(f"{vault}/chips", path="Plan.md")["hash"]
        post(server, "opened", path="Plan.md", hash=seen)
        assert not chips(server, "Plan.md")
        assert [file.name for file in ibid.vault.iterdir()] == ["Plan.md"]
        for hour in ("ten", "eleven"):
            ibid.write("Plan.md", f"We sail at {hour}.\n")
            eventually(lambda hour=hour: hour in json.dumps(chips(server, "Plan.md")))
        server.post(f"{vault}/files/move", {"moves": [{"from": "Plan.md", "to": "Trip.md"}]})
        changed = chips(server, "Trip.md")["changed"]
        assert [(line["op"], line["text"]) for line in changed["diff"]] == [
            ("removed", "We sail at nine."),
            ("added", "We sail at eleven."),
        ]
        post(server, "opened", path="Trip.md", hash=changed["hash"])
        assert not chips(server, "Trip.md")
        post(server, "opened", 400, path="../Trip.md", hash=seen)
        post(server, "opened", 404, path="Plan.md", hash=seen)

        turn = Chat(server).ask("What changed in my notes?")
        assert "We sail at eleven." in turn["text"]


def test_action_items_become_tasks_and_a_dismissal_lasts_until_there_is_news(ibid, server):
    text = f"""I need to renew my passport. If it rains, I need to stay in.

## Action items
- Order the scanners
- [[Further reading]]
- [ ] Pay the rent 📅 {day(-1)}
"""
    file = server.write("Meeting.md", text)
    found = chips(server, "Meeting.md")
    assert found["due"]["label"] == "1 task overdue"
    items = found["tasks"]["lines"]
    assert [item["text"] for item in items] == ["Renew my passport", "Order the scanners"]
    wish = {"path": "Meeting.md", "starts": [item["span"]["start"] for item in items]}
    post(server, "tasks", 409, hash="outdated", **wish)
    made = post(server, "tasks", hash=found["tasks"]["hash"], **wish)
    assert "- [ ] Order the scanners\n" in file.read_text()
    assert "- [ ] Renew my passport\n" in file.read_text()
    assert "tasks" not in chips(server, "Meeting.md")
    server.post(f"vaults/{server.vault}/changes/{made['change']}/undo")
    assert file.read_text() == text

    post(server, "dismiss", path="Meeting.md", keys=[found["due"]["key"]])
    assert list(chips(server, "Meeting.md")) == ["tasks"]
    file.write_text(text + f"- [ ] Post the letter 📅 {day()}\n")
    assert chips(server, "Meeting.md")["due"]["label"] == "1 overdue, 1 due today"


def test_a_captured_note_is_offered_folders_and_a_disagreeing_one_is_named(ibid):
    stew = "Simmer the lentils with cumin and turmeric.\n"
    backups = "# %s\n\nBackups of the [[Billing database]] are kept for %d days.\n"
    notes = {
        "00 Inbox/Stew.md": stew,
        "00 Inbox/Soup.md": stew + "Add water.\n",
        "Home/Recipes/Dal.md": "Lentils, cumin and turmeric make a dal. Simmer it.\n",
        "Work/Billing database.md": "# Billing database\n\nIt holds the invoices.\n",
        "Work/Runbook.md": backups % ("Runbook", 30),
        "Work/Answers to customers.md": backups % ("Customers", 14),
    }
    begin(ibid, notes | {f"Other/{n}.md": f"Word{n} and more{n}.\n" for n in range(20)})

    def offered(note):
        return {chip["kind"]: chip for chip in ibid.json("chips", note)["chips"]}

    assert [line["lead"] for line in offered("Stew")["folders"]["lines"]] == ["Home/Recipes"]
    assert list(offered("Dal")) == ["related"]
    runbook = offered("Runbook")
    assert runbook["disagrees"]["lines"][0]["text"] == "30 days here, 14 days in Customers"
    assert runbook["related"]["path"] == "Work/Billing database.md"
    ibid.run("config", "set", "contradictions", "off")
    assert "disagrees" not in offered("Runbook")


def test_a_time_is_read_as_people_write_it(ibid):
    times = {
        "at 9.30am": "09:30",
        "11-1pm": "11:00",
        "12:00-13:00": "12:00",
        "2-3pm": "14:00",
        "from 2:30 to 3:30 pm": "14:30",
        "at 4 p.m. sharp": "16:00",
    }
    lines = [f"Meet on {day()} {time}" for time in times] + [f"Pay 9.30 for 2-3 days on {day()}"]
    begin(ibid, {"Plan.md": "\ufeff" + "\r\n\r\n".join(lines)})
    timed, others = facts(ibid, "brief")["sections"]
    assert [line["lead"] for line in timed["lines"]] == list(times.values())
    assert others["total"] == 1
