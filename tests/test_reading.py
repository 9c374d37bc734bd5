"""The read tools, through the real `ibid mcp`."""

import datetime
import re

import pytest
from mcp_client import McpClient

PLAN = """---
status: active
depends_on: "[[Billing]]"
tags: [ops]
---
# Plan

The soak test runs for 36 hours. See [[Nowhere]].

## Budget

| Item | Cost | State |
|---|--:|---|
| Rope \\| chain | $1,200.50 | open |
| [[Billing|Fees]] | $30 | paid |
| Paint | n/a | open |
| **Total** | $1,230.50 | |

### Risks

Straße is closed.

## Later

Nothing.
"""


@pytest.fixture
def tools(ibid):
    ibid.without_models()
    ibid.write("Work/Plan.md", PLAN)
    ibid.write("Work/Billing.md", "---\nstatus: done\n---\nBilling has a soak test too. #money\n")
    ibid.write("Home.md", "Soak the beans. [[Plan]]\n")
    with McpClient(ibid, "--allow-writes") as client:
        yield client


def paths(text):
    return re.findall(r"^(.+), line \d+:$", text, re.MULTILINE)


def test_search_says_its_filters_and_connections(tools):
    found = tools.call("search_vault", query="soak test")
    assert "Connections: Plan depends on Billing." in found
    assert "36 hours" in found
    assert "Rope" not in found
    tagged = tools.call("search_vault", query="soak #ops")
    assert "Filters: #ops." in tagged
    assert paths(tagged) == ["Work/Plan.md"]
    assert paths(tools.call("search_vault", query="soak", tag="#money")) == ["Work/Billing.md"]
    assert "Home.md" not in tools.call("search_vault", query="soak", folder="work/")
    assert "no folder" in tools.refused("search_vault", query="soak", folder="Play")


def test_a_write_is_seen_by_the_next_read(ibid, tools):
    for number in range(5):
        tools.call("create_note", path=f"New {number}.md", content=f"zebra{number}")
        assert paths(tools.call("search_vault", query=f"zebra{number}"))[0] == f"New {number}.md"
        ibid.write("Home.md", f"okapi{number}")
        assert paths(tools.call("find_text", text=f"kapi{number}")) == ["Home.md"]


def test_parts_of_a_note(tools):
    assert tools.call("read_note", path="plan").endswith(PLAN)
    budget = tools.call("read_note", path="Plan", section="## budget")
    assert budget.endswith(PLAN[PLAN.index("## Budget") : PLAN.index("## Later")])
    assert tools.call("read_note", path="Plan#Budget") == budget
    assert tools.call("read_note", path="Plan", lines="10-22") == budget
    assert "## Budget (lines 10-22)" in tools.call("outline_note", path="Plan")
    assert "Plan, Budget, Risks, Later" in tools.refused("read_note", path="Plan", section="x-ray")
    assert "only 25 lines" in tools.refused("read_note", path="Plan", lines="99-")


def test_going_on_gives_every_byte_once(ibid, tools):
    text = "".join(f"Zeile {n} ü\r\n" for n in range(9000)) + "é " * 90_000 + "\r\nend"
    ibid.write("Long.md", "\ufeff" + text)
    pieces, lines = [], ""
    while lines is not None:
        remark, _, piece = tools.call("read_note", path="Long", lines=lines).partition(":\n")
        pieces.append(piece)
        more = re.search(r'lines="(.+)"', remark)
        lines = more[1] if more else None
    assert len(pieces) > 3
    assert "".join(pieces) == text

    found, skip = [], 0
    while skip is not None:
        page = tools.call("find_text", text=r"^zeile 1\d\d ü$", regex=True, skip=skip)
        found += re.findall(r"line (\d+):\nZeile (\d+) ü(?:\n|$)", page)
        more = re.search(r"skip=(\d+)", page)
        skip = int(more[1]) if more else None
    assert found == [(str(n + 1), str(n)) for n in range(100, 200)]


def test_exact_text(ibid, tools):
    ibid.write("Wide.txt", "one\r\nthe soak again".encode("utf-16"))
    for _ in range(2):  # The second time, most notes are ruled out unread.
        assert len(paths(tools.call("find_text", text="SOAK"))) == 4
        assert paths(tools.call("find_text", text="Soak", match_case=True)) == ["Home.md"]
        assert paths(tools.call("find_text", text="STRAẞE IS")) == ["Work/Plan.md"]
        assert paths(tools.call("find_text", text="[[Billing|")) == ["Work/Plan.md"]
    assert "no regular expression" in tools.refused("find_text", text="(a", regex=True)


def test_a_pattern_that_would_never_end_is_stopped(ibid, tools):
    ibid.write("a.md", "a" * 60 + "!")
    assert "simplify" in tools.refused("find_text", text="(a+)+$", regex=True, path="a.md")


def test_lists(ibid, tools):
    (ibid.vault / "Empty").mkdir()
    ibid.write("map.png", b"\x89PNG")
    listed = tools.call("list_notes").splitlines()
    assert listed == ["3 notes:", "Empty/ (0 notes)", "Work/ (2 notes)", "Home.md", "map.png"]
    assert tools.call("list_notes", property="status=Done").endswith(":\nWork/Billing.md")
    assert tools.call("list_notes", property="depends_on=[[Billing]]").endswith(":\nWork/Plan.md")
    assert tools.call("list_tags").endswith("#money (1)\n#ops (1)")
    assert tools.call("list_properties", name="status").endswith("active (1)\ndone (1)")
    assert "status: active\ndepends_on" in tools.call("list_properties", path="Plan")
    assert paths(tools.call("list_links", path="Plan")) == ["Home.md"]
    assert tools.call("list_links", path="Plan", outgoing=True).splitlines()[1:] == [
        "depends_on: Work/Billing.md",
        "Nowhere (not found)",
        "Work/Billing.md",
    ]


