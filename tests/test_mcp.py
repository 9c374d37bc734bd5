"""ibid as an MCP server, on both transports."""

import json
import shlex
import signal
import subprocess

import pytest
from chatting import SOAK
from conftest import ROOT
from mcp_client import McpClient, http_setup, waiting_card
from running_server import Server, eventually

STATELESS = "2026-07-28"
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
META = {VERSION_KEY: STATELESS, "io.modelcontextprotocol/clientCapabilities": {}}
NEW = {"path": "New.md", "content": "Hello"}


@pytest.fixture(autouse=True)
def soak(ibid):
    return ibid.without_models().write("Soak.md", SOAK)


def no_cards(server):
    return eventually(lambda: not server.get("state").get("cards"))


def test_each_revision_is_spoken(ibid):
    with McpClient(ibid, version=None) as tools:
        found = tools.request("server/discover", _meta=META)["result"]
        assert found["supportedVersions"] == [STATELESS]
        assert "is data" in found["instructions"]
        call = {"name": "read_note", "arguments": {"path": "Soak"}}
        result = tools.request("tools/call", _meta=META, **call)["result"]
        assert result["resultType"] == "complete"
        assert "36 hours" in result["content"][0]["text"]
        error = tools.request("tools/list", _meta=META | {VERSION_KEY: "2030-01-01"})["error"]
        assert (error["code"], error["data"]["supported"]) == (-32022, [STATELESS])

        batch = json.dumps([{"jsonrpc": "2.0", "id": id, "method": "ping"} for id in "ab"])
        for asked, given in [("2030-01-01", "2025-11-25"), ("2025-06-18",) * 2]:
            greeting = tools.request("initialize", protocolVersion=asked)["result"]
            assert greeting["protocolVersion"] == given
            tools.send(batch)
            assert tools.reply(None)["error"]["code"] == -32600
        for old in ["2025-03-26", "2024-11-05"]:
            greeting = tools.request("initialize", protocolVersion=old)["result"]
            assert greeting["protocolVersion"] == old
            tools.send(batch)
            assert [reply["id"] for reply in tools.reply("batch")] == ["a", "b"]


