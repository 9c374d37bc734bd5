"""The model commands and the background process, with the real engine and a real model."""

import json
import os
import pty
import select
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION = "What is the office cat called?"
# Many seconds of reading, even for this model.
LONG_QUESTION = QUESTION + " The office cat?" * 600


class Process(NamedTuple):
    pid: int
    parent: int
    command: str


def processes():
    listing = subprocess.check_output(["ps", "-axww", "-o", "pid=,ppid=,stat=,args="], text=True)
    for line in listing.splitlines():
        pid, parent, state, command = line.split(None, 3)
        if not state.startswith("Z"):
            yield Process(int(pid), int(parent), command)


def family_of(pid):
    everyone = list(processes())
    family = [process for process in everyone if process.pid == pid]
    for member in family:
        family.extend(process for process in everyone if process.parent == member.pid)
    return family


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def wait_until_gone(family):
    assert family
    pids = {member.pid for member in family}
    eventually(lambda: pids.isdisjoint(process.pid for process in processes()), seconds=10)


def runtime(ibid):
    return ibid.json("status")["runtime"]


def runtime_family(ibid):
    running = runtime(ibid)
    return family_of(running["pid"]) if running else []


def part(family, words):
    return next((member for member in family if words in member.command), None)


def ask(ibid):
    """Stops it at its first word, since so small a model may ramble for minutes."""
    with ibid.start("ask", QUESTION) as asking:
        assert asking.stdout.read(1), asking.stderr.read()
        asking.send_signal(signal.SIGINT)
        asking.communicate(timeout=10)


def start_long_question(ibid):
    """Returns the command, and the engine's runner, once the prompt is with it."""
    ask(ibid)
    runner = part(runtime_family(ibid), "runner --model")

    def cpu_time():
        return subprocess.check_output(["ps", "-o", "time=", "-p", str(runner.pid)])

    asking = ibid.start("ask", LONG_QUESTION)
    readings = set()
    # It counts in seconds, and the first may be nearly over.
    eventually(lambda: readings.add(cpu_time()) or len(readings) > 2 or asking.poll() is not None)
    assert asking.poll() is None, asking.stderr.read()
    return asking, runner


@pytest.fixture
def ready(ibid):
    ibid.write("Office.md", "# Office\n\nThe office cat is called Mochi.\n")
    ibid.run("model", "pull", MODEL)
    return ibid


def test_a_pulled_model_is_in_use_and_streams_its_answer(ready):
    listed = map(json.loads, ready.run("model", "list", "--json").stdout.splitlines())
    assert [model["name"] for model in listed if model["in_use"]] == [MODEL]
    assert runtime(ready) is None

    ready.run("config", "set", "context-tokens", "768")  # Which keeps the answer short.
    with ready.start("ask", QUESTION) as asking:
        pieces = list(iter(lambda: os.read(asking.stdout.fileno(), 65536), b""))
    assert asking.returncode == 0
    assert len(pieces) > 2
    assert b"Office.md:3" in b"".join(pieces)
    assert runtime(ready)["model"] == MODEL


def test_restart_is_offered_for_a_frozen_engine_but_not_for_a_long_prompt(ready):
    ready.run("config", "set", "stall-time", "1")
    asking, runner = start_long_question(ready)
    with asking:
        try:
            assert not select.select([asking.stderr], [], [], 1)[0], asking.stderr.readline()
            os.kill(runner.pid, signal.SIGSTOP)
            assert select.select([asking.stderr], [], [], 30)[0]
            assert "neither loading nor working" in asking.stderr.readline()
            ready.run("runtime", "restart")
            wait_until_gone([runner])
            assert eventually(lambda: part(runtime_family(ready), "runner --model"))
            assert asking.poll() is None
        finally:
            asking.kill()


def test_the_built_in_engine_refuses_an_image_for_a_model_that_cannot_see(ready):
    image = ready.write("cat.png", b"\x89PNG\r\n\x1a\n\0")
    assert "cannot see images" in ready.run("ask", "--attach", image, QUESTION, status=2).stderr


