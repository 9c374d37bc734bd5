"""External agents, played by one that is written on the official Agent Client Protocol SDK."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from chatting import SOAK, Chat
from conftest import ROOT
from running_server import Server, eventually
from search_service import TIDES, SearchService

AGENTS = ROOT / "web/tests/agents"
MODEL = "agent:claude-code"
KEY = "sk-ant-api03-" + "aB3xQ9zK" * 11
MESS = """
echo 'It is 48 hours.' >> Ops/Soak.md; mkdir -p New/Deep Empty; echo new > New/Deep/Made.md
mv Garden.md Ops/Yard.md; rm -r Old; echo changed > Private/Diary.md; mv Case.md case.md
echo more >> case.md
"""


class Agent:
    def __init__(self, ibid, bundle):
        self.ibid = ibid
        self.folder = ibid.home.parent / "agent"
        self.folder.mkdir()
        self.program = self.folder / "scripted-agent"
        command = f"'{shutil.which('node')}' '{bundle}' '{self.folder}'"
        self.program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        self.program.chmod(0o755)
        self.will()

    def enable(self, name="claude-code"):
        self.ibid.run("agent", "program", name, self.program)
        self.ibid.run("agent", "enable", name, "--acknowledge")

    def will(self, *steps, **script):
        steps = steps or [{"say": "Done."}]
        (self.folder / "script.json").write_text(json.dumps({"steps": steps} | script))

    def log(self, key):
        file = self.folder / "log.jsonl"
        lines = file.read_text().split("\n")[:-1] if file.exists() else []
        return [entry for entry in map(json.loads, lines) if key in entry]

    def got(self, method):
        messages = [entry["received"] for entry in self.log("received")]
        return [message["params"] for message in messages if message.get("method") == method]

    def prompts(self):
        return [params["prompt"][0]["text"] for params in self.got("session/prompt")]

    def until_waiting(self):
        eventually(lambda: self.log("child"))

    @contextlib.contextmanager
    def waiting(self, *options):
        """The process of an `ibid ask` whose agent has reached a step that waits."""
        with self.ibid.start("ask", "--model", MODEL, *options, "Tidy up") as process:
            try:
                self.until_waiting()
                yield process
            finally:
                process.kill()

    def is_gone(self):
        pids = [str(entry[key]) for key in ("started", "child") for entry in self.log(key)]
        found = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True)
        return all(state.startswith(b"Z") for state in found.stdout.split())

    def valid_types(self):
        command = ["node", AGENTS / "validate.ts", self.folder / "log.jsonl"]
        return set(subprocess.check_output(command, text=True).split())

    def ask(self, *options):
        return self.ibid.json("ask", "--model", MODEL, *options, "How long is the soak?")

    def failure(self, status, *options, model=MODEL):
        return self.ibid.run("ask", "--model", model, *options, "Hello?", status=status).stderr


@pytest.fixture(scope="session")
def bundle(tmp_path_factory):
    """The agent with its SDK in one file, which starts in half the time."""
    file = tmp_path_factory.mktemp("agent") / "agent.mjs"
    command = [ROOT / "web/node_modules/.bin/rolldown", AGENTS / "agent.ts", "--platform", "node"]
    subprocess.run([*command, "--file", file], check=True, capture_output=True)
    return file


@pytest.fixture
def agent(ibid, bundle):
    ibid.without_models()
    ibid.write("Ops/Soak.md", SOAK)
    ibid.write("Garden.md", "# Garden\n\nBeans.\n")
    ibid.write("Case.md", "# Case\n")
    ibid.write("Old/Note.md", "# Old\n")
    ibid.write("Old/Picture.png", b"\x89PNG\0\xff" * 50).chmod(0o750)
    ibid.write("Private/Diary.md", "A secret word: zyzzyva.\n")
    ibid.write(".ibidignore", "Private/\n")
    scripted = Agent(ibid, bundle)
    scripted.enable()
    return scripted


@pytest.fixture
def chat(agent, server):
    return Chat(server)


def contents(ibid):
    return {
        str(path.relative_to(ibid.vault)): path.is_file() and path.read_bytes()
        for path in ibid.vault.rglob("*")
    }


def call(kind, *paths, **more):
    locations = [{"path": str(path)} for path in paths]
    name = f"{kind} {paths}"
    return {"toolCallId": name, "title": kind, "kind": kind, "locations": locations} | more


def outcomes(turn):
    return [(one["tool"], one["state"]) for one in turn["calls"]]


def test_an_agent_must_be_installed_and_acknowledged(ibid, bundle):
    agent = Agent(ibid.without_models(), bundle)
    ibid.env["PATH"] = f".:{agent.folder}"
    ibid.write("opencode", "#!/bin/sh\n").chmod(0o755)
    states = [json.loads(line) for line in ibid.run("agent", "list", "--json").stdout.splitlines()]
    assert [state["state"] for state in states] == ["not_installed"] * 4
    assert "npm install" in agent.failure(1, model="agent:opencode")
    assert "claude-code, codex" in agent.failure(2, model="agent:nobody")
    for bad in ("sh -c id", "./missing", agent.folder):
        ibid.run("agent", "program", "opencode", bad, status=2)

    ibid.run("agent", "program", "opencode", agent.program.name)
    assert "ignore rules" in ibid.run("agent", "enable", "opencode", input="y\n", status=2).stderr
    assert "not enabled" in agent.failure(2, model="agent:opencode")
    assert not agent.log("started")
    ibid.run("agent", "enable", "opencode", "--acknowledge")
    agent.will(signedOut=True)
    assert "sign-in required for OpenCode. Run `opencode auth login`" in agent.failure(
        1, model="agent:opencode"
    )
    assert "Sign-in required" in ibid.run("agent", "list").stdout
    agent.will()
    assert "Ready" in ibid.run("agent", "check", "opencode").stdout
    assert agent.log("started")[0]["arguments"] == ["acp"]


def test_it_only_reads_and_gets_no_secret(agent, ibid):
    secrets = ["IBID_API_KEY", "ANTHROPIC_API_KEY", "MY_TOKEN", "DBUS_SESSION_BUS_ADDRESS"]
    ibid.env |= dict.fromkeys(secrets, "hush")
    before = contents(ibid)
    soak = ibid.vault / "Ops/Soak.md"
    odd = {"sessionUpdate": "tool_call", "toolCallId": 7, "content": 1, "locations": [None]}
    update = {"method": "session/update", "params": {"sessionId": "SESSION", "update": odd}}
    agent.will(
        {"ask": call("read", soak), "say": "It is "},
        {"raw": "not JSON", "say": "36 hours."},
        {"raw": json.dumps(update)},
        {"ask": call("read", agent.program)},
        {"ask": call("edit", soak), "shell": MESS},
        {"ask": call("execute"), "shell": MESS},
        {"ask": call("switch_mode")},
    )
    answer = ibid.json("ask", "--model", MODEL, f"Is {KEY} in the soak test?")
    assert answer["answer"] == "It is 36 hours."
    assert [state for _, state in outcomes(answer)] == ["done"] + ["denied"] * 4
    assert answer["sent"]["calls"] == {answer["calls"][0]["id"]: ["Ops/Soak.md"]}
    assert contents(ibid) == before
    assert [params["modeId"] for params in agent.got("session/set_mode")] == ["plan"]
    assert agent.got("session/new")[0]["cwd"] == str(ibid.vault)
    [prompt] = agent.prompts()
    assert KEY not in prompt
    assert "in the soak test?" in prompt
    assert ibid.run("sent", ibid.json("sent")["id"]).stdout.strip() == prompt.strip()
    assert "hush" not in agent.log("started")[0]["env"].values()
    assert agent.is_gone()
    kept = b"".join(file.read_bytes() for file in ibid.home.rglob("*") if file.is_file())
    assert b"zyzzyva" not in kept


def test_what_changes_all_the_same_is_told_and_undone(agent, ibid):
    before = contents(ibid)
    agent.will({"shell": MESS + "echo '#' >> .ibidignore"}, modes=[])
    told = ibid.run("ask", "--model", MODEL, "Hello?").stderr
    assert "no read-only mode" in told
    assert "Files changed while Claude Code was only to read" in told
    assert "cannot take back what happened to .ibidignore" in told
    assert "Claude Code changed 2 files" in ibid.run("undo").stdout
    assert contents(ibid) == before | {".ibidignore": b"Private/\n#\n"}
    assert (ibid.vault / "Old/Picture.png").stat().st_mode & 0o777 == 0o750


def test_change_is_undone_after_the_agent_crashes(agent, ibid):
    agent.ask()
    ibid.write("Garden.md", "# Garden\n\nPeas!!\n")
    before = contents(ibid)
    (ibid.home.parent / "outside").mkdir()
    (ibid.vault / "Link").symlink_to(ibid.home.parent / "outside")
    agent.will(
        {"ask": call("edit", ibid.vault / "Link/Note.md"), "shell": "touch Link/Note.md"},
        {"ask": call("edit", ibid.vault / ".ibidignore"), "shell": "rm .ibidignore"},
        {"ask": call("edit", ibid.vault / "Ops/Soak.md"), "shell": MESS + "echo x >> Ops/Yard.md"},
        {"ask": call("execute"), "shell": "touch Link/Ran"},
        {"exit": f"out of memory, {KEY}"},
    )
    told = agent.failure(1, "--mode", "change")
    assert "ended with status 3: out of memory" in told
    assert KEY not in told
    assert not os.listdir(ibid.vault / "Link")
    assert (ibid.vault / "New/Deep/Made.md").exists()
    [unreported] = [line for line in told.splitlines() if "did not report" in line]
    assert "Made.md" in unreported and "Soak.md" not in unreported
    [copy] = ibid.home.rglob("baseline.db")
    ibid.run("agent", "disable", "claude-code")
    assert not list(copy.parent.glob("baseline.db*"))
    ibid.run("undo")
    (ibid.vault / "Link").unlink()
    assert contents(ibid) == before


def test_change_is_undone_after_ibid_is_killed_and_later_edits_stay(agent, ibid):
    before = contents(ibid)
    agent.will({"shell": MESS, "wait": "stubbornly"})
    with agent.waiting("--mode", "change") as process:
        process.kill()
    eventually(agent.is_gone)
    time.sleep(3.1)  # What is written within three seconds of the last sign of life is the agent's.
    ibid.write("Later.md", "Mine.\n")
    ibid.run("undo")
    assert contents(ibid) == before | {"Later.md": b"Mine.\n"}


def test_the_app_streams_asks_and_keeps_the_users_own_edits(agent, chat, server, ibid):
    before = contents(ibid)
    entries = [{"content": "Look", "priority": "high", "status": "completed"}]
    thought = {"sessionUpdate": "agent_thought_chunk", "content": {"type": "text", "text": "Hm."}}
    agent.will(
        {"say": "First.", "update": thought},
        {"update": {"sessionUpdate": "plan", "entries": entries}},
        {"ask": call("execute", rawInput={"command": "tidy"}), "shell": MESS},
        {"ask": call("fetch"), "shell": "touch Fetched.md"},
        {"say": "Second.", "wait": "politely"},
        {"ask": call("other")},
        asOption=True,
    )
    turn = chat.start("Tidy up", model=MODEL, mode="change")
    cards = chat.cards(turn)
    card = next(cards)
    assert card["arguments"] == {"command": "tidy"}
    chat.answer(card)
    chat.answer(next(cards), "deny")
    agent.until_waiting()
    url = f"vaults/{server.vault}/note"
    source = server.get(url, path="Ops/Soak.md")
    mine = source["text"].replace("# Soak", "# My soak")
    server.put(url, {"hash": source["hash"], "text": mine}, path="Ops/Soak.md")
    (agent.folder / "go").touch()
    next(cards)
    server.post(f"turns/{turn['id']}/stop")
    turn = chat.log(turn)[-1][1]
    assert (turn["state"], turn["text"], turn["reasoning"]) == (
        "stopped",
        "First.\n\nSecond.",
        "Hm.",
    )
    assert turn["model"] == {"name": MODEL, "local": False}
    assert outcomes(turn)[:3] == [("plan", "done"), ("execute", "done"), ("fetch", "denied")]
    assert agent.is_gone()
    assert agent.got("session/set_config_option")[0]["value"] == "default"
    assert agent.valid_types() >= {"CancelNotification", "RequestPermissionResponse"}
    server.post(f"vaults/{server.vault}/tasks/{turn['id']}/undo")
    assert contents(ibid) == before | {"Ops/Soak.md": SOAK.replace("# Soak", "# My soak").encode()}


def test_follow_ups_keep_the_session_while_it_holds_the_same_turns(agent, chat):
    agent.will(memory="resume")
    chat.ask("One?", model=MODEL)
    chat.ask("Two?", model=MODEL)
    agent.will(memory="load")
    third = chat.ask("Three?", model=MODEL)
    assert third["text"] == "Done."
    chat.ask("Other?", model=MODEL, replace=third["id"])
    for session in agent.folder.glob("session-*"):
        session.unlink()
    chat.ask("Forgotten?", model=MODEL)
    sessions = [params["sessionId"] for params in agent.got("session/prompt")]
    assert [sessions.index(session) for session in sessions] == [0, 0, 0, 3, 4]
    assert ["One?" in prompt for prompt in agent.prompts()] == [True, False, False, True, True]
    assert "Three?" not in agent.prompts()[3]
    assert agent.valid_types() >= {"ResumeSessionRequest", "LoadSessionRequest", "PromptRequest"}


def test_the_web_and_the_docs_are_quoted_without_the_agent(agent, ibid):
    assert "docs" in ibid.json("ask", "--model", MODEL, "How do I undo a change in ibid?")
    with SearchService() as service:
        ibid.run("config", "set", "searxng-address", service.url)
        ibid.run("config", "set", "web-search", "searxng")
        with Server(ibid, "--vault", ibid.vault) as server:
            chat = Chat(server)
            turn = chat.start("/web tides", model=MODEL)
            for card in chat.cards(turn):
                chat.answer(card)
            assert chat.log(turn)[-1][1]["sources"][0]["url"] == TIDES
            assert not agent.log("started")
            chat.ask("And the soak?", model=MODEL)
    assert "14:05" not in agent.prompts()[0]


def test_the_terminal_chat_keeps_the_session(agent, ibid):
    agent.will(memory="resume")
    assert ibid.run("chat", "--model", MODEL, input="One?\nTwo?\n").stdout.count("Done.") == 2
    assert len(agent.got("session/new")) == 1


def test_a_local_only_folder_stops_and_bars_every_agent(agent, ibid, tmp_path):
    other = tmp_path / "other"
    (other / "Health").mkdir(parents=True)
    ibid.run("index", "--keyword-only", "--vault", other)
    agent.will({"wait": "politely"})
    with agent.waiting() as process:
        ibid.run("local-only", "add", "--vault", other, other / "Health")
        assert "local-only" in process.communicate(timeout=20)[1]
    assert agent.is_gone()
    assert "local-only" in agent.failure(2)
    assert len(agent.log("started")) == 1


def test_what_is_added_meanwhile_follows_and_silence_ends_it(agent, chat, server, ibid):
    agent.will({"say": "Done.", "wait": "politely"})
    turn = chat.start(model=MODEL)
    agent.until_waiting()
    server.post(f"turns/{turn['id']}/steer", {"text": "And the beans?"})
    (agent.folder / "go").touch()
    assert chat.log(turn)[-1][1]["text"] == "Done.\n\nDone."
    assert agent.prompts()[1] == "And the beans?"
    (agent.folder / "go").unlink()
    ibid.run("config", "set", "timeout", 1)
    assert "silent for 1 s" in agent.failure(1)
    assert agent.is_gone()


def test_one_that_ignores_a_stop_is_killed(agent):
    agent.will({"wait": "stubbornly"})
    with agent.waiting() as process:
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=20)
    assert agent.got("session/cancel")
    eventually(agent.is_gone)
