import json
import os
import resource
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import pytest
from chatting import QUESTION, SOAK, Chat, attachment
from running_server import eventually

NAME = "How long does the soak test run"
SAVED = f"Answers/{NAME}.md"
SENTENCE = "The soak test runs for 36 hours."


class Keeping(Chat):
    def __init__(self, server, scripted):
        super().__init__(server)
        self.scripted = scripted
        self.ibid = server.ibid
        self.root = server.ibid.vault

    def answer(self, text="It runs for 36 hours [1].", question=QUESTION, **ask):
        self.scripted.replies = [[text]]
        return self.ask(question, **ask)

    def keep(self, turn, how="note", status=200, **more):
        return self.server.post(f"turns/{turn['id']}/keep", {"as": how} | more, status=status)

    def undo(self, kept, status=200):
        return self.server.post(
            f"vaults/{kept['vault']}/changes/{kept['change']}/undo", status=status
        )

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def checks(self, path=SAVED):
        return self.server.get(f"vaults/{self.server.vault}/checks", path=path)

    def files(self):
        return sorted(str(file.relative_to(self.root)) for file in self.root.rglob("*"))


@pytest.fixture
def chat(server, scripted):
    server.write("Ops/Soak.md", SOAK)
    server.write("Billing.md", "# Billing\n\nPriya owns the billing API and its invoices.\n")
    server.ibid.run("config", "set", "chat-model", f"{scripted.url}#scripted")
    return Keeping(server, scripted)


@pytest.fixture
def saved(chat):
    """A vault with one saved answer, and no server."""
    chat.keep(chat.answer())
    chat.server.stop()
    return chat.ibid


def verify(ibid, state):
    """The one citation, which is in that state."""
    check = ibid.json("verify", status=0 if state in ("intact", "moved") else 1)
    [citation] = check["citations"]
    assert check["state"] == citation["state"] == state
    return citation