def test_pulling_again_needs_no_network(ready):
    ready.env["IBID_OFFLINE"] = "1"
    assert "in use" in ready.run("model", "pull", f"hf.co/{MODEL.lower()}").stderr


def test_a_file_is_imported_chosen_and_removed(ready, tmp_path):
    ask(ready)
    weights = part(runtime_family(ready), "runner --model").command.split("--model ")[1]
    (tmp_path / "mine.gguf").symlink_to(weights.split(" --")[0])
    ready.without_models()

    assert "ibid model use mine" in ready.run("model", "pull", tmp_path / "mine.gguf").stderr
    ready.run("model", "use", "MINE")
    ask(ready)
    assert runtime(ready)["model"] == "mine"

    ready.run("model", "rm", "mine")
    assert ready.json("status")["chat_model"] is None
    assert not list((ready.home / "models/chat/blobs").iterdir())


def test_the_recommended_model_is_never_pulled_unasked(ibid):
    ibid.without_models()
    assert "ibid model pull qwen" in ibid.run("model", "pull", input="y\n", status=2).stderr

    keyboard, terminal = pty.openpty()
    for answer, outcome in [(b"\n", b"Nothing was downloaded"), (b"y\n", b"IBID_OFFLINE")]:
        os.write(keyboard, answer)
        ibid.run("model", "pull", input=None, stdin=terminal, stderr=terminal, status=1)
        shown = b""
        while outcome not in shown:
            assert select.select([keyboard], [], [], 5)[0], shown
            shown += os.read(keyboard, 4096)
        assert b"Download it?" in shown
    os.close(keyboard)
    os.close(terminal)


def test_choosing_says_what_is_missing_and_what_is_remote(ibid):
    ibid.without_models()
    assert "ibid model pull" in ibid.run("model", "list").stderr
    assert "ibid model pull absent" in ibid.run("model", "use", "absent", status=1).stderr
    assert ibid.json("status")["chat_model"] is None
    # With a name, choosing an endpoint sends nothing.
    assert "REMOTE" in ibid.run("model", "use", "https://models.example/v1#big").stderr


def test_commands_that_start_together_share_one_runtime_and_engine(ready):
    with ThreadPoolExecutor() as threads:
        list(threads.map(ask, [ready] * 3))
    log = (ready.home / "runtime/engine/engine.log").read_text()
    assert log.count("Listening on") == 1


def test_the_engine_ignores_the_users_ollama_settings(ready, tmp_path):
    theirs = tmp_path / "theirs"
    theirs.mkdir()
    ready.env |= {"HOME": str(theirs), "OLLAMA_MODELS": str(theirs), "OLLAMA_ORIGINS": "not valid"}
    ask(ready)
    assert not list(theirs.iterdir())


def test_an_idle_runtime_exits_with_its_children(ready):
    ready.run("config", "set", "keep-loaded", "2")
    ask(ready)
    wait_until_gone(runtime_family(ready))


def test_deleting_the_home_ends_everything(ready):
    ask(ready)
    family = runtime_family(ready)
    shutil.rmtree(ready.home)
    wait_until_gone(family)
    assert not ready.home.exists()


@pytest.mark.parametrize("victim", ["runtime run", "ollama serve", "runner --model"])
def test_a_kill_leaves_no_runner_and_the_next_question_is_answered(ready, victim):
    ask(ready)
    family = runtime_family(ready)
    doomed = family_of(part(family, victim).pid)
    assert part(doomed, "runner --model")
    os.kill(doomed[0].pid, signal.SIGKILL)
    wait_until_gone(doomed)
    ask(ready)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stop_while_the_prompt_is_read_frees_the_engine(ready, ending):
    asking, runner = start_long_question(ready)
    asking.send_signal(ending)
    answer, _ = asking.communicate(timeout=10)
    assert not answer
    wait_until_gone([runner])
    ask(ready)


def test_stopping_the_runtime_ends_a_question_for_good(ready):
    asking, _ = start_long_question(ready)
    family = runtime_family(ready)
    ready.run("runtime", "stop")
    assert "was stopped" in asking.communicate(timeout=10)[1]
    wait_until_gone(family)
    assert runtime(ready) is None
