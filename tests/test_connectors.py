"""ibid as the client of other MCP servers, and each model's choice of tools."""

import contextlib
import json
import os
import signal
import subprocess
import sys

import pytest
from chatting import SOAK
from conftest import PROGRAM, ROOT
from connecting import Assistant
from running_server import Server, eventually

SDK_SERVER = ["node", str(ROOT / "web/tests/mcp/sdk_server.ts")]
KEY = "sk-0123456789abcdef"


@pytest.fixture
def assistant(ibid, scripted):
    ibid.without_models().write("Soak.md", SOAK)
    ibid.env |= {"SHOP_KEY": KEY, "OTHER_KEY": "not-for-the-shop"}
    ibid.run("config", "set", "context-tokens", 64_000)
    with Server(ibid, "--vault", ibid.vault) as server:
        yield Assistant(server, scripted)


@pytest.fixture
def unruly(tmp_path):
    """The command of that server; `unruly.log()` is what it has been sent, as (pid, method)."""

    class Command(list):
        def log(self):
            return [line.split() for line in self[-1].read_text().splitlines()]

    return Command([sys.executable, ROOT / "tests/unruly_server.py", tmp_path / "log"])


@contextlib.contextmanager
def sdk_site(sdk):
    env = os.environ | {"WANTED_TOKEN": KEY}
    command = [*SDK_SERVER, sdk, "http"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as node:
        try:
            yield node, node.stdout.readline().strip()
        finally:
            node.kill()


def check_shop(assistant, added, sdk):
    assert added["protocol"] == {"v1": "2025-11-25", "v2": "2026-07-28"}[sdk]
    assert added["about"] == f"shop-{sdk} 1.0"
    assert assistant.call("shop__price", item=" Käse\n").endswith(" Käse\n costs 7")
    assert assistant.card["summary"].startswith("Call price on the MCP server shop")
    assert assistant.card["arguments"] == {"item": " Käse\n"}
    assert (assistant.card["effect"], assistant.card["grantable"]) == ("network", False)
    assert "declined" in assistant.call("shop__count", "deny")
    assert [assistant.call("shop__count")[-1] for _ in range(2)] == ["1", "2"]
    [renamed] = [name for name in assistant.offered() if name.startswith("shop__sold_out")]
    assert assistant.call(renamed) == "Failed: the MCP server shop says: none left."


@pytest.mark.parametrize("sdk", ["v1", "v2"])
def test_an_official_server_as_a_command(assistant, sdk):
    check_shop(assistant, assistant.add("shop", [*SDK_SERVER, sdk, "stdio"]), sdk)


@pytest.mark.parametrize("sdk", ["v1", "v2"])
def test_an_official_server_over_http(assistant, sdk):
    with sdk_site(sdk) as (node, url):
        refused = assistant.server.post("tools/servers", {"name": "a", "target": url}, status=400)
        assert "token" in refused["error"]
        check_shop(assistant, assistant.add("shop", url, token_variable="SHOP_KEY"), sdk)
        if sdk == "v1":
            node.send_signal(signal.SIGHUP)
            assert node.stdout.readline() == "forgotten\n"
            assert assistant.call("shop__count").endswith("count 3")


def test_another_ibid_is_a_server(ibid, assistant, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/Walrus.md").write_text("It has two tusks.")
    command = [PROGRAM, "mcp", "--vault", tmp_path / "other"]
    assistant.add("work", command, variables=["IBID_HOME", "IBID_OFFLINE"])
    assert "two tusks" in assistant.call("work__read_note", path="Walrus")


def test_tools_are_chosen_for_each_model_and_nothing_starts_unasked(ibid, assistant, unruly):
    before = assistant.offered()
    ibid.run("tools", "add", "odd", "--", *unruly)
    sent = unruly.log()
    assert assistant.offered() == before
    ibid.run("tools", "on", "odd", "--model", "ollama:another")
    ibid.run("tools", "on", "odd/echo")
    ibid.run("tools", "off", "edit_note")
    assert set(assistant.offered()) ^ set(before) == {"odd__echo", "edit_note"}
    assert "no tool" in assistant.call("odd__crash")
    assert "no tool" in assistant.call("edit_note", path="Soak", old="May", new="June")

    assistant.switch(True, "odd")
    assistant.switch(False, "odd/crash")
    assistant.switch(False, "odd/echo", "odd/nothing", status=404)
    assert {"odd__echo", "odd__crash", "odd__hang"} & set(assistant.offered()) == {
        "odd__echo",
        "odd__hang",
    }
    assert "declined" in assistant.call("odd__echo", "deny")
    assert unruly.log() == sent

    ibid.run("tools", "rm", "odd")
    ibid.run("tools", "add", "odd", "--", *unruly)
    ibid.run("tools", "on", "edit_note")
    assert assistant.offered() == before


def test_a_server_gets_only_the_variables_named_and_none_is_stored(ibid, assistant, unruly):
    assistant.add("odd", unruly, variables=["SHOP_KEY"])
    seen = assistant.call("odd__environment")
    assert "SHOP_KEY=$SHOP_KEY" in seen
    assert "OTHER_KEY" not in seen
    assert "IBID_HOME" not in seen
    assert "status 1: out of cheese $SHOP_KEY" in assistant.call("odd__crash")
    assert not [f for f in ibid.home.rglob("*") if f.is_file() and KEY.encode() in f.read_bytes()]


def test_an_unruly_server_is_cut_to_size_and_started_again(assistant, unruly):
    added = assistant.add("odd", [*unruly, "strict"], timeout=1)
    assert len(added["tools"]) == 8
    assert len(added["tools"][-1]["description"]) <= 1000
    assert len(added["skipped"]) == 3
    long = assistant.call("odd__long")
    assert len(long) < 100_000
    assert long.endswith("left out]")
    assert "image left out" in assistant.call("odd__picture")
    for tool, why in [("crash", "ended"), ("hang", "within 1 second"), ("flood", "8")]:
        assert why in assistant.call(f"odd__{tool}")
        assert assistant.call("odd__echo", n=1).endswith('{"n": 1}')
    assert [method for _, method in unruly.log()].count("tools/call") == 8


def test_stop_cancels_a_call_and_servers_end_with_the_app(assistant, unruly):
    assistant.add("odd", unruly)
    turn = assistant.start("odd__hang")
    assistant.chat.answer(next(assistant.chat.cards(turn)))
    eventually(lambda: "tools/call" in [method for _, method in unruly.log()])
    assistant.server.post(f"turns/{turn['id']}/stop")
    eventually(lambda: unruly.log()[-1][1] == "notifications/cancelled")
    assert assistant.server.stop() == 0
    with pytest.raises(ProcessLookupError):
        os.kill(int(unruly.log()[-1][0]), 0)


def test_a_server_that_cannot_work_is_not_added(ibid, unruly):
    for arguments, status, why in [
        (["odd", "--", "no-such-program"], 1, "not found"),
        (["odd", "--", *unruly, "endless"], 1, "100 pages"),
        (["odd", "--env", "UNSET_KEY", "--", *unruly], 2, "UNSET_KEY"),
        (["odd", "--env", "KEY=secret", "--", *unruly], 2, "no values"),
        (["odd", "--url", "http://me:secret@127.0.0.1:0/mcp"], 2, "password"),
        (["Odd one", "--", *unruly], 2, "name"),
        (["odd"], 2, "either a command or an address"),
    ]:
        assert why in ibid.run("tools", "add", *arguments, status=status).stderr
    assert json.loads(ibid.run("tools", "list", "--json").stdout)["servers"] == []
