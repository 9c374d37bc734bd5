"""Renaming, moving, deleting and arranging files, by the tools and by hand."""

import random
import shutil
from collections import Counter
from pathlib import PurePosixPath

import pytest
from chatting import Chat
from mcp_client import McpClient
from running_server import Server, eventually
from scripted_model import Call


def contents(ibid):
    """Each file's bytes, and None for each folder."""
    return {
        str(path.relative_to(ibid.vault)): path.read_bytes() if path.is_file() else None
        for path in ibid.vault.rglob("*")
    }


def fill(ibid, files):
    for path, content in files.items():
        ibid.write(path, content)


def by_hand(server, action, status=200, **body):
    return server.post(f"vaults/{server.vault}/files/{action}", body, status=status)


def move(server, old, new, **options):
    return by_hand(server, "move", moves=[{"from": old, "to": new}], **options)


def undo(server, done):
    server.post(f"vaults/{server.vault}/changes/{done['change']}/undo")


@pytest.fixture
def tools(ibid):
    with McpClient(ibid.without_models(), "--allow-writes") as client:
        yield client


def test_a_rename_mends_every_file_and_names_no_hidden_one(ibid, tools):
    fill(
        ibid,
        {
            ".ibidignore": "private/\n*.png\n",
            ".obsidian/templates.json": '{"folder": "Templates"}',
            "Work/Plan.md": "![](chart.png) [[Home]]",
            "Work/chart.png": b"\x89PNG",
            "Home.md": "\ufeff[[Plan#Cost|the plan]]\r\n`[[Plan]]`",
            "site.html": '<nav><a href="Work/Plan.md">Plan</a></nav><p>Hello</p>',
            "private/Diary.md": "[[Plan]] [x](../Work/Plan.md)",
            "private/Latin.md": b"caf\xe9 [[Plan]]",
            "Templates/Meeting.md": "[[Plan]]",
            "Old.md": b"caf\xe9 [[Plan]]",
        },
    )
    before = contents(ibid)
    text = tools.call("rename_note", **{"from": "Plan", "to": "Done/Road map"})
    assert "6 links in 5 notes" in text and "Old.md (not UTF-8), 1 other file" in text
    assert not any(word in text for word in ("private", "Diary", "Latin", "Meeting"))
    assert contents(ibid) == {
        **{path: content for path, content in before.items() if path != "Work/Plan.md"},
        "Done": None,
        "Done/Road map.md": b"![](../Work/chart.png) [[Home]]",
        "Home.md": "\ufeff[[Road map#Cost|the plan]]\r\n`[[Plan]]`".encode(),
        "site.html": b'<nav><a href="Done/Road%20map.md">Plan</a></nav><p>Hello</p>',
        "private/Diary.md": b"[[Road map]] [x](../Done/Road%20map.md)",
        "Templates/Meeting.md": b"[[Road map]]",
    }
    ibid.run("undo")
    assert contents(ibid) == before


def test_what_a_new_name_means(ibid, tools):
    fill(ibid, {"a/n.md": "x", "b/o.md": '<video src="../clip.mp4"></video>', "clip.mp4": b"\0"})
    for old, to, new in [
        ("a/n.md", "Node.js", "a/Node.js.md"),
        ("a/Node.js.md", "b", "b/Node.js.md"),
        ("b/Node.js.md", "c/", "c/Node.js.md"),
        ("c/Node.js.md", "n.md", "n.md"),
        ("n.md", "N", "N.md"),
        ("clip.mp4", "b/film", "b/film.mp4"),
    ]:
        tools.call("rename_note", **{"from": old, "to": to})
        assert new in contents(ibid) and old not in contents(ibid)
    tools.call("move_notes", paths=["N", "o"], folder="d")
    assert (ibid.vault / "d/o.md").read_text() == '<video src="../b/film.mp4"></video>'


