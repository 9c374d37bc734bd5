"""Undo in the terminal and over HTTP, of changes that an MCP client made."""

import os
from urllib.parse import quote

import pytest
from mcp_client import McpClient
from running_server import Server

PLAN = b"\xef\xbb\xbf# Plan\r\n\r\nShip in May.\r\nAsk [[Budget]] first."


@pytest.fixture
def tools(ibid):
    ibid.without_models().write("Plan.md", PLAN)
    ibid.write("Budget.md", "# Budget\n")
    with McpClient(ibid, "--allow-writes") as client:
        yield client


def tree(ibid):
    found = ibid.vault.rglob("*")
    return {str(p.relative_to(ibid.vault)): p.is_dir() or p.read_bytes() for p in found}


def test_each_call_takes_back_one_more_and_keeps_manual_edits(ibid, tools):
    start = tree(ibid)
    tools.call("edit_note", path="Plan.md", old="May", new="June")
    tools.call("rename_note", **{"from": "Budget.md", "to": "Money/Costs.md"})
    tools.close()
    ibid.write("Plan.md", tree(ibid)["Plan.md"] + b"\r\nMine.")
    ibid.write("Money/Costs.md", "# Budget\nMine too.\n")
    assert "Costs" in ibid.run("undo").stdout
    [change] = ibid.json("undo")["undone"]
    assert (change["author"], change["paths"], change["undone"]) == ("mcp", ["Plan.md"], True)
    assert tree(ibid) == {
        "Plan.md": PLAN + b"\r\nMine.",
        "Budget.md": start["Budget.md"] + b"Mine too.\n",
    }
    assert "no change" in ibid.run("undo", status=1).stderr


def test_an_overlap_is_reported_and_does_not_bar_earlier_changes(ibid, tools):
    tools.call("edit_note", path="Plan.md", old="May", new="June")
    tools.call("create_note", path="New.md", content="Theirs.\n")
    ibid.write("New.md", "Theirs, and mine.\n")
    told = ibid.run("undo", status=1).stderr
    assert "New.md has been edited since" in told
    ibid.run(*told.splitlines()[-1].split("#")[0].split()[1:])
    assert (tree(ibid)["Plan.md"], tree(ibid)["New.md"]) == (PLAN, b"Theirs, and mine.\n")


def test_the_app_lists_a_deletion_and_undoes_it_after_a_restart(ibid, server, tools):
    tools.approved(server, "delete_note", path="Plan.md")
    assert (ibid.home / "data/Trash/files/Plan.md").read_bytes() == PLAN
    server.restart()
    vault = f"vaults/{server.get('state')['vaults'][0]['id']}"
    [change] = server.get(f"{vault}/changes")["changes"]
    assert (change["paths"], change["undone"]) == (["Plan.md"], False)
    undone = server.post(f"{vault}/changes/{change['id']}/undo")
    assert undone == {"undone": [change | {"undone": True}]}
    assert tree(ibid)["Plan.md"] == PLAN
    server.post(f"{vault}/changes/{change['id']}/undo", status=409)
    server.post(f"{vault}/changes/0/undo", status=404)
    server.post(f"{vault}/tasks/unknown/undo", status=404)


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="macOS has another trash")
def test_without_a_home_of_its_own_it_uses_the_desktops_trash(ibid, tmp_path):
    del ibid.without_models().env["IBID_HOME"]
    folders = ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME")
    ibid.env |= {name: str(tmp_path / name) for name in folders}
    note = ibid.write("Old plan.md", PLAN)
    with Server(ibid, "--vault", ibid.vault) as server, McpClient(ibid) as tools:
        tools.approved(server, "delete_note", path="Old plan.md")
    label = tmp_path / "XDG_DATA_HOME/Trash/info/Old plan.md.trashinfo"
    assert f"\nPath={quote(str(note))}\n" in label.read_text()
    ibid.run("undo", "--task")
    assert note.read_bytes() == PLAN
    assert not label.exists()
