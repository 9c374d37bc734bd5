"""PDF and Word files: their text, their readers' failures, and scans."""

import shutil
import signal
import struct
import subprocess
from pathlib import Path

import conftest
import pytest
from chatting import Chat, attachment
from pdfs import PROGRAMS, docx, lines, pdf, scanned, table, text
from running_server import Server, eventually

FERRY = text(60, 200, "The ferry to Skarvik leaves at nine.", 14)
PILOT = text(60, 200, "The harbour pilot is called Ingrid.", 14)
LEFT = [
    "The lighthouse was built on a reef that the",
    "tide covers twice a day, so the masons could",
    "only work for a few hours between the in-",
    "spections, and the ﬁrst course took them all",
]
RIGHT = [
    "of one summer to lay. A well-known engineer",
    "wrote that the tower would never stand a well-",
    "known winter gale, and it has stood in every",
    "one of them since.",
]


def call(server, route, path, **query):
    return server.get(f"vaults/{server.vault}/{route}", path=path, **query)


def text_of(server, content):
    server.write("Paper.pdf", content)
    return call(server, "note", "Paper.pdf")["text"].strip()


def found(ibid, query):
    return [(hit["path"], hit.get("page")) for hit in ibid.json("search", query)["hits"]]


class TestLayout:
    def test_columns_are_read_in_turn_and_a_table_across_them_stays_whole(self, server):
        # Drawn line by line across the page, so the file's own order is of no use.
        columns = "".join(
            text(60, 160 + 12 * n, left) + text(310, 160 + 12 * n, right)
            for n, (left, right) in enumerate(zip(LEFT, RIGHT, strict=True))
        )
        rows = [("Course", "Stones", "Laid"), ("First", "120", "1807"), ("Second", "", "1808")]
        page = text(60, 110, "The Reef Light", 22) + text(60, 140, "Building", font="bold")
        assert text_of(server, pdf(page + columns + table(230, (60, 310, 480), rows))) == (
            "# The Reef Light\n\n## Building\n\n"
            "The lighthouse was built on a reef that the tide covers twice a day, so the masons "
            "could only work for a few hours between the inspections, and the first course took "
            "them all of one summer to lay. A well-known engineer wrote that the tower would never "
            "stand a well-known winter gale, and it has stood in every one of them since.\n\n"
            "| Course | Stones | Laid |\n|---|---|---|\n| First | 120 | 1807 |\n| Second | | 1808 |"
        )

    def test_running_lines_go_and_a_table_keeps_its_header_on_the_next_page(self, server):
        bodies = [
            table(700, (60, 300), [("Buoy", "Depth"), ("North", "12 m")]),
            table(120, (60, 300), [("South", "9 m"), ("West", "30 m")]),
            text(60, 120, "Depths are at low water."),
        ]
        pages = [
            text(60, 40, f"Harbour survey, sheet {n}") + body + text(300, 770, str(n))
            for n, body in enumerate(bodies, 1)
        ]
        header = "| Buoy | Depth |\n|---|---|\n"
        assert text_of(server, pdf(*pages)) == (
            f"Harbour survey, sheet 1\n\n{header}| North | 12 m |\n\n"
            f"{header}| South | 9 m |\n| West | 30 m |\n\nDepths are at low water."
        )

    def test_amounts_stay_in_their_columns_from_page_to_page(self, server):
        # Each amount is nearer to the next column's header than to its own.
        def sheet(rows, header=True):
            top = table(40, (60, 200, 350), [("Item", "Debit", "Credit")]) if header else ""
            return top + table(66, (60, 315, 470), rows, pitch=26)

        pages = [
            sheet([("Oil", "500", ""), ("Dues", "", "200"), ("Rope", "80", "")]),
            sheet([("Tar", "11", ""), ("Toll", "", "12"), ("Wick", "13", "")]),
            sheet([("Sale", "", "21"), ("Nail", "22", ""), ("Gift", "", "23")], header=False),
            sheet([("Fee", "", "31"), ("Hire", "", "32"), ("Loan", "", "33")], header=False),
        ]
        tables = text_of(server, pdf(*pages)).split("\n\n")
        assert [one.split("\n")[0] for one in tables] == ["| Item | Debit | Credit |"] * 4
        assert [one.split("\n")[2:4] for one in tables] == [
            ["| Oil | 500 | |", "| Dues | | 200 |"],
            ["| Tar | 11 | |", "| Toll | | 12 |"],
            ["| Sale | | 21 |", "| Nail | 22 | |"],
            ["| Fee | | 31 |", "| Hire | | 32 |"],
        ]

    def test_a_sentence_is_finished_on_the_page_where_it_starts(self, server):
        rest = ["spections of the reef. Storms came early", "that year and stayed until spring."]
        server.write("Reef.pdf", pdf(lines(60, 700, LEFT[:3]), lines(60, 120, rest)))
        [hit] = server.ibid.json("search", "inspections")["hits"]
        assert hit["page"] == 1
        assert hit["text"].endswith("between the inspections of the reef.")
        boxes = call(server, "boxes", "Reef.pdf", start=hit["start"], end=hit["end"])["boxes"]
        assert [box["page"] for box in boxes] == [1, 1, 1, 2]
        assert found(server.ibid, "storms") == [("Reef.pdf", 2)]

    def test_a_power_is_not_read_as_more_digits(self, server):
        page = text(60, 200, "It weighs 10", 12) + text(126.7, 196, "6", 10)
        assert text_of(server, pdf(page)) == "It weighs 10 ⁶"
        server.write("Paper.docx", docx("It weighs 10", raised="-6"))
        assert call(server, "note", "Paper.docx")["text"].strip() == "It weighs 10 ⁻⁶"

    def test_lists_and_code(self, server):
        page = lines(60, 120, ["• Oil for the lamp", "• Spare parts for the clockwork"])
        page += text(80, 144, "1. Springs") + lines(60, 180, ["wind *", "  --all"], font="code")
        assert text_of(server, pdf(page)) == (
            "- Oil for the lamp\n\n- Spare parts for the clockwork\n\n    1. Springs\n\n"
            "```\nwind *\n  --all\n```"
        )

    def test_right_to_left_text_is_in_logical_order(self, server):
        assert text_of(server, pdf(text(400, 200, "fed 120 cba", font="hebrew"))) == "אבג 120 דהו"

    def test_text_stays_text(self, server):
        words = "# 1 is #fast, *not* [[Other]] <b>or</b> @ann; due:: `x` %%y%% &amp; $a$"
        server.write("Paper.pdf", pdf(text(60, 200, words)))
        assert server.ibid.json("search", "fast")["hits"][0]["plain"] == words

    @pytest.mark.parametrize("page_keys", ["/Rotate 90", "/Rotate 180", "/CropBox [30 90 590 700]"])
    def test_a_page_reads_the_same_turned_or_cropped(self, server, page_keys):
        paper = pdf(lines(60, 200, LEFT[:2]), page_keys=page_keys)
        assert text_of(server, paper) == " ".join(LEFT[:2])

    def test_files_from_real_programs(self, server):
        folder = conftest.DATA / "documents/pdf"
        if not folder.exists():
            pytest.skip(f"the public documents are not in {folder}")
        expected = {
            "two-column-latex.pdf": "| Austria | 8.9 | 83,879 | Vienna | German |",
            "table-nics-background-checks.pdf": "| Admin | Pre-Pawn Handgun | Pre-Pawn Long Gun |",
            "three-column-federal-register.pdf": "| Action | Labor cost | Parts cost |",
            "maint-guide.ja.pdf": "2.2 プログラムの選定\n",
            "arabic-habibi.pdf": "حَبيبي",
        }
        for name, words in expected.items():
            server.write(name, (folder / name).read_bytes())
            assert words in call(server, "note", name)["text"]


