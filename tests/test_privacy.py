"""What leaves the machine: local-only folders, masked credentials, the log, and costs.

The remote model is a hosted provider's connection whose address is a scripted loopback server."""

import base64
import json
import random
import re
import shutil
import stat
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from chatting import QUESTION, SOAK, Chat
from mcp_client import McpClient
from running_server import Server, eventually
from scripted_model import Call, ScriptedModel

REMOTE = "@mistral/far"
# Every word of it with "zz" must stay on this machine.
SALARY = """---
tags: [zztag]
owner: "[[Zzperson]]"
zzfield: zzvalue
---
# Zzsalaries

The soak test bonus is 9000 zzcoins. See [[Soak]], and ask @zzperson on 2026-03-04.

- [ ] Pay the zztask
"""
SALARY_PATH = "Zzprivate/Zzsalaries.md"
BONUS = "What is the soak test bonus?"
KEY = "sk-" + "a1B2c3D4" * 5


class Remote(ScriptedModel):
    def __init__(self):
        super().__init__()
        self.reply_to = lambda _: ["Noted [1]."]

    def leaks(self):
        assert self.requests
        return re.findall(r"zz\w+", json.dumps(self.requests), re.IGNORECASE)


@pytest.fixture
def remote(ibid):
    ibid.without_models().env["FAR_API_KEY"] = "far-key-of-the-test"
    ibid.write("Soak.md", SOAK)
    ibid.write(SALARY_PATH, SALARY)
    with Remote() as model:
        address = ("--address", model.url, "--key-variable", "FAR_API_KEY")
        ibid.run("connection", "add", "mistral", *address, "--no-check")
        yield model


@pytest.fixture
def app(ibid, remote, scripted):
    scripted.reply_to = lambda _: ["The soak test bonus is 9000 zzcoins [1]."]
    with Server(ibid, "--vault", ibid.vault) as server:
        server.put("model", {"name": f"{scripted.url}#near"})
        eventually(lambda: SALARY_PATH in server.tree()["notes"])
        yield server


def close(app, folder="Zzprivate", local_only=True, **options):
    change = {"folder": folder, "local_only": local_only}
    return app.put(f"vaults/{app.vault}/local-only", change, **options)


def closed_folders(app):
    return app.get(f"vaults/{app.vault}/local-only")["folders"]


def entries(ibid):
    return [json.loads(line) for line in ibid.run("sent", "--json").stdout.splitlines()]


def test_a_local_only_folder_is_searched_here_and_never_sent(ibid, remote, scripted):
    ibid.run("local-only", "add", "zzPRIVATE/")
    ibid.write("Assistant memory.md", "- Earns zzmemory\n")
    assert SALARY_PATH in ibid.paths("bonus", "--keyword-only")
    scripted.replies = [["9000 [1]."]]
    ibid.run("ask", *scripted.options, BONUS)
    assert "zzcoins" in scripted.prompt() and "zzmemory" in scripted.prompt()
    assert entries(ibid) == []

    told = ibid.run("ask", "--model", REMOTE, BONUS).stderr
    assert "Local-only notes were left out" in told
    for question in ["List all notes", "What happened on 2026-03-04?", "What links to Soak?"]:
        ibid.run("ask", "--model", REMOTE, question)
    remote.replies = [[Call("read_memory"), Call("search_vault", query="bonus")], ["Nothing."]]
    ibid.run("ask", "--model", REMOTE, "--mode", "read", BONUS)
    assert remote.leaks() == []

    ibid.run("local-only", "remove", "Zzprivate")
    ibid.run("ask", "--model", REMOTE, BONUS)
    assert "zzcoins" in remote.leaks()


def test_a_plainly_named_ollama_model_that_its_cloud_backs_is_outside(ibid, remote):
    bodies = []

    class Ollama(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            reply = {"remote_host": "https://cloud.invalid", "capabilities": ["completion"]}
            if self.path == "/api/chat":
                bodies.append(body)
                reply = {"message": {"role": "assistant", "content": "Noted."}, "done": True}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode() + b"\n")

    ibid.run("local-only", "add", "Zzprivate")
    with HTTPServer(("127.0.0.1", 0), Ollama) as ollama:
        threading.Thread(target=ollama.serve_forever, args=(0.01,), daemon=True).start()
        ibid.env["OLLAMA_HOST"] = f"127.0.0.1:{ollama.server_port}"
        ibid.run("ask", "--model", "ollama:plain", BONUS)
        ollama.shutdown()
    [body] = bodies
    assert "36 hours" in body and "zzcoins" not in body
    assert ibid.run("sent", entries(ibid)[0]["id"]).stdout == body