def test_a_refused_move_changes_nothing(ibid, tools):
    fill(
        ibid,
        {
            ".ibidignore": "private/\nkept/secret.md\n",
            ".obsidian/templates.json": '{"folder": "Templates"}',
            "a.md": "[[b]]",
            "b.md": "b",
            "key.pem": "key",
            "logins.csv": "name,password\nme,x\n",
            "private/p.md": "p",
            "Templates/t.md": "t",
            "open/secret.md": "s",
        },
    )
    before = contents(ibid)
    for old, to, reason in [
        ("b.md", "A.md", "already exists"),
        ("b.md", "c#d", "cannot hold that name"),
        ("b.md", "c\nd", "control character"),
        ("b.md", "../b.md", "inside the vault"),
        ("b.md", ".trash/", "hidden"),
        ("b.md", "private/b", "ignored"),
        ("b.md", "Templates/", "left out"),
        ("b.md", "a.md/b.md", "is a file"),
        ("private/p.md", "p.md", "ignored"),
        ("Templates/t.md", "t.md", "left out"),
        ("key.pem", "key.md", "another kind"),
        ("logins.csv", "logins.md", "another kind"),
        ("open", "kept", "ignored"),
        ("open", "open/inner", "into itself"),
    ]:
        assert reason in tools.refused("rename_note", **{"from": old, "to": to}), (old, to)
    assert contents(ibid) == before


def test_a_folder_moves_without_what_is_ignored(ibid, tools):
    fill(
        ibid,
        {
            "a/.ibidignore": "secret.md",
            "a/secret.md": "[x](n.md)",
            "a/n.md": "[x](deep/m.md) [y](secret.md)",
            "a/deep/m.md": "[x](../../top.md)",
            "top.md": "[[a/n]] [[m]]",
        },
    )
    tools.call("create_folder", path="a/empty")
    before = contents(ibid)
    text = tools.call("rename_folder", **{"from": "a", "to": "x/b"})
    assert "2 ignored, excluded or hidden files stay" in text and "secret" not in text
    assert contents(ibid) == {
        **dict.fromkeys(["a", "x", "x/b", "x/b/deep", "x/b/empty"]),
        "a/.ibidignore": b"secret.md",
        "a/secret.md": b"[x](../x/b/n.md)",
        "x/b/n.md": b"[x](deep/m.md) [y](../../a/secret.md)",
        "x/b/deep/m.md": b"[x](../../../top.md)",
        "top.md": b"[[x/b/n]] [[m]]",
    }
    ibid.run("undo")
    assert contents(ibid) == before


def test_deleting_asks_and_can_be_taken_back(ibid, server, tools):
    fill(ibid, {"a.md": "a", "b.png": b"\0b", "f/c.md": "c", "f/.hidden": "h", "g/d/e.md": "e"})
    before = contents(ibid)
    assert "delete_folder" in tools.refused("delete_note", path="f")
    tools.approved(server, "delete_note", path="a", more=["b.png", "a.md"])
    assert "1 ignored, excluded or hidden file stays" in tools.approved(
        server, "delete_folder", path="f"
    )
    deleted = by_hand(server, "delete", paths=["g", "g/d/e.md"])
    assert contents(ibid) == {"f": None, "f/.hidden": b"h"}
    undo(server, deleted)

    ibid.write(".ibidignore", "b.png")
    listed = tools.call("list_deleted")
    assert "f/c.md" in listed and "b.png" not in listed
    (ibid.vault / ".ibidignore").unlink()
    taken = ibid.write("a.md", "another")
    assert "already exists" in tools.refused("restore_note", path="a")
    taken.unlink()
    tools.call("restore_note", path="a")
    tools.call("restore_note", path="f")
    by_hand(server, "restore", paths=["b.png"])
    assert contents(ibid) == before
    assert server.get(f"vaults/{server.vault}/deleted") == {"files": []}