class TestInTheApp:
    def test_a_hit_has_its_page_and_its_place_there(self, server):
        server.write("Port.PDF", pdf(FERRY, "", PILOT, title="Port guide"))
        note = call(server, "note", "Port.PDF")
        assert (note["title"], note["pages"], note.get("scan")) == ("Port guide", 3, None)
        hit = server.ibid.json("search", "pilot")["hits"][0]
        assert (hit["page"], hit["hash"]) == (3, note["hash"])
        assert hit["text"] == "The harbour pilot is called Ingrid."
        [box] = call(server, "boxes", "Port.PDF", start=hit["start"], end=hit["end"])["boxes"]
        assert (box["page"], box["x"]) == (3, pytest.approx(60 / 600))
        assert box["y"] < 195 / 800 < box["y"] + box["height"] < 210 / 800
        assert call(server, "pages", "Port.PDF")["pages"] == [{"width": 600, "height": 800}] * 3
        url = f"/api/vaults/{server.vault}/page?path=Port.PDF&page=3&width=300"
        with server.open("GET", url) as picture:
            assert struct.unpack(">II", picture.read()[16:24]) == (300, 400)
        call(server, "page", "Port.PDF", page=4, status=404)

    def test_an_ignored_file_is_not_shown(self, server):
        server.ibid.write(".ibidignore", "Port.pdf\n")
        server.ibid.write("Port.pdf", pdf(FERRY))
        for route in ("note", "pages", "page", "boxes"):
            call(server, route, "Port.pdf", start=0, end=9, status=400)

    @pytest.mark.parametrize(
        ("name", "content"),
        [("Port.pdf", pdf(FERRY)), ("Port.docx", docx("The ferry to Skarvik leaves at nine."))],
        ids=["pdf", "docx"],
    )
    def test_they_are_quoted_linked_and_attached_but_never_written(self, server, name, content):
        question = "When does the ferry to Skarvik leave?"
        turn = Chat(server).ask(question, attachments=[attachment(name, content)])
        assert "leaves at nine" in turn["sources"][0]["quote"]
        file = server.write(name, content)
        server.write("Port.md", "Beside it.")
        links = server.post(f"vaults/{server.vault}/resolve", {"targets": [name, "Port"]})
        assert links["paths"] == [name, "Port.md"]
        note = call(server, "note", name)
        assert note["read_only"]
        for path, known in ((name, note["hash"]), (f"New {name}", None)):
            change = {"text": "x", "hash": known}
            server.put(f"vaults/{server.vault}/note", change, path=path, status=400)
        assert file.read_bytes() == content


