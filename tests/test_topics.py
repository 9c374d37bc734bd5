"""Topics, and the background work that keeps them."""

import fcntl
import json
import random
import time

import pytest
from mcp_client import McpClient
from running_server import eventually

SUBJECTS = {
    "bread": "sourdough flour crust oven starter dough loaf rye",
    "boats": "sailing rudder anchor harbour mast keel tide mooring",
    "taxes": "invoice receipt refund accountant deduction ledger audit payroll",
}
FILLER = "today thing good week note maybe later again really work time place idea plan"


def write_notes(ibid, subjects=SUBJECTS, each=12, folder=""):
    """Neither a name nor a link tells what a note is about."""
    rng = random.Random(1)
    groups = {}
    for subject, words in subjects.items():
        main, *others = words.split()
        for _ in range(each):
            text = [main, main, *rng.sample(others, 4), *rng.sample(FILLER.split(), 6)]
            rng.shuffle(text)
            path = f"{folder}{rng.getrandbits(40)}{len(subjects)}.md"
            ibid.write(path, ", ".join(text) + ".\n")
            groups.setdefault(subject, set()).add(path)
    return groups


def topics(ibid):
    return [json.loads(line) for line in ibid.run("topics", "--json").stdout.splitlines()]


def members(topic):
    return {note["path"] for note in topic["notes"]}


def by_id(ibid):
    return {topic["id"]: (topic["label"], members(topic)) for topic in topics(ibid)}


def stored(ibid):
    return list(ibid.home.rglob("topics.insight"))


def test_notes_without_links_or_a_model_are_grouped_by_their_words(ibid):
    groups = write_notes(ibid.without_models())
    ibid.write("Stray.md", "Xylophone.")
    found = topics(ibid)
    assert {topic["keywords"][0]: members(topic) for topic in found} == {
        SUBJECTS[subject].split()[0]: paths for subject, paths in groups.items()
    }
    assert not {word for topic in found for word in topic["keywords"][:3]} & set(FILLER.split())
    assert "shared words; 1 note in none" in ibid.run("topics").stderr
    assert set(ibid.run("topics", "Sourdough").stdout.split()) >= groups["bread"]
    assert "no topic" in ibid.run("topics", "xylophone", status=1).stderr


def test_links_alone_make_topics(ibid):
    ibid.without_models()
    for first in (10, 20):
        for n in range(4):
            ibid.write(f"{first + n}.md", f"[[{first + (n + 1) % 4}]] [[{first + (n + 2) % 4}]]")
    found = topics(ibid)
    assert sorted(sorted(members(topic)) for topic in found) == [
        [f"{first + n}.md" for n in range(4)] for first in (10, 20)
    ]
    assert all(topic["label"] for topic in found)


def test_meaning_joins_notes_that_share_no_word(ibid):
    pets = ["The puppy barked.", "Dogs love bones.", "A terrier on a leash.", "My labrador growls."]
    sky = ["Jupiter has moons.", "A distant galaxy.", "Planets orbit stars.", "Telescope, comet."]
    for n, text in enumerate(pets + sky):
        ibid.write(f"{n}.md", text)
    assert topics(ibid) == []
    ibid.run("index")
    assert sorted(sorted(members(topic)) for topic in topics(ibid)) == [
        [f"{first + n}.md" for n in range(4)] for first in (0, 4)
    ]


@pytest.mark.parametrize(
    ("sentence", "keyword"),
    [
        ("A configuração não é {}.", "configuração"),
        ("Die Übergabe ist auch {}.", "Übergabe"),
        ("Это уже бюджет {}.", "бюджет"),
        ("これはデータベースについてです{}。", "データベース"),
        ("{}。预算。", "预算"),
        ("It is in New York, {}.", "York"),
        ("The Service Worker is {}.", "Service Worker"),
    ],
)
def test_keywords_are_spelled_as_the_notes_spell_them(ibid, sentence, keyword):
    write_notes(ibid.without_models(), each=4)
    for n in range(4):
        ibid.write(f"{n}.md", sentence.format(n))
    (topic,) = (topic for topic in topics(ibid) if "0.md" in members(topic))
    assert topic["keywords"] == [keyword]