def test_no_tool_tells_an_mcp_client_of_it_by_any_name(ibid, remote):
    ibid.write("Zzprivate/Zzold.md", "zzdeleted soak\n")
    ibid.run("index", "--keyword-only")
    ibid.run("local-only", "add", "Zzprivate")
    (ibid.vault / "Zzprivate/Zzold.md").unlink()
    (ibid.vault / "Zzprivate").rename(ibid.vault / "Zzmoved")
    (ibid.vault / "Door").symlink_to("Zzmoved")
    (ibid.vault / "Door.md").symlink_to("Zzmoved/Zzsalaries.md")
    guesses = ["Soak.md", "soak", "Door.md", "Door", "salaries", "bonus", "/", "2026-03-04"]

    def everything_told(tools):
        told = []
        for name, tool in tools.tools().items():
            schema = tool["inputSchema"]
            texts = [key for key, one in schema["properties"].items() if one["type"] == "string"]
            tries = [dict.fromkeys(schema.get("required", []), guess) for guess in guesses]
            tries += [tries[0] | {key: guess} for key in texts for guess in guesses]
            for arguments in tries if tool["annotations"]["readOnlyHint"] else []:
                told.append(tools.request("tools/call", name=name, arguments=arguments))
        return set(re.findall(r"zz\w+", json.dumps(told).lower()))

    with McpClient(ibid) as tools:
        assert everything_told(tools) == set()
        for path in ["Zzmoved/Zzsalaries.md", "zzMOVED/zzsalaries.md", "Door/Zzsalaries.md"]:
            assert "zzcoins" not in tools.refused("read_note", path=path)
        ibid.run("local-only", "remove", "Door")
        assert everything_told(tools) >= {"zzcoins", "zztag", "zztask", "zzsalaries"}


def test_the_mark_follows_its_folder_through_a_move_an_undo_and_the_trash(ibid, app):
    assert close(app, "Zzprivate")["folders"] == ["Zzprivate"]
    files = f"vaults/{app.vault}/files"
    moved = app.post(f"{files}/move", {"moves": [{"from": "Zzprivate", "to": "Deep/Other"}]})
    assert "stay" not in moved["summary"] and not (ibid.vault / "Zzprivate").exists()
    assert closed_folders(app) == ["Deep/Other"]
    assert (ibid.vault / "Deep/Other/.ibidlocal").exists()
    ibid.run("undo", moved["change"])
    assert (ibid.vault / "Zzprivate/.ibidlocal").exists()

    app.post(f"{files}/delete", {"paths": ["Zzprivate"]})
    assert closed_folders(app) == []
    app.post(f"{files}/restore", {"paths": ["Zzprivate"]})
    assert closed_folders(app) == ["Zzprivate"]

    ibid.write("Zzprivate/Inner/Note.md", "Inside.\n")
    assert "lies in" in close(app, "Zzprivate/Inner", False, status=409)["error"]
    close(app, "../home", status=400)
    close(app, "Nowhere", status=404)
    assert "there is no folder" in ibid.run("local-only", "add", "Soak.md", status=1).stderr


def test_history_and_earlier_answers_keep_it_from_a_remote_model(ibid, app, remote, scripted):
    chat = Chat(app)
    scripted.replies = [["Nobody knows."]]
    chat.ask("Who likes plums?", scope=chat.scope(notes=["Soak.md"]))
    first = chat.ask(BONUS, scope=chat.scope())
    assert first["status"] == "grounded"
    # This one reads nothing private, and yet repeats it.
    again = chat.ask("Say that again", scope=chat.scope(notes=["Soak.md"]))
    app.patch(f"turns/{first['id']}", {"deleted": True})
    other = Chat(app)
    saved = other.ask(BONUS)
    path = app.post(f"turns/{saved['id']}/keep", {"as": "note"})["path"]
    eventually(lambda: path in app.tree()["notes"])
    close(app)
    for how in [{"as": "daily"}, {"as": "insert", "path": "Soak.md"}]:
        assert "local-only" in app.post(f"turns/{saved['id']}/keep", how, status=400)["error"]
    app.post(f"turns/{again['id']}/keep", {"as": "note"}, status=400)
    app.post(f"turns/{again['id']}/keep", {"as": "note", "folder": "Zzprivate"})

    turn = chat.ask(QUESTION, model=REMOTE, scope=chat.scope())
    assert "plums" in remote.prompt() and "local-only" in " ".join(turn["notices"])
    chat.ask("And the bonus?", model=REMOTE)
    assert QUESTION in remote.prompt()
    (ibid.vault / "Zzprivate").rename(ibid.vault / "Zzelse")
    eventually(lambda: "Zzelse/Zzsalaries.md" in app.tree()["notes"])
    other.ask("And in euros?", model=REMOTE)
    Chat(app).ask(BONUS, model=REMOTE)
    Chat(app).ask(BONUS, model=REMOTE, scope=chat.scope(notes=[path, "Soak.md"]))
    assert remote.leaks() == []

    chat.ask("Once more", model=f"{scripted.url}#near")
    assert "Say that again" in scripted.prompt()


