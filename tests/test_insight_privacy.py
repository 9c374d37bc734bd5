"""Queries and briefings reword what they draw on. It must still stay on this machine."""

import json
import os
import re
import shutil
from datetime import date

import pytest
from chatting import Chat
from mcp_client import McpClient
from running_server import Server, eventually
from scripted_model import ScriptedModel

REMOTE = "@mistral/far"


def leaks(sent):
    return re.findall(r"zz\w+", json.dumps(sent), re.IGNORECASE)


@pytest.fixture
def remote(ibid):
    ibid.without_models().env["FAR_API_KEY"] = "far-key-of-the-test"
    with ScriptedModel() as model:
        model.reply_to = lambda _: ["Noted [1]."]
        address = ("--address", model.url, "--key-variable", "FAR_API_KEY")
        ibid.run("connection", "add", "mistral", *address, "--no-check")
        yield model


def follow_up(app, remote, question, **first_model):
    """The first answer, and what leaks by the end of a second from the remote model."""
    remote.requests.clear()
    chat = Chat(app)
    first = chat.ask(question, **first_model)
    chat.ask("And what else?", model=REMOTE)
    assert remote.requests
    return json.dumps(first), leaks(remote.requests)


def test_a_name_from_a_local_only_note_is_not_recalled_to_a_remote_model(ibid, remote):
    ibid.write("Open.md", f"- [ ] Call @ada 📅 {date.today()}\n")
    ibid.write("Private/Ada Zzbyron.md", "---\ntype: person\naliases: [ada]\n---\n[[Open]]\n")
    ibid.run("local-only", "add", "Private")
    with Server(ibid, "--vault", ibid.vault) as app:
        for question in [
            "notes where name = Open show backlinks",
            "tasks group by people count",
            "/brief",
        ]:
            first, leaked = follow_up(app, remote, question)
            assert "Zzbyron" in first and leaked == [], question
        # Earlier answers are searched too.
        Chat(app).ask("Who is Ada, and what are the backlinks of Open?", model=REMOTE)
        assert leaks(remote.requests) == []


def test_what_a_note_said_before_it_left_a_local_only_folder_stays_there(ibid, remote):
    kept = "# Draft\n\nThe public part is here.\n"
    note = ibid.write("Zzprivate/Draft.md", kept + "\nThe bonus is zzcoins.\n")
    os.utime(note, (0, 1e9))
    ibid.run("local-only", "add", "Zzprivate")
    ibid.run("index", "--keyword-only")
    note.write_text(kept)
    ibid.run("index", "--keyword-only")
    note.rename(ibid.vault / "Draft.md")
    ibid.run("index", "--keyword-only")
    ibid.write("Draft.md", kept + "\nIt was sent out.\n")
    with McpClient(ibid) as tools:
        told = tools.call("recent_changes")
        assert "It was sent out" in told and leaks(told) == []
        assert len(re.findall(r"version \d", tools.call("note_versions", path="Draft.md"))) == 1
    with Server(ibid, "--vault", ibid.vault) as app:
        first, leaked = follow_up(app, remote, "/changes")
        assert "zzcoins" in first and leaked == []
        assert follow_up(app, remote, "/changes", model=REMOTE)[1] == []


def test_a_credential_is_masked_before_it_is_cut_escaped_or_parted_from_its_name(ibid, remote):
    token = "ghp_zzA1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7"
    # Lines are cut at 200, 400 and 600 bytes.
    tasks = [f"{'word ' * words}{token}" for words in (36, 76, 113)] + ["password: a1*zzb&c2"]
    ibid.write("Keys.md", "# Keys\n")
    ibid.run("index", "--keyword-only")
    lines = "".join(f"- [ ] {task} 📅 {date.today()}\n" for task in tasks)
    ibid.write("Keys.md", f"---\npassword: zzHunter2\n---\n# Keys\n\n{lines}")
    with McpClient(ibid) as tools:
        told = [tools.call("day_briefing"), tools.call("recent_changes")]
        told.append(tools.call("note_chips", path="Keys.md"))
        for query in ["tasks show text", "properties show value", "notes group by password count"]:
            told.append(tools.call("query_vault", query=query))
        assert all("[masked" in text for text in told) and leaks(told) == []
    with Server(ibid, "--vault", ibid.vault) as app:
        for question in ["Which tasks are open?", "properties limit 5", "/brief", "/changes"]:
            assert follow_up(app, remote, question, model=REMOTE)[1] == [], question
    assert "zzHunter2" in ibid.run("query", "properties").stdout


def test_a_local_only_folder_stays_closed_after_it_is_deleted(ibid, remote):
    ibid.write("Open.md", "# Open\n\nThe plan is public.\n")
    moved = ibid.write("Zzprivate/Zzdraft.md", "# Draft\n\nThe draft is for all.\n")
    ibid.write("Zzprivate/Zzdiary.md", "# Zzdiary\n\nThe bonus is zzcoins. #zztag [[Open]]\n")
    ibid.run("local-only", "add", "Zzprivate")
    ibid.run("index", "--keyword-only")
    moved.rename(ibid.vault / "Draft.md")
    ibid.run("index", "--keyword-only")
    with Server(ibid, "--vault", ibid.vault) as app:
        chats = {question: Chat(app) for question in ["/changes", "notes group by tags count"]}
        for question, chat in chats.items():
            assert leaks(chat.ask(question)), question
        shutil.rmtree(ibid.vault / "Zzprivate")
        eventually(lambda: len(app.tree()["notes"]) == 2)
        for question, chat in chats.items():
            chat.ask("What is the plan?", model=REMOTE)
            assert remote.requests and leaks(remote.requests) == [], question
        first, leaked = follow_up(app, remote, "/changes")
        assert "Zzdiary" in first and leaked == []
        assert follow_up(app, remote, "/changes", model=REMOTE)[1] == []
    with McpClient(ibid) as tools:
        assert leaks(tools.call("recent_changes")) == []