@pytest.fixture
def stand_in(ibid, tmp_path, monkeypatch):
    """Puts a script beside a copy of ibid, which runs it in place of the real program."""
    ibid.without_models()
    monkeypatch.setattr(conftest, "PROGRAM", Path(shutil.copy(conftest.PROGRAM, tmp_path)))

    def install(name, script=""):
        runs = tmp_path / f"{name}.runs"
        program = tmp_path / name
        program.write_text(f'#!/bin/sh\necho $$ >> {runs}\n{script}\nexec {PROGRAMS / name} "$@"')
        program.chmod(0o700)
        return lambda: runs.read_text().split() if runs.exists() else []

    return install


def reasons(ibid):
    skipped = ibid.json("index", "--keyword-only")["skipped"]
    return {file["path"]: file["reason"] for file in skipped}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, check=False)
    return state.stdout.strip()[:1] not in (b"", b"Z")


class TestReaders:
    def test_a_file_that_cannot_be_read_is_skipped_with_the_reason(self, ibid):
        key = "00" * 32
        lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>"
        ibid.write("Locked.pdf", pdf(FERRY, trailer=f"{lock} /ID [<00> <00>]"))
        ibid.write("Cut.pdf", pdf(FERRY)[:200])
        ibid.write("Empty.pdf", "")
        ibid.write("Fine.pdf", pdf(PILOT))
        ibid.write("Letter.docx", "only text")
        skipped = reasons(ibid.without_models())
        assert "Word" in skipped.pop("Letter.docx")
        assert skipped == {
            "Cut.pdf": "it is damaged, or not a PDF",
            "Empty.pdf": "it is empty",
            "Locked.pdf": "it is protected by a password",
        }
        assert found(ibid, "pilot") == [("Fine.pdf", 1)]

    def test_a_reader_runs_again_only_when_the_file_changes(self, ibid, stand_in):
        runs = stand_in("pdftotext", "kill -s SEGV $$")
        file = ibid.write("Port.pdf", pdf(FERRY))
        assert "crashed" in reasons(ibid)["Port.pdf"]
        stand_in("pdftotext")
        file.touch()
        assert "crashed" in reasons(ibid)["Port.pdf"]
        ibid.write("Port.pdf", pdf(PILOT))
        for _ in range(2):
            assert found(ibid, "pilot") == [("Port.pdf", 1)]
            file.touch()
        file.rename(ibid.vault / "Moved.pdf")
        assert found(ibid, "pilot") == [("Moved.pdf", 1)]
        assert len(runs()) == 2

    def test_notes_do_not_wait_until_all_files_are_read(self, ibid, stand_in):
        runs = stand_in("pdfinfo", "sleep 1; exit 1")
        ibid.write("Private.md", "The pilot's salary.")
        for number in range(200):
            ibid.write(f"{number}.pdf", str(number))
        with Server(ibid, "--vault", ibid.vault) as server:
            eventually(runs)
            ibid.write(".ibidignore", "Private.md\n")
            server.write("New.md", "The ferry is late.")
            assert server.tree()["notes"] == ["New.md"]
            assert len(runs()) < 200

    def test_an_export_of_passwords_is_left_out_under_any_name(self, ibid):
        ibid.write("logins.csv", '"url","username","Password"\r\n"https://a.example","ada","ferry"')
        ibid.write("export.csv", "name;login_username;login_password\nBank;ada;ferry\n")
        ibid.write("1Password Emergency Kit.pdf", pdf(FERRY))
        ibid.write("Policy.csv", "System,Password length\nFerry,12\n")
        ibid.write("Choosing passwords.pdf", pdf(FERRY))
        assert set(reasons(ibid.without_models()).values()) == {"may hold secrets"}
        assert set(found(ibid, "ferry")) == {("Choosing passwords.pdf", 1), ("Policy.csv", None)}

    def test_a_program_that_does_not_run_is_not_the_fault_of_the_file(self, ibid, stand_in):
        stand_in("pdftotext", "exit 127")
        ibid.write("Port.pdf", pdf(FERRY))
        assert "pdftotext does not run" in reasons(ibid)["Port.pdf"]
        stand_in("pdftotext")
        assert found(ibid, "ferry") == [("Port.pdf", 1)]

    @pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
    def test_a_reader_ends_with_ibid(self, ibid, stand_in, how):
        runs = stand_in("pdftotext", "exec sleep 100")
        ibid.write("Port.pdf", pdf(FERRY))
        with ibid.start("index", "--keyword-only") as indexing:
            [reader] = eventually(runs)
            indexing.send_signal(how)
        eventually(lambda: not is_running(reader))
        stand_in("pdftotext")
        assert found(ibid, "ferry") == [("Port.pdf", 1)]


