"""What the release with the assistant and MCP stored opens whole.

The fixture is a home and a vault that this release made. Its answers.json is what the release
itself said of them.
"""

import json
import tarfile
from pathlib import Path

from chatting import SOAK
from running_server import Server


def assert_holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_holds(now[name], value)
    elif isinstance(then, list):
        for one, earlier in zip(now, then, strict=True):
            assert_holds(one, earlier)
    else:
        assert now == then


def test_a_home_of_an_earlier_release_opens_whole(ibid, tmp_path):
    with tarfile.open(Path(__file__).parent / "fixtures/home-2.tar.xz") as files:
        files.extractall(tmp_path, filter="data")
    then = json.loads((tmp_path / "answers.json").read_text())
    [vault] = then["conversations"][0]["scope"]["vaults"]
    # The model's port is long gone, and must not be called.
    assert ibid.without_models().run("config", "get", "chat-model").stdout.endswith("#scripted\n")
    ibid.run("config", "unset", "chat-model")
    del then["settings"]["chat-model"]

    with Server(ibid) as app:
        app.patch(f"vaults/{vault}", {"root": str(ibid.vault)})
        chats = [app.get(f"conversations/{chat['id']}") for chat in then["conversations"]]
        assert_holds(chats, then["conversations"])
        assert [chat.get("remote", False) for chat in chats] == [True, False]
        assert len(app.get("conversations", q="36 hours")["conversations"]) == 1
        settings = {
            one["name"]: one["value"] for one in app.get("settings", vault=vault)["settings"]
        }
        assert_holds(settings, then["settings"] | {"theme": "dark"})
        assert app.get("layout")["dock"] == "bottom"

        assert_holds(app.get(f"vaults/{vault}/changes"), then["changes"])
        for turn in reversed(chats[1]["turns"]):
            app.post(f"vaults/{vault}/tasks/{turn['id']}/undo")
    assert (ibid.vault / "Soak.md").read_text() == SOAK
    assert (ibid.vault / "Inbox.md").read_bytes() == b"# Inbox\r\n"
    assert [one["state"] for one in ibid.json("verify")["citations"]] == ["intact"]
    assert "Soak.md" in ibid.paths("soak")