@pytest.mark.parametrize("deleted", [False, True])
def test_a_turn_that_listed_tags_is_kept_from_a_remote_model(app, remote, scripted, deleted):
    close(app)
    chat = Chat(app)
    scripted.replies = [[Call("list_tags")], ["There is zztag."]]
    chat.ask("Plums?", mode="read")
    assert "zztag" in scripted.results()[0]
    if deleted:
        shutil.rmtree(next(app.ibid.vault.rglob(".ibidlocal")).parent)
        app.write("Later.md", "The index has caught up.")
    chat.ask(model=REMOTE)
    assert remote.leaks() == []


def test_a_comparison_with_a_remote_model_does_without_it(ibid, app, remote, scripted):
    close(app)
    chat = Chat(app)
    chat.ask(BONUS)
    models = [f"{scripted.url}#near", REMOTE]
    chat.ask(BONUS, compare=models, open=chat.note(SALARY_PATH), scope=chat.scope("file"))
    ibid.run("chat", input=f"{BONUS}\n/compare {','.join(models)} {BONUS}\n")
    assert len(remote.requests) == 2 and remote.leaks() == []


def test_a_summary_and_the_screen_keep_it_too(app, remote, scripted):
    close(app)
    chat = Chat(app)
    scripted.reply_to = lambda _: ["The soak test bonus is 9000 zzcoins [1]. " * 30]
    while not any("Summarising" in step["text"] for step in chat.ask(BONUS)["steps"]):
        assert len(scripted.requests) < 12
    screen = chat.note(SALARY_PATH, selection="9000 zzcoins", unsaved=SALARY + "zzunsaved")
    for mode in ["notes", "change"]:
        ask = {"open": screen, "selected": [chat.note(SALARY_PATH)], "scope": chat.scope("file")}
        turn = chat.ask("Explain this", model=REMOTE, mode=mode, **ask)
        assert f"{SALARY_PATH} was left out: it is local-only" in turn["notices"]
    chat.ask("Find my note on the bonus", model=REMOTE, scope=chat.scope())
    chat.ask("Summarise these", model=REMOTE)
    assert remote.leaks() == []


def test_a_credential_is_masked_and_an_edit_never_writes_the_mask(ibid, remote, scripted):
    note = ibid.write("Deploy.md", f"# Deploy\n\nThe staging deploy uses {KEY} for now.\n")
    told = ibid.run("ask", "--model", REMOTE, f"What does staging deploy use? Is it {KEY}?").stderr
    assert "1 credential masked" in told
    assert KEY not in remote.prompt() and "masked credential" in remote.prompt()
    scripted.replies = [["Yes."]]
    ibid.run("ask", *scripted.options, "What does the staging deploy use?")
    assert KEY in scripted.prompt()

    with McpClient(ibid, "--allow-writes") as tools:
        [mask] = re.findall(r"\[masked credential \w+\]", tools.call("read_note", path="Deploy"))
        tools.call("edit_note", path="Deploy", old=f"uses {mask} for now", new=f"needs {mask}")
        assert note.read_text() == f"# Deploy\n\nThe staging deploy needs {KEY}.\n"
        stale = "[masked credential 000000]"
        tools.refused("edit_note", path="Deploy", old=f"needs {mask}", new=f"has {stale}")
        tools.refused("append_note", path="Soak", content=mask)
        assert "leave its line" in tools.refused("create_note", path="Copy.md", content=mask)
    assert KEY in note.read_text() and not (ibid.vault / "Copy.md").exists()
    for entry in entries(ibid):
        assert KEY not in ibid.run("sent", entry["id"]).stdout


