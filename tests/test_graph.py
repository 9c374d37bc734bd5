"""The graph, the timeline, related notes, and asking about many chosen notes."""

import math
import os
import random
import shutil
from itertools import combinations
from statistics import mean

import pytest
from chatting import Chat
from mcp_client import McpClient
from running_server import Server

NOTES = {
    "Ops/Soak.md": "---\ndate: 2026-03-02\n---\n# Soak\n\nSee [[Rig]], [[Soak]] and [[Missing]].\n"
    "The thermal chamber cycles humidity.\n",
    "Ops/Rig.md": "---\ndate: 2026-03-08\n---\n# Rig\n\nFor [[Soak]]; in [the lab](Lab.md).\n",
    "Ops/Lab.md": "---\ndate: 2026-06-20\n---\n# Lab\n\nRoom four.\n",
    "Ops/Drop.md": "# Drop\n\nAlso needs [[Rig]].\n",
    "Ideas/Oven.md": "# Oven\n\nA thermal chamber that cycles humidity would do.\n",
    "Bread.md": "# Bread\n\nFlour, water, salt.\n",
}
SUBJECTS = ["violin bow rosin string", "glacier moraine crevasse ice", "yeast dough crust flour"]


@pytest.fixture
def small(ibid):
    for path, text in NOTES.items():
        os.utime(ibid.write(path, text), (1_750_000_000, 1_750_000_000))  # 15 June 2025
    return ibid.without_models()


@pytest.fixture
def three_subjects(ibid):
    """Three rings of linked notes, whose names do not sort by ring."""
    rng = random.Random(1)
    for n in range(90):
        words = " ".join(rng.choices(SUBJECTS[n % 3].split(), k=12))
        ibid.write(f"n{n}.md", f"{words}\n\n[[n{(n + 3) % 90}]] [[n{(n + 12) % 90}]]\n")
    return ibid.without_models()


def places(scene):
    return {note["path"]: (note["x"], note["y"]) for note in scene["notes"]}


def pairs(scene, kind="links"):
    return {tuple(scene["notes"][end]["title"] for end in pair) for pair in scene[kind]}


def test_the_graph_has_each_link_between_two_notes(small):
    scene = small.json("graph")
    assert list(places(scene)) == sorted(NOTES)
    assert pairs(scene) == {("Soak", "Rig"), ("Rig", "Soak"), ("Rig", "Lab"), ("Drop", "Rig")}
    assert "Ops: 4 notes; best linked: Ops/Rig.md (4)" in small.run("graph").stdout

    around = small.json("graph", "Soak")
    assert next(iter(places(around).items())) == ("Ops/Soak.md", (0, 0))
    assert ("Soak", "Oven") in pairs(around, "likenesses")
    assert "Bread.md" not in places(around)
    small.write("Far.md", "[[Lab]]\n")
    assert "Far.md" not in small.run("graph", "Soak", "--depth", 2).stdout
    assert "Far.md: through Lab" in small.run("graph", "Soak", "--depth", 3).stdout
    assert "there is no note Nothing" in small.run("graph", "Nothing", status=1).stderr


@pytest.mark.parametrize("mode", [[], ["--topics"]])
def test_the_layout_is_readable_and_stays_put(three_subjects, mode):
    ibid = three_subjects
    scene = ibid.json("graph", *mode)
    before = places(scene)
    points = list(before.values())
    apart = [math.dist(a, b) for a, b in combinations(points, 2)]
    assert min(apart) > 20
    assert mean(math.dist(points[a], points[b]) for a, b in scene["links"]) < mean(apart) / 2

    shutil.rmtree(ibid.home / "indexes")
    assert places(ibid.json("graph", *mode)) == before

    ibid.write("new.md", f"{SUBJECTS[1]} [[n1]]\n")
    (ibid.vault / "n50.md").unlink()
    after = places(ibid.json("graph", *mode))
    new = after.pop("new.md")
    del before["n50.md"]
    assert after == before
    assert math.dist(new, after["n1.md"]) < 150
    assert min(math.dist(new, other) for other in after.values()) > 20


def test_topics_lie_apart_and_need_their_switch(three_subjects):
    ibid = three_subjects
    notes = ibid.json("graph", "--topics")["notes"]
    gaps = [
        math.dist((a["x"], a["y"]), (b["x"], b["y"]))
        for a, b in combinations(notes, 2)
        if a["group"] != b["group"]
    ]
    assert min(gaps) > 90
    timeline = ibid.json("timeline", "--topics")
    lanes = {lane["group"]: lane for lane in timeline["lanes"]}
    for note in timeline["notes"]:
        assert 0 < note["y"] - lanes[note["group"]]["y"] < lanes[note["group"]]["height"]
    assert len(set(places(timeline).values())) == 90

    ibid.run("config", "set", "topics", "off")
    assert "topics are switched off" in ibid.run("graph", "--topics", status=1).stderr
    assert len(ibid.json("graph")["notes"]) == 90