def test_tasks(ibid, tools):
    def day(ahead):
        return datetime.datetime.now().astimezone().date() + datetime.timedelta(ahead)

    def listed(**arguments):
        return re.findall(r"^- \[.\] (\w+)", tools.call("list_tasks", **arguments), re.MULTILINE)

    ibid.write("A.md", f"- [ ] Someday\n- [ ] Next @ines 📅 {day(1)}\n- [x] Done 📅 {day(-2)}\n")
    ibid.write("B.md", f"- [ ] Late for Ines 📅 {day(-1)}\n- [-] Dropped\n")
    assert listed() == ["Late", "Next", "Someday"]
    assert listed(due="overdue") == ["Late"]
    assert listed(due="tomorrow") == ["Next"]
    assert listed(due="none") == ["Someday"]
    assert listed(person="Ines") == ["Late", "Next"]
    assert listed(status="all", path="A") == ["Done", "Next", "Someday"]
    assert "due is" in tools.refused("list_tasks", due="whenever")


def test_tables(ibid, tools):
    summed = tools.call("read_table", path="Plan", sum="cost")
    assert "sum 1230.5, average 615.25" in summed
    assert "no one number: 1 row. Left out, being totals: 1 row." in summed
    chosen = tools.call("read_table", path="Plan", where="State = open and Cost > 1000")
    assert chosen.startswith("Matching: 1 of 4 rows")
    assert chosen.endswith("| Rope \\| chain | $1,200.50 | open |")
    assert "Item | Cost | State" in tools.refused("read_table", path="Plan", sum="Price")

    ibid.write("a.csv", 'Name;Note;Betrag\nA;"x;y";1.200\n;;2,5\nR and D;;-3\n')
    assert "sum 1199.5" in tools.call("read_table", path="a.csv", sum="Betrag")
    assert "sum -3" in tools.call("read_table", path="a.csv", sum="3", where="name = R and D")
    rows = "<tr><th>A<th>B<th>N<tr><td><td><td>4<tr><td colspan=2>wide<td><b>5</b>"
    ibid.write("a.html", f"<table><tr><td>x</table><table>{rows}</table>")
    assert "2 rows: A | B | N" in tools.call("read_table", path="a.html")
    assert "sum 9" in tools.call("read_table", path="a.html", table=2, sum="N")


def test_time_and_arithmetic(tools):
    today = datetime.datetime.now().astimezone().date()
    assert str(today - datetime.timedelta(1)) in tools.call("current_time", day="yesterday")
    assert tools.call("calculate", expression="0.1 + 0.2") == "= 0.3"
    assert "ask_user" not in tools.tools()


def test_nothing_of_a_closed_or_ignored_note_shows(ibid, tools):
    """Every result is the same with them as without."""
    calls = [
        ("search_vault", {"query": "soak test", "limit": 2}),
        ("search_vault", {"query": "what depends on Billing"}),
        ("find_text", {"text": "soak"}),
        ("find_text", {"text": "s.ak", "regex": True}),
        ("list_notes", {}),
        ("list_notes", {"recent": True}),
        ("list_notes", {"tag": "ops"}),
        ("list_links", {"path": "Plan"}),
        ("list_links", {"path": "Plan", "outgoing": True}),
        ("list_tags", {}),
        ("list_properties", {}),
        ("list_properties", {"name": "status"}),
        ("list_tasks", {}),
    ]
    before = [tools.call(name, **arguments) for name, arguments in calls]
    secret = (
        '---\nstatus: hush\nhush: 1\ndepends_on: "[[Billing]]"\n---\n'
        "soak test soak test [[Plan]] #ops #hush\n\n- [ ] hush\n"
    )
    ibid.write(".ibidignore", "Ignored/\n")
    for folder in ("Closed", "Ignored"):
        for name in ("Nowhere", "One", "Two"):
            ibid.write(f"{folder}/{name}.md", secret)
        ibid.write(f"{folder}/hush.png", b"\x89PNG")
    ibid.write("Assistant memory.md", secret)
    ibid.run("config", "set", "ai", "off", "--vault", ibid.vault / "Closed")
    for (name, arguments), was in zip(calls, before, strict=True):
        now = tools.call(name, **arguments)
        assert not re.search("hush|Closed|Ignored|memory", now)
        # Scores, and which filters can be trusted, depend on the whole index.
        assert paths(now) if name == "search_vault" else now == was
    for path in ("Closed/One.md", "Ignored/One.md", "One", "Assistant memory.md"):
        for name in ("read_note", "outline_note", "list_links", "read_table", "note_versions"):
            assert "hush" not in tools.refused(name, path=path)
    for folder in ("Closed", "closed", "Ignored"):
        tools.refused("list_notes", folder=folder)


def test_the_quotes_in_a_saved_answer_are_not_shown(ibid, tools):
    ibid.write("Kept.md", "---\ntype: saved-answer\nquote: hush [[Plan]]\n---\nIt is 36.\n")
    assert "It is 36." in tools.call("read_note", path="Kept")
    for name, arguments in [
        ("read_note", {"path": "Kept", "lines": "1-3"}),
        ("list_properties", {"path": "Kept"}),
        ("list_links", {"path": "Plan"}),
        ("find_text", {"text": "hus"}),
        ("search_vault", {"query": "hush"}),
    ]:
        assert "hush" not in tools.call(name, **arguments)
