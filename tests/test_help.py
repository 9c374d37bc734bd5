"""The built-in docs: reading them, asking them, and links into the app."""

import json
import re
import shutil
from collections import Counter
from urllib.parse import quote, unquote

import pytest
from chatting import Chat
from conftest import ROOT
from mcp_client import McpClient
from scripted_model import tool_names

HELP = "ibid://help"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SCANS = "How do I make a scanned PDF searchable?"


def prose(page):
    return re.sub(r"^ *(`{3,}).*?^ *\1$", "", page.read_text(), flags=re.M | re.S)


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"(`+).+?\1", "", prose(page), flags=re.S))


def anchors(page):
    """As GitHub makes them."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), flags=re.M):
        anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def test_every_link_and_anchor_in_the_docs_is_real():
    broken = []
    for page in {*PAGES, *ROOT.glob("*.md")}:
        for link in links(page):
            path, _, anchor = unquote(link).partition("#")
            target = page.parent / path if path else page
            if "://" not in link and not (
                target.exists() and (not anchor or anchor in anchors(target))
            ):
                broken.append(f"{page.name}: {link}")
    assert broken == []


def test_a_link_leads_to_every_page():
    listed = {(page.parent / link.partition("#")[0]) for page in PAGES for link in links(page)}
    assert [page.name for page in PAGES[1:] if page not in listed] == []


def test_the_program_has_each_page_with_its_sections_and_links(server):
    sections = [section["address"] for section in server.get("help")["sections"]]
    for page in PAGES:
        name = page.stem.lower()
        served = server.get("help/page", address=name)
        assert served["text"] == page.read_text()
        inner = [address for address in sections if address.startswith(f"{name}#")]
        assert inner == [f"{name}#{anchor}" for anchor in list(anchors(page))[1:]]
        for link in links(page):
            if link.startswith("ibid:"):
                server.post("links/resolve", {"link": link})
            elif link.startswith("#") or (page.parent / link.partition("#")[0]).resolve() in PAGES:
                assert served["links"][link] in sections


def test_help_in_the_terminal_leaves_nothing_behind(ibid):
    ibid.without_models().env["TMPDIR"] = str(ibid.vault)
    assert "Undo and the trash" in ibid.run("help").stdout
    assert ibid.run("help", "UNDO#the-trash").stdout.startswith("## The trash\n")
    assert ibid.json("help", "the trash")["address"] == "undo#the-trash"
    assert ibid.json("help", "scanned", "searchable", "tesseract")["address"] == "documents#scans"
    assert "nothing on" in ibid.run("help", "xylophone", status=1).stderr
    assert not ibid.home.exists()
    assert not list(ibid.vault.iterdir())


def test_without_a_model_the_docs_are_quoted_exactly(ibid):
    answer = ibid.without_models().json("ask", SCANS)
    assert answer["docs"]["sections"][0]["address"] == "documents#scans"
    assert answer["citations"]
    for cited in answer["citations"]:
        assert cited["vault"] == HELP
        text = (ROOT / cited["path"]).read_bytes()[cited["start"] : cited["end"]]
        assert text.decode() == cited["quote"]
    assert "Docs: ibid help documents#scans" in ibid.run("ask", SCANS).stdout
    assert ibid.json("ask", "What is ibid?")["citations"][0]["path"] == "README.md"


def test_a_model_reads_the_docs_with_no_notes_and_no_tools(ibid, scripted):
    ibid.without_models().write("Scans.md", "My quagga ate the scanned PDF.")
    scripted.replies = [["Choose Make searchable in the app [1]."]]
    answer = ibid.json("ask", *scripted.options, "--mode", "change", SCANS)
    assert answer["citations"][0]["vault"] == HELP
    assert "ibid ocr" in scripted.prompt()
    assert "quagga" not in scripted.prompt()
    assert not tool_names(scripted.requests[0])

    answer = ibid.json("ask", *scripted.options, "Can ibid varnish a xylophone?")
    assert "do not cover" in answer["answer"]
    assert len(scripted.requests) == 1


def test_the_notes_win_when_they_answer_or_are_asked_for(ibid):
    ibid.without_models().write("Git.md", "# Git\n\nTo restore an earlier version, run git revert.")
    question = "How do I restore an earlier version?"
    assert "git revert" in ibid.json("ask", question)["answer"]
    assert "docs" in ibid.json("ask", f"/help {question}")
    assert "docs" in ibid.json("ask", "How do I restore an earlier version in ibid?")
    assert "docs" not in ibid.json(
        "ask", "--deeper", "How do I restore an earlier version in ibid?"
    )


def test_a_section_stays_attached_until_the_subject_changes(server):
    server.write("Soak.md", "# Soak\n\nThe soak test runs for 36 hours.\n")
    chat = Chat(server)
    shown = chat.ask("/help the trash")
    assert shown["text"].startswith("## The trash")
    followed = chat.ask("Where is it on macOS?")
    assert followed["details"]["docs"]["sections"][0]["address"] == "undo#the-trash"
    assert ".Trash" in followed["text"]
    assert chat.ask("Explain this")["details"]["docs"]["sections"][0]["address"] == "undo#the-trash"
    assert "36 hours" in chat.ask("How long does the soak test run?")["text"]
    assert "docs" not in chat.ask("And how long is that?")["details"]


def test_a_kept_answer_from_the_docs_needs_no_attention(ibid, server):
    turn = Chat(server).ask(SCANS)
    kept = server.post(f"turns/{turn['id']}/keep", {"as": "note"})
    assert f"({HELP}/documents)" in (ibid.vault / kept["path"]).read_text()
    ibid.run("verify")


def test_questions_go_to_the_docs_or_to_the_notes(ibid):
    """The questions are model-labelled. The rules were chosen without those marked "aside"."""
    shutil.copytree(ROOT / "demo", ibid.vault, dirs_exist_ok=True)
    lines = (ROOT / "tests/fixtures/help-questions.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines]
    typed = "".join(f"{row[2]}\n/new\n" for row in rows)
    answers = ibid.without_models().run("chat", "--json", input=typed).stdout.splitlines()
    wrong = {(half, to): [] for half in ("build", "aside") for to in ("docs", "notes")}
    for (half, to, question), answer in zip(rows, answers, strict=True):
        if ("docs" in json.loads(answer)) != (to == "docs"):
            wrong[half, to].append(question)
    print(wrong)
    astray = wrong["build", "notes"] + wrong["aside", "notes"]
    assert not {"How do I make caldo verde?", "How do I rotate the billing keys?"} & set(astray)
    assert len(astray) <= 3
    assert len(wrong["build", "docs"] + wrong["aside", "docs"]) <= 9


def test_a_note_on_the_very_topic_comes_before_the_docs(ibid):
    question = "How do I create a daily note?"
    ibid.without_models().write("Soup.md", "# Soup\n\nNote that we create a new one daily.\n")
    assert "docs" in ibid.json("ask", question)
    ibid.write("Foam.md", "# Daily notes\n\nTo create a daily note, press Alt+D.\n")
    assert "Alt+D" in ibid.json("ask", question)["answer"]


def test_the_tools_read_the_docs(ibid):
    with McpClient(ibid.without_models()) as client:
        section = client.call("ibid_help", topic="undo#the-trash")
        assert f"({HELP}/undo#the-trash)" in section
        assert "never erased" in section
        assert "undo: Undo and the trash" in client.call("ibid_help")
        assert "nothing on that" in client.call("ibid_help", topic="xylophone")
        assert "> [!tip]" in client.call("markdown_syntax")


def test_each_section_of_the_settings_has_a_link(server):
    bridge = (ROOT / "web/src/state/bridge.ts").read_text()
    sections = re.findall(r'"(.+?)"', re.search(r"SettingsSection =(.*?);", bridge, re.S)[1])
    reason = server.post("links/resolve", {"link": "ibid://settings/x"}, status=404)["error"]
    assert sorted(reason.rpartition(": ")[2].split()) == sorted(sections)


@pytest.fixture
def follow(ibid, server):
    ibid.write(".ibidignore", "Private/\n")
    ibid.write("Private/Diary.md", "secret")
    (ibid.vault.parent / "Outside.md").write_text("outside")
    (ibid.vault / "out").symlink_to(ibid.vault.parent)
    server.write("Work/C++ & #1 é.md", "# Plan\n")
    return lambda link, status=200: server.post(
        "links/resolve", {"link": f"ibid://{link}", "vault": server.vault}, status=status
    )


def test_links_lead_where_they_say_and_write_nothing(ibid, follow):
    assert follow("settings/models") == {"kind": "settings", "section": "models"}
    assert follow("help/undo#the-trash") == {"kind": "help", "address": "undo#the-trash"}
    assert follow("help")["address"] == "readme"
    for name in ("Work/C++ & #1 é.md", "c++ & #1 é"):
        opened = follow(f"open?file={quote(name, safe='+')}#Plan")
        assert (opened["path"], opened["heading"]) == ("Work/C++ & #1 é.md", "Plan")
    new = follow("new?name=work/Boat&text=%23%20Boat%0A")
    assert (new["path"], new["text"]) == ("Work/Boat.md", "# Boat\n")
    assert not (ibid.vault / new["path"]).exists()


def test_a_link_that_cannot_be_followed_says_why(follow):
    for link, status, reason in [
        ("launch", 400, "settings, help, open or new"),
        ("help/undo#nowhere", 404, "no section"),
        ("open", 400, "names no file"),
        ("open?file=Nowhere.md", 404, "no file"),
        ("open?file=a&file=b", 400, "twice"),
        ("open?file=Diary", 404, "no file"),
        ("open?file=Private/Diary.md", 400, "ignore"),
        ("open?file=..%2FOutside.md", 400, "inside the vault"),
        ("open?file=out/Outside.md", 400, "inside the vault"),
        ("new?name=Private/New", 400, "ignore"),
        ("new?name=out/New", 400, "inside the vault"),
        ("new?name=.obsidian/New", 400, "hidden"),
        ("new?name=assistant%20memory", 400, "memory"),
        (f"new?name={quote('WORK/c++ & #1 É')}", 409, "never overwrites"),
        ("new?name=a&overwrite=1", 400, "is written"),
        ("new?name=a&text=a#b", 400, "%23"),
        (f"new?name=a&text={quote('![](https://example.invalid/a.png)')}", 400, "internet"),
        ("new?name=a&text=" + "a" * 20_000, 413, "longer than"),
    ]:
        assert reason in follow(link, status)["error"], link