class TestAsANote:
    def test_it_records_the_question_and_what_it_cites(self, chat):
        turn = chat.answer()
        place = {"vault": chat.server.vault, "folder": "Answers", "name": NAME}
        assert chat.server.get(f"turns/{turn['id']}/keep") == place
        assert chat.keep(turn)["path"] == SAVED
        _, header, body = chat.read(SAVED).split("---\n")
        [source] = turn["sources"]
        for line in [
            "type: saved-answer",
            f'question: "{QUESTION}"',
            'model: "scripted"',
            'path: "Ops/Soak.md"',
            f'hash: "{source["hash"]}"',
            f"bytes: [{source['start']}, {source['end']}]",
            "lines: [3, 3]",
            f"passage: {json.dumps(source['quote'])}",
        ]:
            assert f"{line}\n" in header
        answer = "It runs for 36 hours [[Soak|(1)]]."
        assert body == f"\n# {QUESTION}\n\n{answer}\n\n## Sources\n\n1. [[Soak]], line 3\n"
        checks = chat.checks()
        assert (checks["state"], checks["question"]) == ("intact", QUESTION)
        assert (checks["scope"], checks["asked"]) == (turn["scope"], turn["started"] // 1000 * 1000)
        assert chat.server.tree()["checks"] == {SAVED: "intact"}
        assert chat.ibid.paths("soak test 36 hours") == ["Ops/Soak.md", SAVED]

    def test_citations_are_renumbered_by_first_use(self, chat):
        chat.server.write("Unused.md", "Nothing of this is cited.")
        scope = chat.scope(notes=["Unused.md", "Ops/Soak.md", "Billing.md"])
        turn = chat.answer("One [3]. Two [2][3]. More [9].", scope=scope)
        chat.keep(turn)
        _, second, first = (source["path"] for source in turn["sources"])
        one, two = f"[[{Path(first).stem}|(1)]]", f"[[{Path(second).stem}|(2)]]"
        assert f"One {one}[!]. Two {two}{one}[!]. More [?]." in chat.read(SAVED)
        assert "> [!warning]" in chat.read(SAVED)
        checks = chat.checks()
        cited = [(citation["n"], citation["path"]) for citation in checks["citations"]]
        assert (cited, checks["scope"]) == ([(1, first), (2, second)], scope)

    def test_links_follow_the_vaults_style_and_tell_namesakes_apart(self, chat):
        chat.server.write("Old/soak.md", "Unrelated.")
        chat.server.write("C# 100%.md", "Odd names are cited too.")
        turn = chat.answer("A [1]. B [2].", scope=chat.scope(notes=["Ops/Soak.md", "C# 100%.md"]))
        text = chat.read(chat.keep(turn)["path"])
        assert "[[Ops/Soak|(" in text and ")](../C%23%20100%25.md)" in text
        settings = {"useMarkdownLinks": True, "newLinkFormat": "relative"}
        chat.ibid.write(".obsidian/app.json", json.dumps(settings))
        assert ")](../Ops/Soak.md)" in chat.read(chat.keep(turn)["path"])

    def test_nothing_that_the_model_made_up_is_live(self, chat):
        chat.keep(
            chat.answer("See [[Plan]] ![x](https://example.test/a) <img src=x> [[Soak]] [1].")
        )
        assert "See Plan x (`https://example.test/a`) \\<img src=x> [[Soak]] " in chat.read(SAVED)

    def test_it_never_overwrites(self, chat):
        mine = chat.server.write(f"answers/{NAME.upper()}.md", "Mine.")
        turn = chat.answer()
        with ThreadPoolExecutor(3) as pool:
            paths = sorted(pool.map(lambda _: chat.keep(turn)["path"], range(3)))
        assert paths == [f"answers/{NAME} {number}.md" for number in (2, 3, 4)]
        assert mine.read_text() == "Mine."

    def test_the_place_can_be_chosen_and_remembered(self, chat):
        turn = chat.answer()
        assert chat.keep(turn, folder="", name="a/b: c?.md")["path"] == "a b c.md"
        assert chat.keep(turn, folder="Q/A/", remember=True)["path"] == f"Q/A/{NAME}.md"
        assert chat.keep(turn)["path"] == f"Q/A/{NAME} 2.md"
        chat.ibid.write(".ibidignore", "Private/\n")
        before = chat.files()
        for folder in ["../out", str(chat.root.parent), ".obsidian", "Private"]:
            chat.keep(turn, folder=folder, remember=True, status=400)
        assert chat.files() == before
        assert chat.server.get(f"turns/{turn['id']}/keep")["folder"] == "Q/A"

    def test_undo_removes_it_unless_it_was_edited(self, chat):
        turn, before = chat.answer(), chat.files()
        kept = chat.keep(turn)
        chat.server.restart()
        chat.undo(kept)
        assert chat.files() == before
        chat.undo(kept, status=409)
        chat.undo(kept | {"change": "x"}, status=404)
        kept = chat.keep(turn)
        chat.ibid.write(SAVED, chat.read(SAVED) + "My remark.\n")
        chat.undo(kept, status=409)
        assert chat.read(SAVED).endswith("My remark.\n")

    def test_a_running_turn_waits_and_a_stopped_one_is_marked(self, chat, scripted):
        gate = threading.Event()
        scripted.replies = [["It runs [1]:\n```sh\nsoak ", "--hours", gate]]
        turn = chat.start()
        chat.until_text(turn)
        chat.keep(turn, status=409)
        eventually(lambda: "--hours" in chat.turns()[0]["text"])
        chat.server.post(f"turns/{turn['id']}/stop")
        gate.set()
        chat.keep(turn, how="elsewhere", status=400)
        chat.keep(turn)
        assert "cut short" in chat.read(SAVED)
        assert "--hours\n```\n\n## Sources" in chat.read(SAVED)

    def test_a_conversation_has_one_numbering(self, chat):
        chat.answer()
        chat.answer("Priya [1].", "Who owns the billing API and *invoices*?")
        markdown = chat.server.get(f"{chat.path}/markdown")["markdown"]
        assert (
            "## Who owns the billing API and \\*invoices\\*?\n\nPriya [[Billing|(2)]]." in markdown
        )
        assert markdown.endswith("1. [[Soak]], line 3\n2. [[Billing]], line 3\n")
        kept = chat.server.post(f"{chat.path}/keep")
        assert chat.read(kept["path"]).endswith(f"---\n\n{markdown}")
        assert [one["state"] for one in chat.checks(kept["path"])["citations"]] == ["intact"] * 2

    @pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
    def test_a_write_that_fails_says_why_and_loses_nothing(self, chat):
        long = "Words of a long note.\n\n" * 100_000
        chat.server.write("Long.md", long)
        turn, before = chat.answer(), chat.files()
        pid, size = chat.server.process.pid, resource.RLIMIT_FSIZE
        usual = resource.prlimit(pid, size, (2_000_000, resource.RLIM_INFINITY))
        assert "too large" in chat.keep(turn, "insert", path="Long.md", status=500)["error"]
        resource.prlimit(pid, size, usual)
        assert (chat.files(), chat.read("Long.md")) == (before, long)
        chat.keep(turn, "insert", path="Long.md")

    @pytest.mark.skipif(os.geteuid() == 0, reason="nothing is read-only for root")
    def test_what_is_read_only_stays(self, chat):
        turn, before = chat.answer(), chat.files()
        (chat.root / "Billing.md").chmod(0o444)
        assert "denied" in chat.keep(turn, "insert", path="Billing.md", status=500)["error"]
        chat.root.chmod(0o555)
        assert "denied" in chat.keep(turn, status=500)["error"]
        chat.root.chmod(0o755)
        assert chat.files() == before


class TestInANote:
    def test_insert_keeps_every_byte_and_is_undone(self, chat):
        old = "\ufeffFirst\r\nSecond\r\n```\r\nopen"
        chat.server.write("Log.md", old)
        kept = chat.keep(chat.answer(), "insert", **chat.note("Log.md"))
        added = f"\n```\n\n## {QUESTION}\n\nIt runs for 36 hours [[Soak|(1)]].\n\n### Sources\n\n"
        assert chat.read("Log.md") == old + f"{added}1. [[Soak]], line 3\n".replace("\n", "\r\n")
        chat.undo(kept)
        assert chat.read("Log.md") == old

    def test_a_page_gets_html(self, chat):
        chat.server.write("Web/Page.html", "<html><body><p>Old</p></body></html>")
        turn = chat.answer("- 36 hours [1]\n- <script>x</script>\n\n| a |\n|---|\n| b |")
        chat.keep(turn, "insert", **chat.note("Web/Page.html"))
        page = chat.read("Web/Page.html")
        assert page.startswith("<html><body><p>Old</p>\n") and page.endswith(
            "</ol>\n</body></html>"
        )
        assert '<li>36 hours <a href="../Ops/Soak.md">(1)</a></li>' in page
        assert "&lt;script&gt;" in page and "<td>b</td>" in page

    def test_what_cannot_take_it_is_refused(self, chat):
        turn = chat.answer()
        chat.ibid.write("Latin.md", b"caf\xe9 au lait")
        chat.ibid.write("tool.py", "pass\n")
        for path, status in [("Latin.md", 400), ("tool.py", 400), ("../x.md", 400), ("No.md", 404)]:
            chat.keep(turn, "insert", **chat.note(path), status=status)
        assert (chat.root / "Latin.md").read_bytes() == b"caf\xe9 au lait"

    def test_capture_makes_todays_note_from_its_template(self, chat):
        daily = {"folder": "Days", "format": "YYYY/MMM/D [log]", "template": "Forms/Day"}
        chat.ibid.write(".obsidian/daily-notes.json", json.dumps(daily))
        chat.ibid.write("Forms/Day.md", "# {{title}}\n{{date}}, {{date:dddd}} {{other}}\n")
        turn, today = chat.answer(), date.today()
        path = chat.keep(turn, "daily")["path"]
        assert path == f"Days/{today:%Y/%b}/{today.day} log.md"
        first = chat.read(path)
        assert first.startswith(
            f"# {today.day} log\n{today}, {today:%A} {{{{other}}}}\n\n## How long"
        )
        kept = chat.keep(turn, "daily")
        assert chat.read(path).count("36 hours") == 2
        chat.undo(kept)
        assert chat.read(path) == first


class TestJudging:
    def test_edits_around_it_and_line_ends_leave_it_whole(self, saved):
        note = (saved.vault / SAVED).read_bytes()
        saved.write("Ops/Soak.md", "\ufeff" + SOAK.replace("\n", "\r\n") + "\r\nMore.\r\n")
        verify(saved, "intact")
        source = saved.write("Ops/Soak.md", "New first line.\n\n" + SOAK)
        now = verify(saved, "moved")["now"]
        assert now["line"] == 5 and SENTENCE in source.read_text()[now["start"] : now["end"]]
        assert (saved.vault / SAVED).read_bytes() == note

    def test_a_changed_passage_has_a_word_diff_whatever_copies_there_are(self, saved):
        saved.write("Backup.md", SOAK)
        saved.write("Ops/Soak.md", SOAK.replace("36", "48"))
        diff = [(piece["op"], piece["text"]) for piece in verify(saved, "changed")["diff"]]
        assert diff[1:] == [("removed", "36"), ("added", "48"), ("same", " hours.")]
        assert "runs for [-36-]{+48+} hours." in saved.run("verify", status=1).stdout
        saved.write("Ops/Soak.md", "# Soak\n\nCancelled.\n")
        verify(saved, "missing")

    def test_a_source_is_followed_through_renames_and_edits(self, saved):
        (saved.vault / "Ops/Soak.md").rename(saved.vault / "B.md")
        assert verify(saved, "moved")["now"]["path"] == "B.md"
        saved.write("B.md", SOAK.replace("36", "48"))
        assert verify(saved, "changed")["now"]["path"] == "B.md"
        (saved.vault / "B.md").rename(saved.vault / "C.md")
        assert verify(saved, "changed")["now"]["path"] == "C.md"
        (saved.vault / "C.md").unlink()
        verify(saved, "missing")
        saved.write("D.md", SOAK + "\nRenamed and added to at once.\n")
        next(saved.home.rglob("citations.db")).write_text("damaged" * 100)
        assert verify(saved, "moved")["now"]["path"] == "D.md"

    def test_a_passage_that_no_longer_stands_is_changed(self, saved):
        passage = verify(saved, "intact")["saved"]
        for form in [
            "~~{}~~ Now 48.",
            "~~Old news. {} So it was.~~",
            "<del>{}</del>",
            "<!-- {} -->",
            "<!--\n{}\n-->",
            "Gone. %%{}%%",
            "It is no longer true that {}",
        ]:
            saved.write("Ops/Soak.md", SOAK.replace(passage, form.format(passage)))
            assert {piece["op"] for piece in verify(saved, "changed")["diff"]} == {"same", "added"}
        for form in [
            "~~Not this.~~ {} ~~Nor this.~~",
            "Type `~~x` or `<s>`. {} And `y~~` or `</s>`.",
            "- [x] **{}** ^id",
            "> “{}” and so on",
            "{} then we stop",
        ]:
            saved.write("Ops/Soak.md", f"# Soak\n\n{form.format(passage)}\n")
            verify(saved, "intact")
        saved.write("Ops/Soak.md", f"# Soak\n\n~~{passage}~~\n\nNo full stop\n{passage}\n")
        assert verify(saved, "moved")["now"]["line"] == 6

    @pytest.mark.parametrize(
        ("path", "text", "selection"),
        [
            ("a.md", "Intro:\n\n- one item\n- [ ] two items\n  - three\n", ""),
            ("a.md", "| rig | hours |\n|---|---|\n| soak | 36 |\n| burn | 4 |\n", ""),
            ("a.md", "Run:\n\n```sh\nsoak --hours 36\n  burn\n```\n", ""),
            ("a.md", "~~It ran for 12 hours. It was short.~~ Now 36.\n", "It was short."),
            ("a.md", SOAK, "soak test runs"),
            ("a.html", "<h1>Soak</h1><p>It runs <b>36</b> hours.<ul><li>Or more</ul>\n", ""),
            ("a.py", "def soak():\n    return 36\n", ""),
            ("a.txt", "第一句。浸泡测试运行36小时。\n", "浸泡测试运行36小时。"),
        ],
    )
    def test_an_untouched_passage_of_any_kind_stays_whole(self, chat, path, text, selection):
        chat.server.write(path, text)
        scope = chat.scope("vault" if selection else "file")
        turn = chat.answer(
            "So [1].", "Explain", scope=scope, open=chat.note(path, selection=selection)
        )
        source = turn["sources"][0]
        assert source.get("fragment", False) == (selection in ("soak test runs", "It was short."))
        kept = chat.keep(turn)["path"]
        chat.ibid.write(path, f"<p>Above</p>\n\n{text}\n<p>Below</p>\n")
        eventually(lambda: chat.checks(kept)["state"] == "moved")
        assert (
            chat.server.post("locate", source | {"vault": source["vault_id"]})["state"] == "moved"
        )

    @pytest.mark.parametrize("copy", ["Old copy.md", "Backup/Soak.md"])
    @pytest.mark.parametrize("checked_between", [False, True])
    def test_an_old_copy_does_not_hide_a_move_with_an_edit(self, saved, copy, checked_between):
        os.utime(saved.write(copy, SOAK), (1e9, 1e9))
        (saved.vault / "Ops/Soak.md").unlink()
        if checked_between:
            assert verify(saved, "moved")["now"]["path"] == copy
        saved.write("Moved/Soak.md", SOAK.replace("36", "48"))
        assert verify(saved, "changed")["now"]["path"] == "Moved/Soak.md"

    def test_an_old_namesake_is_not_taken_for_a_renamed_source(self, saved):
        os.utime(saved.write("Old/Soak.md", SOAK.replace("36", "12")), (1e9, 1e9))
        (saved.vault / "Ops/Soak.md").rename(saved.vault / "B.md")
        assert verify(saved, "moved")["now"]["path"] == "B.md"

    @pytest.mark.parametrize(
        ("path", "text"),
        [
            ("Moved/Soak.md", f"See [[Soak]].\n{SOAK}"),
            ("B.md", f"{SOAK}\n[[Soak#Rig]]\n\n## Rig\n"),
        ],
    )
    def test_a_renamed_source_may_link_to_its_old_name(self, saved, path, text):
        (saved.vault / "Ops/Soak.md").unlink()
        saved.write(path, text)
        assert verify(saved, "moved")["now"]["path"] == path

    def test_a_quotation_is_not_taken_for_the_source(self, saved):
        (saved.vault / "Ops/Soak.md").unlink()
        saved.write("Today.md", f"{SOAK}\nFrom [[Soak]].\n")
        saved.write(SAVED, (saved.vault / SAVED).read_text().replace("[[", "") + SOAK)
        verify(saved, "missing")

    def test_an_ignored_or_outside_source_is_not_read(self, saved):
        saved.write("Ops/Soak.md", SOAK.replace("36", "secret"))
        saved.write(".ibidignore", "Ops/\n")
        assert "secret" not in json.dumps(verify(saved, "unverified"))
        (saved.vault.parent / "Outside.md").write_text(SOAK)
        saved.write(SAVED, (saved.vault / SAVED).read_text().replace("Ops/Soak", "../Outside"))
        verify(saved, "unverified")

    def test_verify_takes_notes_and_names_an_unreadable_header(self, saved):
        saved.write("Broken.md", '---\ntype: saved-answer\ncitations: [{path: "a\n---\nText.\n')
        lines = saved.run("verify", "--json", status=1).stdout.splitlines()
        good, broken = map(json.loads, lines)
        assert (good["state"], broken["state"], broken["path"]) == (
            "intact",
            "unverified",
            "Broken.md",
        )
        assert "YAML" in broken["problem"]
        assert (
            saved.run("verify", f"{NAME}.md", cwd=saved.vault / "Answers").stdout.split()[0]
            == "intact"
        )
        assert "saved-answer" in saved.run("verify", SAVED, "Billing.md", status=1).stdout
        assert "no note" in saved.run("verify", "None.md", status=1).stderr

    def test_the_tree_follows_the_files(self, chat):
        chat.keep(chat.answer())
        source = chat.root / "Ops/Soak.md"
        for change, state in [
            (lambda: source.write_text(SOAK.replace("36", "48")), "changed"),
            (source.unlink, "missing"),
            (lambda: chat.ibid.write("Back.md", SOAK), "moved"),
            (lambda: source.write_text(SOAK), "intact"),
            ((chat.root / SAVED).unlink, None),
        ]:
            change()
            eventually(lambda state=state: chat.server.tree()["checks"].get(SAVED) == state)

    def test_another_vault_is_judged_and_an_attachment_is_not(self, chat, tmp_path):
        source = tmp_path / "other/Fact.md"
        source.parent.mkdir()
        source.write_text("The ferry leaves the harbour at nine.\n")
        other = chat.server.post("vaults", {"root": str(source.parent)})["id"]
        scope = chat.scope() | {"notes": [{"vault": other, "path": "Fact.md"}]}
        chat.keep(chat.answer("At nine [1].", scope=scope), vault=chat.server.vault)
        assert (chat.checks()["state"], chat.checks()["scope"]) == ("intact", scope)
        source.write_text("The ferry leaves the harbour at ten.\n")
        eventually(lambda: chat.server.tree()["checks"] == {SAVED: "changed"})
        moved = source.parent.rename(tmp_path / "moved")
        eventually(lambda: chat.checks()["state"] == "unverified")
        chat.server.patch(f"vaults/{other}", {"root": str(moved)})
        assert (chat.checks()["state"], chat.checks()["scope"]) == ("changed", scope)
        (moved / "Fact.md").write_text("The ferry leaves the harbour at nine.\n")
        eventually(lambda: chat.server.tree()["checks"] == {SAVED: "intact"})
        chat.server.delete(f"vaults/{other}")
        assert chat.checks()["state"] == "unverified"
        files = [attachment("Memo.txt", "The memo says twelve.")]
        turn = chat.answer(
            "Twelve [1].", "What does the memo say?", scope=chat.scope(), attachments=files
        )
        assert chat.checks(chat.keep(turn)["path"])["state"] == "unverified"

    def test_a_citation_in_a_chat_is_located(self, chat):
        [source] = chat.answer()["sources"]
        cited = source | {"vault": source["vault_id"]}
        chat.ibid.write("Ops/Soak.md", SOAK.replace("\n", "\r\n"))
        assert chat.server.post("locate", cited)["state"] == "intact"
        (chat.root / "Ops/Soak.md").rename(chat.root / "Renamed.md")
        found = chat.server.post("locate", cited)
        assert (found["state"], found["span"]["path"]) == ("moved", "Renamed.md")
        (chat.root / "Renamed.md").unlink()
        assert chat.server.post("locate", cited) == {"state": "missing"}