def test_the_arrangement_follows_moves_and_undoes_fact_by_fact(ibid, server, tools):
    fill(ibid, {"f/a.md": "a", "f/b.md": "b", "f/c.md": "c", "pictures/p.png": b"\0"})
    first = by_hand(server, "pin", path="f/a.md", pinned=True)
    tools.call("pin_note", path="b")
    tools.call("order_folder", path="f", names=["c", "f/b.md", "a"])
    assert "emoji" in tools.refused("set_folder_icon", path="f", icon="rocket")
    undo(server, first)
    with server.open("GET", "/api/events") as events:
        tools.call("set_folder_icon", path="f", icon="👩🏽‍🚀")
        eventually(lambda: events.readline() == b"event: notes\n")
    by_hand(server, "folder", path="new/inner")
    start = server.get(f"vaults/{server.vault}/moves")
    assert start["moves"] == []

    move(server, "f/b.md", "f/z.md")
    move(server, "f/a.md", "a.md")
    last = move(server, "f", "g")
    assert server.tree()["arrangement"] == {
        "empty_folders": ["new/inner"],
        "pins": [{"path": "g/z.md", "folder": False}],
        "icons": {"g": "👩🏽‍🚀"},
        "orders": {"g": ["c.md", "z.md"]},
    }
    undo(server, last)
    assert server.tree()["arrangement"]["icons"] == {"f": "👩🏽‍🚀"}
    moves = server.get(f"vaults/{server.vault}/moves", after=start["latest"])["moves"]
    assert [to for old, to in moves if old[2:] in ("b.md", "z.md")] == [
        "f/z.md",
        "g/z.md",
        "f/z.md",
    ]
    move(server, "gone.md", "x.md", status=404)
    by_hand(server, "move", moves=[{"from": 1}], status=400)


def test_staged_changes_and_closed_notes_are_mended(ibid, server, scripted):
    fill(ibid, {"Plan.md": "The plan.", "Home.md": "[[Plan]]"})
    closed = server.write("Shut/Diary.md", "[[Plan]] swordfish")
    inner = server.post("vaults", {"root": str(closed.parent)})["id"]
    server.put("settings/ai", {"value": "off"}, vault=inner)
    server.put("model", {"name": f"{scripted.url}#scripted"})
    scripted.replies = [
        [Call("create_note", path="New.md", content="[x](Plan.md)")],
        [Call("rename_note", **{"from": "Plan", "to": "a/Second"})],
        [Call("rename_note", **{"from": "a", "to": "b"})],
        [Call("rename_note", **{"from": "b/Second.md", "to": "Third"})],
        ["Ready."],
    ]
    Chat(server).change("Tidy up", "allow", review=True)
    assert not any(word in scripted.prompt() for word in ("Diary", "Shut", "swordfish"))
    assert {path: text.strip() for path, text in contents(ibid).items() if text} == {
        "b/Third.md": b"The plan.",
        "Home.md": b"[[Third]]",
        "New.md": b"[x](b/Third.md)",
        "Shut/Diary.md": b"[[Third]] swordfish",
    }


def test_logseq_links_follow_a_title_that_the_name_gave(ibid, tools):
    fill(
        ibid,
        {
            "logseq/config.edn": "{}",
            "pages/work___plan.md": "- a",
            "pages/x.md": "title:: Fixed\n\n- b",
            "pages/n.md": "- [[work/plan]] [[Fixed]]",
        },
    )
    tools.call("rename_note", **{"from": "pages/work___plan.md", "to": "work___goals"})
    tools.call("rename_note", **{"from": "pages/x.md", "to": "y"})
    assert (ibid.vault / "pages/n.md").read_text() == "- [[work/goals]] [[Fixed]]"


@pytest.mark.parametrize("name", ["foam-docs", "kepano", "logseq-docs"])
def test_real_vaults_keep_their_links_through_random_moves(ibid, real_vault, name):
    shutil.copytree(real_vault(name), ibid.vault, dirs_exist_ok=True)
    ibid.without_models().run("index", "--keyword-only")
    original = contents(ibid)
    chance = random.Random(5)
    with Server(ibid, "--vault", ibid.vault) as server:

        def linkers(path):
            found = server.get(f"vaults/{server.vault}/backlinks", path=path)
            return Counter(span["path"] for span in found["backlinks"])

        notes = eventually(lambda: [p for p in server.tree()["notes"] if p.endswith(".md")])
        before = {path: linkers(path) for path in notes}
        linked = [path for path in notes if 0 < before[path].total() < 200]
        now = {path: path for path in server.tree()["notes"]}
        done = []
        for step in range(3):
            moves = []
            for number, path in enumerate(chance.sample(linked, min(8, len(linked)))):
                own, other = PurePosixPath(now[path]), PurePosixPath(chance.choice(linked))
                new_name = chance.choice([own.name, other.name, f"Né ({step}.{number}).md"])
                now[path] = f"moved {step}/{number}/{new_name}"
                moves.append({"from": str(own), "to": now[path]})
            done.append(by_hand(server, "move", moves=moves))
        assert all(", and update " in change["summary"] for change in done)
        eventually(lambda: set(server.tree()["notes"]) == set(now.values()))
        for path in linked:
            expected = Counter({now[source]: count for source, count in before[path].items()})
            assert linkers(now[path]) == expected, path
        for change in reversed(done):
            undo(server, change)
    assert contents(ibid) == original