def test_a_dragged_note_keeps_its_place_and_notes_are_found(small):
    small.run("index", "--keyword-only")
    with Server(small, "--vault", small.vault) as server:
        graph = f"vaults/{server.vault}/graph"
        first = places(server.get(graph))
        moved = [{"path": "Bread.md", "x": 900, "y": -40}, {"path": "Gone.md", "x": 0, "y": 0}]
        server.post(f"{graph}/places", {"notes": moved})
        server.post(f"{graph}/places", {"notes": [moved[0] | {"x": 1e300}]}, status=400)
        server.post(f"{graph}/places", {"notes": [{"path": "Bread.md"}]}, status=400)
        assert places(small.json("graph")) == first | {"Bread.md": (900, -40)}
        server.delete(f"{graph}/places")
        assert places(server.get(graph)) == first
        server.get(graph, around="Soak", depth=9, status=400)

        found = server.get(f"{graph}/matches", q="rig")["paths"]
        assert found[0] == "Ops/Rig.md"
        assert sorted(found[1:]) == ["Ops/Drop.md", "Ops/Soak.md"]
        assert server.get(f"{graph}/matches", q="flour chamber")["paths"] == []


def test_the_timeline_goes_by_a_notes_date_or_else_its_last_edit(small):
    def periods(*arguments):
        return [
            (one["label"], one["notes"]) for one in small.json("timeline", *arguments)["periods"]
        ]

    assert periods("--by", "month") == [("June 2025", 3), ("March 2026", 2), ("June 2026", 1)]
    assert periods("--by", "week", "--dated") == [("2 – 8 Mar 2026", 2), ("15 – 21 Jun 2026", 1)]
    assert periods("March 2026") == [("2 Mar 2026", 1), ("8 Mar 2026", 1)]
    assert "Bread.md (last edited)" in small.run("timeline", "2025").stdout
    assert "is no time" in small.run("timeline", "whenever", status=2).stderr


def why(ibid, note):
    return {one["title"]: one["why"] for one in ibid.json("related", note)["related"]}


def test_related_notes_say_why(small):
    reasons = why(small, "Ops/Soak.md")
    assert next(iter(reasons.items()))[0] == "Rig"
    assert reasons.pop("Rig").startswith("Linked both ways")
    assert reasons.pop("Oven").startswith("Also says")
    assert reasons == {"Drop": "Also linked with Rig", "Lab": "Also linked with Rig"}
    assert why(small, "Bread") == {}


def test_with_a_search_model_notes_are_related_with_no_word_in_common(ibid):
    for name, text in {
        "Vet": "Our puppy was vaccinated at the animal clinic.",
        "Pets": "Dogs need rabies shots from a veterinarian.",
        "Tax": "Send the quarterly VAT return.",
        "Git": "Rebase before merging a branch.",
        "Soup": "Simmer leeks with potatoes.",
        "Trip": "Book seats on that night train.",
    }.items():
        ibid.write(f"{name}.md", text)
    ibid.run("index")
    assert why(ibid, "Vet") == {"Pets": "Similar in meaning"}


def test_the_tools_leave_no_trace_of_a_closed_note(small):
    small.write("Zzsecret/Zzplan.md", "# Zzplan\n\n[[Soak]] [[Bread]] thermal chamber humidity\n")

    def told(tools):
        return "\n".join(
            [
                tools.call("related_notes", path="Soak"),
                tools.call("note_graph", path="Soak", depth=3),
                tools.call("note_graph"),
                tools.call("timeline"),
            ]
        )

    with McpClient(small) as tools:
        text = told(tools)
        assert "Bread.md: Also linked with Zzplan" in text
        assert "7 notes and 6 links" in text
        small.run("local-only", "add", "Zzsecret")
        text = told(tools)
        assert "zz" not in text.lower()
        assert "Bread.md:" not in text
        assert "6 notes and 4 links" in text
        assert "there is no note" in tools.refused("related_notes", path="Zzplan")


def test_a_question_about_more_notes_than_can_be_read_searches_just_those(ibid, scripted):
    for n in range(260):
        ibid.write(f"n{n}.md", f"# Crate {n}\n\n" + f"Crate {n} holds spare parts. " * 30)
    ibid.write("n217.md", "# Gearbox\n\nThe gearbox oil is changed every 900 hours.\n")
    ibid.write("Other.md", "# Gearbox oil\n\nThe gearbox oil is changed every 50 hours.\n")
    ibid.without_models().run("index", "--keyword-only")
    with Server(ibid, "--vault", ibid.vault) as server:
        server.put("model", {"name": f"{scripted.url}#scripted"})
        scripted.reply_to = lambda _: ["Noted [1]."]
        for chosen in (range(260), range(100, 260)):
            chat = Chat(server)
            scope = chat.scope(notes=[f"n{n}.md" for n in chosen])
            for question in ("How often is the gearbox oil changed?", "And why is that?"):
                turn = chat.ask(question, scope=scope)
                prompt = str(scripted.requests[-1]["messages"][-1])
                assert "every 900 hours" in prompt
                assert "every 50 hours" not in prompt
                assert 1 <= len(turn["notices"]) <= 2