def test_bad_messages_get_errors_and_the_connection_lives(ibid):
    with McpClient(ibid) as tools:
        for line, code in [
            ("{oops", -32700),
            ("[" * 100_000, -32700),
            ("7", -32600),
            ('{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600),
            ('"' + "x" * 9_000_000 + '"', -32600),
        ]:
            tools.send(line)
            assert tools.reply(None)["error"]["code"] == code
        assert tools.request("resources/list")["error"]["code"] == -32601
        assert (
            tools.request("tools/call", name="read_note", arguments=[])["error"]["code"] == -32602
        )
        assert "Unknown tool" in tools.refused("ask_user", question="Well?")
        assert "path is missing" in tools.refused("read_note")
        assert tools.request("ping")["result"] == {}


def test_tools_say_what_they_can_do_and_the_manual_is_current(ibid):
    with McpClient(ibid) as tools:
        listed = tools.tools()
    for tool in built_in(ibid):
        if tool["name"] in listed:
            assert listed[tool["name"]]["annotations"]["readOnlyHint"] == (tool["effect"] == "read")
    assert listed["edit_note"]["annotations"]["destructiveHint"]
    assert "ask_user" not in listed
    manual = (ROOT / "docs/tools.md").read_text()
    assert ibid.run("tools", "manual").stdout == manual, "run: ibid tools manual > docs/tools.md"


def built_in(ibid):
    return json.loads(ibid.run("tools", "list", "--json").stdout)["built_in"]


def test_a_folder_does_not_become_a_vault_by_accident(ibid):
    assert "--vault" in ibid.run("mcp", status=2).stderr
    assert ibid.run("vault", "list", "--json").stdout.count("vault") == 0
    ibid.run("index", "--keyword-only")
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    request["params"] = {"name": "read_note", "arguments": {"path": "Soak"}}
    assert "36 hours" in ibid.run("mcp", input=json.dumps(request)).stdout


def test_results_follow_the_disk_and_name_connections(ibid):
    with McpClient(ibid) as tools:
        assert "Kiln.md" not in tools.call("search_vault", query="kiln")
        ibid.write("Kiln.md", '---\ndepends_on: "[[Soak]]"\n---\n# Kiln\n\nFire the kiln.\n')
        assert "Kiln depends on Soak." in tools.call("search_vault", query="kiln soak")


def test_with_ai_off_nothing_is_read(ibid):
    with McpClient(ibid, "--allow-writes") as tools:
        tools.call("read_note", path="Soak")
        ibid.run("config", "set", "--vault", ibid.vault, "ai", "off")
        assert "AI is off" in tools.refused("read_note", path="Soak")
        assert "AI is off" in tools.refused("create_note", **NEW)


def test_changes_sent_together_are_made_in_order_as_one_task(ibid):
    with McpClient(ibid, "--allow-writes") as tools:
        calls = [tools.start("create_note", **NEW)]
        calls += [tools.start("append_note", path="New", content=f"w{n}") for n in range(8)]
        for call in calls:
            tools.finish(call)
    assert (ibid.vault / "New.md").read_text().split()[-8:] == [f"w{n}" for n in range(8)]
    ibid.run("undo", "--task")
    assert not (ibid.vault / "New.md").exists()


def test_a_write_waits_for_the_app(ibid, server):
    with McpClient(ibid) as tools:
        call = tools.start("create_note", **NEW)
        card = waiting_card(server)
        assert (card["client"], card["files"][0]["path"]) == ("tests", "New.md")
        assert tools.request("ping")["result"] == {}
        assert "36 hours" in tools.call("read_note", path="Soak")
        server.post(f"cards/{card['id']}", {"choice": "allow_all"}, status=400)
        server.post(f"cards/{card['id']}", {"choice": "deny", "text": "Not today"})
        assert "Not today" in tools.finish(call, error=True)

        call = tools.start("create_note", **NEW)
        waiting_card(server)
        tools.send({"method": "notifications/cancelled", "params": {"requestId": call}})
        no_cards(server)
        assert not (ibid.vault / "New.md").exists()

        tools.approved(server, "create_note", **NEW)
        assert "Hello" in (ibid.vault / "New.md").read_text()
        assert tools.replies[call].empty()


def test_a_form_is_edited_across_processes(ibid, server):
    with McpClient(ibid) as tools:
        call = tools.start("add_task", text="Buy milk", card=True)
        card = waiting_card(server)
        arguments = card["arguments"] | {"text": "Buy bread"}
        card = server.patch(f"cards/{card['id']}", {"arguments": arguments})
        server.post(f"cards/{card['id']}", {"choice": "allow", "edition": 0}, status=409)
        server.post(f"cards/{card['id']}", {"choice": "allow", "edition": card["edition"]})
        tools.finish(call)
    assert "Buy bread" in (ibid.vault / "Inbox.md").read_text()


@pytest.mark.parametrize("leave", [McpClient.close, lambda tools: tools.process.kill()])
def test_a_card_goes_with_its_client(ibid, server, leave):
    with McpClient(ibid) as tools:
        tools.start("create_note", **NEW)
        waiting_card(server)
        leave(tools)
        no_cards(server)
    assert not (ibid.vault / "New.md").exists()


def test_without_a_living_app_a_write_is_refused(ibid):
    # Deeper than a socket's address can be long.
    ibid.env["IBID_HOME"] += "/deep" * 25
    with McpClient(ibid) as tools:
        assert "ibid serve" in tools.refused("create_note", **NEW)
        with Server(ibid) as server:
            call = tools.start("create_note", **NEW)
            waiting_card(server)
            server.stop(signal.SIGKILL)
            assert "ibid serve" in tools.finish(call, error=True)
            assert "--allow-writes" in tools.refused("create_note", **NEW)
            server.start()
            tools.approved(server, "create_note", **NEW)


def test_the_setup_lines_start_a_working_server(ibid, server):
    ping = '{"jsonrpc": "2.0", "id": 1, "method": "ping"}'
    entry = json.loads(ibid.run("mcp", "--setup", "cursor").stdout)["mcpServers"]["ibid"]
    words = [entry["command"], *entry["args"]]
    ran = subprocess.run(words, input=ping, text=True, capture_output=True, env={}, cwd="/")
    assert json.loads(ran.stdout)["result"] == {}
    lines = {one["id"]: one["text"] for one in server.get(f"vaults/{server.vault}/mcp")["clients"]}
    assert shlex.split(lines["claude-code"].split(" -- ")[1]) == words
    assert "--allow-writes" in ibid.run("mcp", "--allow-writes", "--setup").stdout
    assert "cursor" in ibid.run("mcp", "--setup", "emacs", status=2).stderr


def post(server, method, headers=(), url="/mcp", id=1, **params):
    body = {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id} if id else {})
    accept = {"Accept": "application/json, text/event-stream"}
    return server.open("POST", url, json.dumps(body), accept | dict(headers))


