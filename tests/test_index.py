import json
import os
import random
import shutil
import time

import pytest

KEYWORD = "--keyword-only"


def write_many(ibid, count):
    words = [f"w{number}" for number in range(3000)]
    choose = random.Random(1).choices
    bodies = [" ".join(choose(words, k=400)) for _ in range(50)]
    for number in range(count):
        ibid.write(f"{number % 40}/{number}.md", f"only{number}x {bodies[number % 50]}")


def test_results_follow_the_disk(ibid):
    note = ibid.write("a.md", "The heron nests here.")
    assert ibid.paths("heron", KEYWORD) == ["a.md"]
    note = note.rename(ibid.vault / "b.md")
    assert ibid.paths("heron", KEYWORD) == ["b.md"]

    before = note.stat()
    ibid.write("draft.tmp", "The egret nests here.").replace(note)
    os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ibid.paths("heron", KEYWORD) == []
    assert ibid.paths("egret", KEYWORD) == ["b.md"]

    ibid.write(".ibidignore", "b.md")
    assert ibid.paths("egret", KEYWORD) == []


def test_a_running_search_answers_each_line_from_the_disk_as_it_is(ibid):
    with ibid.start("search", KEYWORD, "--json", "-") as search:
        for number in range(5):
            ibid.write(f"deep/{number}/a.md", "heron")
            print("heron", file=search.stdin, flush=True)
            assert len(json.loads(search.stdout.readline())["hits"]) == number + 1


def test_a_file_that_cannot_be_read_is_named_and_stops_nothing(ibid):
    ibid.write("good.md", "---\ntitle: [{{date}}\n---\nheron")
    ibid.write("binary.md", bytes(range(256)) * 8)
    os.truncate(ibid.write("huge.md", "heron"), 30_000_000)
    key = "-----BEGIN PRIVATE KEY-----\nheron\n-----END PRIVATE KEY-----\n"
    ibid.write("server.txt", key)
    ibid.write("map.excalidraw.md", "---\nexcalidraw-plugin: parsed\n---\nheron")
    for _ in range(2):
        skipped = {file["path"]: file["reason"] for file in ibid.json("index", KEYWORD)["skipped"]}
        assert set(skipped) == {"binary.md", "huge.md", "server.txt", "map.excalidraw.md"}
        assert "20 MB" in skipped["huge.md"]
    assert "huge.md" in ibid.run("index", KEYWORD).stderr
    assert ibid.paths("heron", KEYWORD) == ["good.md"]


def test_a_cloud_placeholder_is_not_a_deletion(ibid):
    note = ibid.write("a.md", "The heron nests here.")
    ibid.run("index", KEYWORD)
    note.unlink()
    ibid.write(".a.md.icloud", "stub")
    ibid.write(".never here.md.icloud", "stub")
    report = ibid.json("index", KEYWORD)
    assert report["removed"] == 0
    assert [file["path"] for file in report["skipped"]] == ["never here.md"]
    assert ibid.json("search", KEYWORD, "heron")["hits"][0]["text"] == "The heron nests here."


def test_a_killed_index_resumes(ibid):
    write_many(ibid, 25_000)
    with ibid.start("index", KEYWORD) as first:
        # A third segment is written only after an earlier one was committed.
        while len(list(ibid.home.glob("indexes/*/*.segment"))) < 3 and first.poll() is None:
            time.sleep(0.001)
        first.kill()
    report = ibid.json("index", KEYWORD)
    assert report["notes"] == 25_000
    assert report["added"] < 25_000
    assert ibid.paths("only24999x", KEYWORD)[0] == "39/24999.md"


def test_many_processes_share_one_index(ibid):
    write_many(ibid, 1500)
    searches = []
    for number in range(10):
        ibid.write(f"late{number}.md", f"late{number}x")
        searches.append(ibid.start("search", KEYWORD, "--json", f"late{number}x"))
    for number, search in enumerate(searches):
        stdout, stderr = search.communicate()
        assert search.returncode == 0, stderr
        assert json.loads(stdout)["hits"][0]["path"] == f"late{number}.md"
    assert ibid.json("index", KEYWORD)["notes"] == 1510


@pytest.mark.parametrize("pattern", ["*.segment", "catalog.db"])
@pytest.mark.parametrize("damage", ["overwrite", "truncate", "delete", "tail"])
def test_a_damaged_index_is_rebuilt(ibid, pattern, damage):
    ibid.write("a.md", "The heron nests here.")
    time.sleep(0.05)
    ibid.run("index", KEYWORD)
    for file in ibid.home.glob(f"indexes/*/{pattern}"):
        old = file.read_bytes()
        new = {"overwrite": b"x" * len(old), "truncate": old[:99], "tail": old[:-20] + b"x" * 20}
        file.unlink() if damage == "delete" else file.write_bytes(new[damage])
    assert ibid.paths("heron", KEYWORD) == ["a.md"]


def test_index_finds_damage_that_a_search_would_not_notice(ibid):
    ibid.write("a.md", "The heron nests here.")
    time.sleep(0.05)
    ibid.run("index", KEYWORD)
    [segment] = ibid.home.glob("indexes/*/*.segment")
    segment.write_bytes(segment.read_bytes().replace(b"heron\x01", b"herop\x01"))
    assert ibid.paths("heron", KEYWORD) == []
    ibid.run("index", KEYWORD)
    assert ibid.paths("heron", KEYWORD) == ["a.md"]


def test_nothing_is_embedded_twice(ibid):
    note = ibid.write("a.md", "The heron nests by the mill pond.")
    ibid.write("b.md", "# One\n\nFirst part.\n\n## Two\n\n" + "Second part. " * 150)
    assert ibid.json("index")["embedded"] >= 2
    note.touch()
    shutil.copy(note, ibid.vault / "a copy.md")
    (ibid.vault / "moved").mkdir()
    note.rename(ibid.vault / "moved/renamed.md")
    assert ibid.json("index")["embedded"] == 0
    ibid.write("b.md", "# One\n\nFirst part.\n\n## Two\n\n" + "Second part. " * 150 + "End.")
    assert ibid.json("index")["embedded"] == 1


def test_the_vault_is_never_written_to(ibid):
    ibid.write("a.md", "The heron nests here.")
    state = lambda: {p: p.stat().st_mtime_ns for p in [ibid.vault, *ibid.vault.rglob("*")]}  # noqa: E731
    before = state()
    for command in (["index"], ["search", "heron"], ["ask", "heron?"], ["status"], ["doctor"]):
        ibid.run(*command)
    assert state() == before
