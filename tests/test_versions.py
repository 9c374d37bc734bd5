"""Earlier versions of notes, and forgetting a note."""

import contextlib
import ctypes
import re
import sqlite3
import sys
from pathlib import Path

import pytest
from chatting import Chat
from conftest import MODELS
from mcp_client import McpClient
from pdfs import pdf, scanned, text
from running_server import Server
from scripted_model import Call

MARKER = "quokkaberry"


@pytest.fixture(autouse=True)
def own_trash(ibid, tmp_path):
    ibid.without_models().env["XDG_DATA_HOME"] = str(tmp_path / "xdg")


def index(ibid):
    ibid.run("index", "--keyword-only")


def listed(ibid, *note):
    return ibid.json("versions", *note)["versions"]


def history(ibid, note):
    return [
        (version["by"], ibid.json("versions", note, version["id"])["text"])
        for version in listed(ibid, note)
    ]


def zstd_frames(data):
    zstd = ctypes.CDLL(str(next(Path(sys.prefix, "lib").glob("libzstd.[sd]*"))))
    room = ctypes.create_string_buffer(100_000)
    for magic in re.finditer(rb"\x28\xb5\x2f\xfd", data):
        rest = data[magic.start() :]
        packed = zstd.ZSTD_findFrameCompressedSize(rest, ctypes.c_size_t(len(rest)))
        sizes = ctypes.c_size_t(len(room)), ctypes.c_size_t(max(packed, 0))
        yield room[: max(zstd.ZSTD_decompress(room, sizes[0], rest, sizes[1]), 0)]


def holders(ibid, word=MARKER):
    """The files of IBID_HOME that have the word, plainly or in a zstd frame."""

    def has_it(data):
        return any(word.encode() in piece.lower() for piece in [data, *zstd_frames(data)])

    files = [file for file in ibid.home.rglob("*") if file.is_file()]
    return {file.suffix or file.name for file in files if has_it(file.read_bytes())}


def test_outside_edits_moves_and_deletions(ibid):
    first = b"\xef\xbb\xbfone\r\ntwo"
    note = ibid.write("a.md", first)
    index(ibid)
    assert not listed(ibid)
    note.touch()
    assert listed(ibid, "a") == []
    ibid.write("a.md", "second")
    index(ibid)
    note = note.rename(ibid.vault / "b.md")
    assert history(ibid, "b.md") == [("outside", first.decode())]
    assert listed(ibid) == []

    note.unlink()
    [gone] = listed(ibid)
    assert (gone["path"], gone["deleted"]) == ("b.md", True)
    oldest = listed(ibid, "b")[-1]["id"]
    with ibid.start("versions", "b", oldest, encoding=None) as printing:
        assert printing.communicate()[0] == first
    ibid.run("versions", "b", oldest, "--restore")
    assert note.read_bytes() == first
    assert listed(ibid) == []
    ibid.run("versions", "b", "999", "--restore", status=1)
    ibid.run("versions", "never.md", status=1)


def test_a_change_is_kept_once_and_can_be_restored_by_a_tool(ibid):
    ibid.write("a.md", "one\r\n")
    with McpClient(ibid, "--allow-writes") as tools:
        tools.call("edit_note", path="a", old="one", new="two")
        tools.call("rename_note", **{"from": "a.md", "to": "b.md"})
        [id] = re.findall(r"version (\d+): .*MCP client", tools.call("note_versions", path="b"))
        assert tools.call("note_versions", path="b", version=id).endswith("one\r\n")
        tools.call("restore_version", path="b", version=id)
    assert (ibid.vault / "b.md").read_bytes() == b"one\r\n"
    assert history(ibid, "b") == [("mcp", "two\r\n"), ("mcp", "one\r\n")]
    assert listed(ibid) == []


def test_a_run_of_saves_is_one_version(ibid, server):
    server.write("a.md", "0")
    route = f"vaults/{server.vault}"
    note = server.get(f"{route}/note", path="a.md")
    for number in range(1, 5):
        note = server.put(f"{route}/note", {"text": str(number), "hash": note["hash"]}, path="a.md")
        [version] = server.get(f"{route}/versions", path="a.md")["versions"]
    assert history(ibid, "a") == [("user", "0")]
    restore = f"{route}/versions/{version['id']}/restore"
    server.post(restore, {"path": "a.md", "hash": "stale"}, status=409)
    server.post(restore, {"path": "a.md", "hash": note["hash"]})
    assert history(ibid, "a") == [("user", "4"), ("user", "0")]


