"""Filters, connections and panels, through the real program."""

import os
from datetime import datetime, time, timedelta, timezone

import pytest


@pytest.fixture
def notes(ibid):
    ibid.write("Ontology.md", "---\ntype: ontology\n---\n## Link types\n- depends_on / needed_by\n")
    ibid.write("Ledger.md", "---\nneeded_by: '[[Payouts]]'\n---\nKeeps the balances.\n")
    ibid.write("Invoices.md", "---\ndepends_on: '[[Ledger]]'\n---\nPrints each month.\n")
    ibid.write("Payouts.md", "Sends money on.\n")
    ibid.write("People/Ada Byron.md", "---\naliases: [Countess]\n---\nShe likes engines.\n")
    ibid.write("2026-03-04.md", "The cache holds 4 GB, says @ada. #ops/cache\n\nIt rained.\n")
    ibid.write("Laptop.md", "The cache holds 16 MB. #home\n\n[[Countess]] pays on 4 March 2026.\n")
    return ibid.without_models()


def cited(answer):
    return {citation["path"] for citation in answer["citations"]}


def test_a_tag_narrows_the_answer_or_is_said_to_be_dropped(notes):
    answer = notes.json("ask", "How much does the cache hold? #ops")
    assert cited(answer) == {"2026-03-04.md"}
    assert answer["filters"] == [{"kind": "tag", "label": "#ops", "applied": True}]
    assert [chip["value"] for chip in answer["mentions"]][0] == "Ada Byron"

    answer = notes.json("ask", "Who keeps the balances? #ops")
    assert cited(answer) == {"Ledger.md"}
    assert answer["filters"] == [{"kind": "tag", "label": "#ops", "applied": False}]


def test_linked_notes_reach_the_model_with_their_connections(notes, scripted):
    scripted.replies = [["Invoices and Payouts do [1]."]]
    answer = notes.json("ask", *scripted.options, "What depends on the ledger?")
    assert {
        (link["from"]["title"], link["type"], link["to"]["title"]) for link in answer["connections"]
    } == {("Invoices", "depends on", "Ledger"), ("Ledger", "needed by", "Payouts")}
    assert "Invoices depends on Ledger." in scripted.prompt()


@pytest.mark.parametrize("hours", [-11, 13])
def test_a_day_begins_at_the_users_own_midnight(ibid, hours):
    zone = timezone(timedelta(hours=hours))
    ibid.without_models().env["TZ"] = f"LOCAL{-hours:+}"
    midnight = datetime.combine(datetime(2026, 3, 4), time(), zone).timestamp()
    for name, seconds in {"Before": -60, "Early": 60, "Late": 86_340, "After": 86_460}.items():
        file = ibid.write(f"{name}.md", f"Some words on {name}.\n")
        os.utime(file, (midnight + seconds, midnight + seconds))
    assert cited(ibid.json("ask", "What did I edit on 2026-03-04?")) == {"Early.md", "Late.md"}


def test_the_panels_list_people_tags_and_days(notes, server):
    server.write("Later.md", "---\ndate: 2026-03-09\n---\nAsk @ada.byron. #Ops\n")

    def get(panel, **query):
        return server.get(f"vaults/{server.vault}/{panel}", **query)

    def paths(found):
        return [mention["path"] for mention in found["mentions"]]

    (person,) = get("people")["people"]
    assert (person["path"], person["mentions"]) == ("People/Ada Byron.md", 3)
    assert paths(get("people", name="countess")) == ["Laptop.md", "Later.md", "2026-03-04.md"]
    get("people", name="Nobody", status=404)

    assert get("tags")["tags"][0] == {"name": "ops", "notes": 2}
    assert paths(get("tags", name="ops")) == ["Later.md", "2026-03-04.md"]

    assert get("calendar", month="2026-03")["days"] == [
        {"date": "2026-03-04", "notes": 2},
        {"date": "2026-03-09", "notes": 1},
    ]
    day = get("calendar", date="2026-03-04")
    assert (day["daily"], paths(day)) == ("2026-03-04.md", ["Laptop.md", "2026-03-04.md"])
    get("calendar", date="2026-02-30", status=400)

    (notes.vault / "Later.md").unlink()
    server.write("Other.md", "Nothing.\n")
    assert paths(get("tags", name="ops")) == ["2026-03-04.md"]