def test_no_excerpt_or_range_of_lines_gives_a_part_of_a_credential(ibid, remote):
    chance = random.Random(4)
    lines = [base64.b64encode(chance.randbytes(36)).decode() for _ in range(60)]
    key = "\n".join(["-----BEGIN PRIVATE KEY-----", *lines, "-----END PRIVATE KEY-----"])
    ibid.write("Host.md", f"Token {KEY}\n{key}\nThe host is rebooted on Sundays.\n")
    ibid.write("Router.md", "The router's password: `zzhorse`.\n")
    reads = [Call("read_note", path="Host", lines=part) for part in ("1:15", "9-20", "55-")]
    remote.replies = [[*reads, Call("find_text", text=lines[30][:5])], ["Done."]]
    ibid.run("ask", "--model", REMOTE, "--mode", "read", "When is the host rebooted?")
    assert "Sundays" in remote.results()[2] and "left out" in remote.results()[1]
    ibid.run("ask", "--model", REMOTE, "When is the host rebooted on Sundays?")
    ibid.run("ask", "--model", REMOTE, "What is the router's password?")
    assert "router's password: `[masked" in remote.prompt()
    with McpClient(ibid) as tools:
        told = json.dumps(remote.requests) + tools.call("read_note", path="Host", lines="9-20")
    assert [part for part in [KEY[-12:], *lines] if part in told] == []
    assert remote.leaks() == []


def test_the_log_has_exactly_what_was_sent_until_it_is_erased(ibid, app, remote):
    price = {"input_price": 2, "output_price": 10}
    chat = Chat(app)
    assert "dollars" not in chat.ask(model=REMOTE, mode="notes")["usage"]
    app.patch("models/one", {"name": REMOTE, "preferences": price})
    remote.replies = [[Call("read_note", path="Zzsalaries")], ["Done [1]."]]
    turn = chat.ask("When did we agree?", model=REMOTE, mode="read")
    sent = turn["details"]["sent"]
    assert sent["files"] == ["Soak.md"]
    assert sent["calls"] == {turn["calls"][0]["id"]: [SALARY_PATH]}
    assert turn["usage"]["dollars"] == pytest.approx((200 * 2 + 2 * 10) / 1e6)
    listed = app.get(chat.path)
    assert listed["remote"] and listed["unpriced"]

    logged = app.get("sent", conversation=chat.id)["entries"][::-1]
    bodies = [json.loads(ibid.run("sent", entry["id"]).stdout) for entry in logged]
    assert len(bodies) == len(remote.requests) + remote.probes
    assert [body for body in bodies if body in remote.requests] == remote.requests
    assert logged[0]["to"] == f"{remote.url}/chat/completions"
    for file in ibid.home.rglob("sent.db*"):
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        assert b"far-key-of-the-test" not in file.read_bytes()

    with McpClient(ibid) as tools:
        text = tools.call("read_note", path="Soak.md")
        tools.call("search_vault", query="zzcoins")
    *_, read, searched = entries(ibid)
    assert (read["kind"], read["to"]) == ("mcp_client", "tests: read_note")
    assert app.get("sent/body", id=read["id"])["body"] == text

    def kept():
        return [entry["id"] for entry in entries(ibid) if not entry["erased"]]

    app.patch(chat.path, {"deleted": True})
    assert kept() == [read["id"], searched["id"]]
    assert "the logged text of 1 request" in ibid.run("purge", "--yes", SALARY_PATH).stdout
    assert kept() == [read["id"]]
    assert not any(b"zzcoins" in file.read_bytes() for file in ibid.home.rglob("sent.db*"))
    ibid.run("sent", searched["id"], status=1)
    ibid.run("sent", "clear")
    assert app.get("sent")["entries"] == []


def test_nothing_is_sent_that_cannot_be_logged(ibid, remote):
    ibid.run("ask", "--model", REMOTE, QUESTION)
    [log] = ibid.home.rglob("sent.db")
    log.write_bytes(b"not a database " * 500)
    assert "nothing was sent" in ibid.run("ask", "--model", REMOTE, QUESTION, status=1).stderr
    assert len(remote.requests) == 1
    ibid.run("sent", "clear")
    ibid.run("ask", "--model", REMOTE, QUESTION)
    assert len(entries(ibid)) == 1


def test_a_mark_that_another_program_brings_counts_at_the_next_call(ibid):
    ibid.without_models().write("Synced/Diary.md", "# Diary\n\nThe bonus is zzcoins. #zztag\n")
    with McpClient(ibid) as tools:
        assert "zztag" in tools.call("list_tags")
        ibid.write("Synced/.ibidlocal", "")
        assert "zztag" not in tools.call("list_tags")
        assert "zzcoins" not in tools.call("search_vault", query="bonus")
