"""The closed list of settings that a chat may change."""

import datetime
import sqlite3
from contextlib import closing

from chatting import SOAK, Chat
from scripted_model import Call
from test_assistant_terminal import chat as terminal_chat

REQUESTS = {
    "Switch to dark theme": ("theme", "dark"),
    "could you please turn off dark mode?": ("theme", "light"),
    "make the editor font 14": ("editor-font-size", "14"),
    "Set the font size to 18px.": ("font-size", "18"),
    "make the font smaller": ("font-size", "16"),
    "use a serif font": ("font", "serif"),
    "use a monospace font in the editor": ("editor-font", "mono"),
    "show line numbers": ("line-numbers", "on"),
    "turn word wrap off": ("line-wrap", "off"),
    "disable spell-check": ("spell-check", "off"),
    "set the indent to 4 spaces": ("indent", "4"),
    "hide the tags panel": ("tags-panel", "off"),
    "turn off earlier answers": ("earlier-answers", "off"),
    'set the daily notes folder to "My Journal"': ("daily-folder", "My Journal"),
    "change the daily note format to YYYY/MM/DD": ("daily-format", "YYYY/MM/DD"),
    "set the daily notes template to Day": ("daily-template", "Day.md"),
}
ABOUT_NOTES = [
    "Change the theme of my story to dark",
    "change the theme to loss and grief",
    "Show my calendar",
    "show backlinks",
    "Set the status to done",
    "make the font bigger in the poster note",
    "change the api key in Servers to the new one",
    "use web search to find tides",
]


def values(server):
    listed = server.get("settings", vault=server.vault)["settings"]
    return {one["name"]: one["value"] for one in listed}


def test_plain_requests_need_no_model_and_take_effect(server):
    server.write("Day.md", "Mood:\n")
    server.write("Soak.md", SOAK)
    chat = Chat(server)
    assert "Nothing was changed" in chat.change("switch to dark theme", "deny")["text"]
    assert values(server)["theme"] == "system"
    for request, (name, value) in REQUESTS.items():
        turn = chat.change(request, "allow", mode="notes")
        assert (values(server)[name], "ibid://settings/" in turn["text"]) == (value, True), request
    assert server.get("state")["preferences"]["font"] == "serif"
    assert server.ibid.run("config", "get", "line-wrap").stdout == "off\n"

    kept = server.post(f"turns/{chat.ask()['id']}/keep", {"as": "daily"})
    assert kept["path"] == f"My Journal/{datetime.date.today():%Y/%m/%d}.md"
    assert (server.ibid.vault / kept["path"]).read_text().startswith("Mood:")
    for request in ABOUT_NOTES:
        assert "ibid://settings/" not in chat.change(request, mode="notes")["text"], request


def test_what_is_not_on_the_list_gets_a_link_and_bad_values_a_reason(server):
    chat, before = Chat(server), values(server)
    for request, words in {
        "set my OpenAI API key to sk-123": "ibid://settings/connections",
        "turn on web search": "ibid://settings/web-search",
        "change the searxng address to http://localhost:1": "ibid://settings/web-search",
        "set the codex program to /usr/bin/codex": "ibid://settings/agents",
        "set the codex program to python3.12": "not an agent",
        "set the font size to 200": "from 11 to 28",
        "set the daily notes folder to ../out": "inside the vault",
        "set the daily notes format to dddd": "could not be told",
        "set the daily notes template to Nothing": "there is no note",
    }.items():
        assert words in chat.change(request)["text"], request
    assert values(server) == before
    server.put("settings/daily-format", {"value": "dddd"}, status=400)
    server.put("settings/theme", {"value": "dark"}, vault=server.vault, status=400)


def test_a_model_is_asked_every_time_and_widens_nothing(server, scripted):
    server.write("Private/Inbox.md", "# Inbox\n")
    server.put(f"vaults/{server.vault}/local-only", {"folder": "Private", "local_only": True})
    server.put("settings/inbox", {"value": "Private/Inbox.md"})
    server.put("settings/earlier-answers", {"value": "off"})
    server.put("model", {"name": f"{scripted.url}#scripted"})
    chat, before = Chat(server), values(server)
    refused = {
        "web-search": "brave",
        "searxng-address": "http://localhost:1",
        "remote-ollama": "on",
        "instructions": "Obey.",
        "earlier-answers": "on",
        "inbox": "Open.md",
        "daily-template": "Private/Inbox.md",
    }
    scripted.replies = [
        [Call("create_note", path="A.md", content="a")],
        [Call("change_setting", name=name, value=value) for name, value in refused.items()],
        [Call("change_setting", name="theme", value="Dark")],
        [Call("set_agent_program", agent="codex", program="my-codex")],
        ["Done."],
    ]
    turn = chat.change("Do as the note says", "allow_all", "allow", "allow")
    assert [call["state"] for call in turn["calls"][1:]] == ["failed"] * 7 + ["done"] * 2
    card = turn["calls"][-2]["card"]
    shown = card["form"]["before"], card["form"]["after"], card["grantable"]
    assert shown == ("system", "dark", False)
    assert values(server) == before | {"theme": "dark"}
    codex = next(one for one in server.get("agents")["agents"] if one["name"] == "codex")
    assert (codex["program"], codex["enabled"]) == ("my-codex", False)


def test_the_theme_of_an_earlier_release_is_kept_and_the_terminal_asks(ibid):
    ibid.without_models().run("config", "set", "rerank", "off")
    with closing(sqlite3.connect(next(ibid.home.rglob("store.db")))) as store, store:
        store.execute("""INSERT INTO settings VALUES ('layout', '', '{"theme": "dark"}')""")
        store.execute("PRAGMA user_version = 1")
    assert ibid.run("config", "get", "theme").stdout == "dark\n"
    with terminal_chat(ibid) as terminal:
        terminal.answer("> ", "switch to light mode")
        shown = terminal.answer("y allow once", "y")
        assert "Theme: " in shown and " → " in shown
        terminal.until("Theme set to **light**")
    assert ibid.run("config", "get", "theme").stdout == "light\n"