class TestScans:
    def test_a_scan_is_said_to_be_one_until_it_is_made_searchable(self, server, scripted):
        ibid, content = server.ibid, pdf(scanned(FERRY))
        file = server.write("Time table.pdf", content)
        assert server.tree()["scans"] == [{"path": "Time table.pdf", "pages": 1}]
        chat = Chat(server)
        opened = {"open": chat.note("Time table.pdf"), "scope": chat.scope("file")}
        assert chat.ask("When is the ferry?", **opened)["details"]["scan"]["pages"] == 1
        named = ibid.json("ask", *scripted.options, "What is in time table.pdf?")
        assert "is a scan" in named["answer"]
        assert scripted.requests == []
        unmatched = ibid.run("ask", "When is the ferry?")
        assert "pages of Time table.pdf were not searched" in unmatched.stdout + unmatched.stderr

        scans = f"vaults/{server.vault}/scans"
        server.put("settings/scan-languages", {"value": "eng+elvish"})
        server.post(scans, path="Time table.pdf")
        assert "elvish" in eventually(lambda: server.get("state")["scans"][0].get("error"))
        server.put("settings/scan-languages", {"value": None})
        server.post(scans, path="Time table.pdf")
        eventually(lambda: "scans" not in server.get("state"), 60)
        [source] = chat.ask("When does the ferry leave?", **opened)["sources"]
        assert (source["quote"], source["page"]) == ("The ferry to Skarvik leaves at nine.", 1)
        [box] = call(server, "boxes", source["path"], start=0, end=source["end"])["boxes"]
        assert (box["x"], box["y"]) == pytest.approx((60 / 600, 190 / 800), abs=0.01)
        assert (server.tree()["scans"], file.read_bytes()) == ([], content)

    def test_reading_goes_on_after_a_stop_and_its_text_outlives_the_index(self, ibid, stand_in):
        file = ibid.write("Log.pdf", pdf(scanned(FERRY), "", scanned(PILOT)))
        assert ibid.json("index", "--keyword-only")["scans"] == [{"path": "Log.pdf", "pages": 2}]
        pictures = stand_in("pdftoppm", 'case "$*" in *"-f 3"*) exec sleep 100;; esac')
        with ibid.start("ocr") as reading:
            eventually(lambda: len(pictures()) == 2, 60)
            assert "1 of 2 pages" in ibid.json("ask", "Summarise log.pdf")["answer"]
            reading.send_signal(signal.SIGINT)
        stand_in("pdftoppm")
        ibid.run("ocr", "Log.pdf")
        assert len(pictures()) == 3
        file.rename(ibid.vault / "Moved.pdf")
        shutil.rmtree(ibid.home / "indexes")
        assert found(ibid, "pilot") == [("Moved.pdf", 3)]