def test_tools_cannot_reach_what_has_become_ignored(ibid):
    for words in (MARKER, MARKER + "!"):
        for name in "ab":
            ibid.write(f"{name}.md", words + name)
        index(ibid)
    ids = [listed(ibid, name)[0]["id"] for name in "ab"]
    ibid.write(".ibidignore", "a.md\nPrivate/\n")
    (ibid.vault / "Private").mkdir()
    (ibid.vault / "b.md").rename(ibid.vault / "Private/b.md")
    index(ibid)
    ibid.write("b.md", "another note")
    with McpClient(ibid, "--allow-writes") as tools:
        assert "no earlier version" in tools.call("note_versions", path="b.md")
        for path in ("a.md", "b.md", "Private/b.md"):
            for id in ids:
                tools.refused("note_versions", path=path, version=id)
                tools.refused("restore_version", path=path, version=id)


def test_retention(ibid):
    for digit in "123":
        ibid.write("a.md", digit)
        index(ibid)
    with contextlib.closing(sqlite3.connect(next(ibid.home.rglob("versions.db")))) as store, store:
        store.execute("UPDATE versions SET until = until - 31 * 86400 WHERE id = 1")
    assert history(ibid, "a") == [("outside", "2")]
    ibid.run("config", "set", "keep-versions", "0")
    ibid.write("a.md", "4")
    assert listed(ibid, "a") == []


def test_purge_leaves_no_trace(ibid, scripted):
    for number in range(9):  # So that the segment outlives the note.
        ibid.write(f"Other {number}.md", "The ferry is blue.")
    ibid.write("Old.md", f"# {MARKER}\n\nThe soak test needs {MARKER}.\n")
    index(ibid)
    ibid.write("Other 0.md", "The ferry is red.")
    scripted.replies += [
        [Call("read_note", path="Old.md")],
        [Call("edit_note", path="Old.md", old="needs", new=f"needs more {MARKER} and")],
        [f"It needs {MARKER} [1]."],
    ]
    with Server(ibid, "--vault", ibid.vault) as server:
        server.put("model", {"name": f"{scripted.url}#scripted"})
        assert MARKER in Chat(server).change("What does the soak test need?", "allow")["text"]
        with McpClient(ibid, "--allow-writes") as tools:
            tools.call("rename_note", **{"from": "Old.md", "to": "New.md"})
        index(ibid)
        (ibid.vault / "New.md").unlink()
        assert len(listed(ibid, "New.md")) == 2
        assert ".segment" in holders(ibid, f"needs {MARKER}")  # Only a frame has both words.

        assert "--yes" in ibid.run("purge", "New.md", status=2).stderr
        assert "Forgot 2 versions" in ibid.run("purge", "New.md", "--yes").stdout
        assert holders(ibid) == set()
    assert history(ibid, "Other 0") == [("outside", "The ferry is blue.")]
    assert len(ibid.paths("ferry", "--keyword-only")) == 9
    ibid.run("purge", "../outside.md", "--yes", status=2)


def test_purge_drops_vectors(ibid):
    ibid.env["IBID_MODELS"] = str(MODELS)
    del ibid.env["IBID_OFFLINE"]
    ibid.write("a.md", "The ferry is blue.")
    ibid.run("config", "set", "rerank", "off")
    ibid.run("index")
    [vectors] = ibid.home.rglob("*.vectors")
    size = vectors.stat().st_size
    note = ibid.write("b.md", "Bring a coat.")
    ibid.run("index")
    note.unlink()
    assert vectors.stat().st_size > size
    ibid.run("purge", "b.md", "--yes")
    assert vectors.stat().st_size == size
    assert ibid.paths("boat") == ["a.md"]


def test_purge_reaches_a_scan_and_an_enclosing_vault(ibid):
    scan = ibid.write(
        "Inner/scan.pdf", pdf(scanned(text(60, 200, "The ferry to Skarvik leaves.", 14)))
    )
    ibid.write("Inner/other.md", "text")
    inner = ("--vault", ibid.vault / "Inner")
    ibid.run("ocr", "scan.pdf", *inner, cwd=ibid.vault / "Inner")
    index(ibid)
    assert {".tsv", ".segment"} <= holders(ibid, "skarvik")
    scan.unlink()
    assert "scanned text" in ibid.run("purge", "scan.pdf", "--yes", *inner).stdout
    assert holders(ibid, "skarvik") == set()