def close(server, folder):
    inner = server.post("vaults", {"root": str(server.ibid.vault / folder)})["id"]
    server.put("settings/ai", {"value": "off"}, vault=inner)


def test_a_mended_link_never_tells_where_a_hidden_note_is(ibid, server, tools):
    links = "[[Diary]] [[Salary]] [[Nick]] [[Shut/Diary]]"
    fill(
        ibid,
        {
            ".ibidignore": "private/",
            "private/Salary.md": "[[Diary]]",
            "Shut/Diary.md": "d",
            "Shut/Real name.md": "---\naliases: [Nick]\n---\n",
            "Home.md": links,
            "Assistant memory.md": links,
        },
    )
    close(server, "Shut")
    for name in ("Diary", "Salary", "Nick"):
        ibid.write("x.md", name)
        tools.call("rename_note", **{"from": "x.md", "to": name})
    assert contents(ibid)["Home.md"] == contents(ibid)["Assistant memory.md"] == links.encode()
    assert contents(ibid)["private/Salary.md"] == b"[[Shut/Diary]]"


def test_a_closed_folder_is_not_opened_by_moving_it(ibid, server):
    fill(ibid, {"a/Shut/Diary.md": "d", "a/Shut up/n.md": "n"})
    close(server, "a/Shut")
    for folder in ("a", "a/Shut"):
        assert "AI is off" in str(move(server, folder, "b", status=400))
    move(server, "a/Shut up", "b")
    move(server, "a/Shut/Diary.md", "Diary.md")


def test_the_tree_sees_a_folder_that_another_program_made(ibid, server):
    (ibid.vault / "made").mkdir()
    eventually(lambda: server.tree()["arrangement"]["empty_folders"] == ["made"])
    assert server.tree()["skipped"] == []


@pytest.mark.parametrize(
    ("written", "line_end"),
    [("a/Bob's é.md", "\r\n"), ('"a/Bob\'s é.md"', "\n"), ("'a/Bob''s é.md'", "\n")],
)
def test_a_saved_answer_follows_its_sources(ibid, tools, written, line_end):
    def answer(folder, path, passage):
        text = f"""\ufeff---
type: saved-answer
question: Où?
scope:
  vaults: ["."]
  folder: {folder}
  notes:
    - path: {path}
    - {{path: "a/Bob's é.md", vault: /elsewhere}}
citations:
  - path: {path} # mine
    passage: "{passage}"
---
Text
"""
        return text.replace("\n", line_end).encode()

    source = "See [it](../Plan.md) and [[Plan]]."
    fill(
        ibid, {"a/Bob's é.md": source, "Plan.md": "p", "q/Answer.md": answer("a", written, source)}
    )
    tools.call("rename_folder", **{"from": "a", "to": "b"})
    assert contents(ibid)["q/Answer.md"] == answer('"b"', '"b/Bob\'s é.md"', source)
    tools.call("rename_note", **{"from": "q/Answer.md", "to": "/"})
    assert contents(ibid)["Answer.md"] == answer('"b"', '"b/Bob\'s é.md"', source)
    tools.call("rename_note", **{"from": "Plan", "to": "b/Map"})
    source = "See [it](Map.md) and [[Map]]."
    assert contents(ibid)["b/Bob's é.md"] == source.encode()
    assert contents(ibid)["Answer.md"] == answer('"b"', '"b/Bob\'s é.md"', source)