def test_small_edits_move_nothing_else_and_a_new_subject_gets_a_topic(ibid):
    groups = write_notes(ibid.without_models())
    before = by_id(ibid)
    edited, renamed, deleted, rewritten = sorted(groups["bread"])[:4]
    ibid.write(edited, (ibid.vault / edited).read_text() + "Bought an anchor.")
    (ibid.vault / renamed).rename(ibid.vault / "Renamed.md")
    (ibid.vault / deleted).unlink()
    ibid.write(rewritten, SUBJECTS["taxes"])
    ibid.write("New.md", SUBJECTS["boats"])
    for label, paths in before.values():
        paths -= {renamed, deleted, rewritten}
        paths.add({"Sou": "Renamed.md", "Sai": "New.md", "Inv": rewritten}[label[:3]])
    after = by_id(ibid)
    assert after == before

    bees = write_notes(ibid, {"bees": "hive honey queen swarm pollen wax"}, each=4)["bees"]
    grown = by_id(ibid)
    (new,) = grown.keys() - after.keys()
    assert grown.pop(new)[1] == bees
    assert grown == after


def test_the_tool_knows_nothing_of_closed_notes(ibid):
    groups = write_notes(ibid.without_models())
    secrets = {"a": "zzloan sourdough flour crust oven dough", "b": "zzaffair zza zzb zzc zzd"}
    write_notes(ibid, secrets, each=14, folder="Zz/")
    assert "zzloan" in str(topics(ibid))
    ibid.run("local-only", "add", "Zz")
    with McpClient(ibid) as tools:
        listed = tools.call("list_topics")
        assert "zz" not in listed.lower()
        assert listed.startswith("3 topics") and listed.count("12 notes") == 3
        assert set(tools.call("list_topics", topic="sailing").splitlines()[1:]) == groups["boats"]
        tools.refused("list_topics", topic="zzloan")


def test_the_store_is_disposable(ibid):
    groups = write_notes(ibid.without_models())
    ibid.run("index", "--keyword-only")
    assert "0 of 36 done" in ibid.run("status").stdout
    ibid.run("index")
    (job,) = (job for job in ibid.json("status")["jobs"] if job["name"] == "topics")
    assert job["done"] == job["total"] == 36
    before = by_id(ibid)
    stored(ibid)[0].write_bytes(b"damaged" * 1000)
    assert by_id(ibid) == before

    gone = min(groups["bread"])
    (ibid.vault / gone).unlink()
    ibid.run("purge", "--yes", gone)
    assert stored(ibid) == []

    assert len(topics(ibid)) == 3
    ibid.run("config", "set", "topics", "off")
    assert stored(ibid) == []
    assert "switched off" in ibid.run("topics", status=1).stderr
    ibid.run("index")
    assert stored(ibid) == []


def test_the_app_finds_them_unasked_but_not_during_a_question(ibid, server):
    (ibid.home / "runtime").mkdir(mode=0o700, exist_ok=True)
    with (ibid.home / "runtime/foreground.lock").open("a+") as question:
        fcntl.lockf(question, fcntl.LOCK_SH)
        groups = write_notes(ibid)
        eventually(lambda: len(server.tree()["notes"]) == 36)
        edition = server.get("state")["vaults"][0]["insight"]
        time.sleep(2)
        assert "0 of 36 done" in ibid.run("status").stdout
    eventually(lambda: server.get("state")["vaults"][0]["insight"] > edition and stored(ibid))

    route = f"vaults/{server.vault}/topics"
    listed = server.get(route, notes=2)
    assert [(topic["count"], len(topic["notes"])) for topic in listed["topics"]] == [(12, 2)] * 3
    assert members(server.get(f"{route}/{listed['topics'][0]['id']}")) in groups.values()
    server.get(f"{route}/nothing", status=404)

    server.put("settings/topics", {"value": "off"})
    assert server.get(route)["topics"] == []
    eventually(lambda: not stored(ibid))