def status_of(*arguments, **options):
    with post(*arguments, **options) as response:
        return response.status


def test_http_admits_only_the_token_which_opens_nothing_else(server):
    limited = {"Authorization": f"Bearer {http_setup(server)[1]}"}
    assert status_of(server, "ping", limited) == 200
    assert status_of(server, "ping", {"Authorization": None}) == 401
    assert status_of(server, "ping", {"Authorization": "Bearer " + "0" * 48}) == 401
    assert status_of(server, "ping", limited | {"Origin": "http://example.test"}) == 403
    assert status_of(server, "ping", limited | {"Host": "example.test"}) == 403
    assert status_of(server, "ping", limited | {"Content-Type": "text/plain"}) == 415
    assert status_of(server, "ping", limited | {"Mcp-Session-Id": "old"}) == 404
    assert status_of(server, "ping", limited | {"MCP-Protocol-Version": "1999-01-01"}) == 400
    assert status_of(server, "ping", limited, padding="x" * 8_000_000) == 413
    assert status_of(server, "ping", limited, "/api/cards/any") == 401


def test_an_address_can_keep_to_one_vault(server, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/Secret.md").write_text("walrus")
    server.post("vaults", {"root": str(tmp_path / "other")})
    call = {"name": "read_note", "arguments": {"path": "Secret.md", "vault": "other"}}
    for url, is_read in [("/mcp", True), (f"/mcp?vault={server.vault}", False)]:
        with post(server, "tools/call", url=url, **call) as response:
            assert (b"walrus" in response.read()) == is_read


def test_http_calls_are_cancelled_in_each_generation(ibid, server):
    call = {"name": "create_note", "arguments": NEW}
    headers = {"MCP-Protocol-Version": STATELESS, "Mcp-Method": "tools/call"}
    assert status_of(server, "tools/call", headers | {"Mcp-Name": "x"}, _meta=META, **call) == 400
    with post(server, "tools/call", headers | {"Mcp-Name": "create_note"}, _meta=META, **call):
        waiting_card(server)
    no_cards(server)

    about = {"name": "older"}
    with post(server, "initialize", protocolVersion="2025-06-18", clientInfo=about) as response:
        session = {"Mcp-Session-Id": response.headers["Mcp-Session-Id"]}
    with post(server, "tools/call", session, **call) as response:
        assert waiting_card(server)["client"] == "older"
        assert status_of(server, "notifications/cancelled", session, id=None, requestId=1) == 202
        assert response.read() == b""
    no_cards(server)
    assert not (ibid.vault / "New.md").exists()


def test_both_official_clients_work_on_both_transports(ibid, server):
    script = ROOT / "web/tests/mcp/sdk_client.ts"
    command = [server.process.args[0], "mcp", "--vault", ibid.vault]
    words = ["node", script, *http_setup(server), *command]
    with subprocess.Popen(words, env=ibid.env, stdout=subprocess.PIPE, text=True) as node:
        try:
            asked = set()
            for _ in range(4):
                card = waiting_card(server)
                asked.add(card["client"])
                server.post(f"cards/{card['id']}", {"choice": "allow"})
            reports = [json.loads(line) for line in node.communicate(timeout=60)[0].splitlines()]
        finally:
            node.kill()
    assert (
        asked == {one["name"] for one in reports} == {"v1-stdio", "v1-http", "v2-stdio", "v2-http"}
    )
    for one in reports:
        assert one.get("version") == (STATELESS if "v2" in one["name"] else None)
        assert (one["server"], one["errors"]) == ("ibid", [])
        assert "is data" in one["instructions"]
        assert "edit_note" in one["tools"]
        assert "36 hours" in one["found"]["content"][0]["text"]
        assert one["missing"]["isError"]
        assert "Grüße" in (ibid.vault / f"{one['name']}.md").read_text()
