"""The tools that write inside notes, and memory, through the real program."""

import pytest
from chatting import Chat
from mcp_client import McpClient, waiting_card
from scripted_model import Call

MEMORY = "Assistant memory.md"


@pytest.fixture
def tools(ibid):
    with McpClient(ibid.without_models(), "--allow-writes") as client:
        yield client


@pytest.fixture
def chat(server, scripted):
    server.ibid.run("config", "set", "chat-model", f"{scripted.url}#scripted")
    scripted.reply_to = lambda _: ["Done."]
    return Chat(server)


def read(ibid, path):
    return (ibid.vault / path).read_bytes().decode()


def test_a_note_is_created_once_and_edited_in_its_own_manner(ibid, tools):
    tools.call("create_note", path="Ops/Plan", content="# Plan")
    assert "already exists" in tools.refused("create_note", path="ops/PLAN.md", content="x")
    assert read(ibid, "Ops/Plan.md") == "# Plan\n"

    ibid.write("a.md", "\ufeff---\r\nk: 'v' # why\r\n---\r\n## Log\r\n- one\r\n\r\n## End\r\none")
    assert "twice" in tools.refused("edit_note", path="a", old="one", new="x")
    assert "does not occur" in tools.refused("edit_note", path="a", old="three", new="x")
    assert "give old" in tools.refused("edit_note", path="a", new="x")
    assert "break the front" in tools.refused("edit_note", path="a", old="'v'", new="'v")
    tools.call("edit_note", path="a", old="End\none", new="End\nlast")
    tools.call("append_note", path="a", heading="log", content="- two")
    tools.call("set_property", path="a", name="k", value="w")
    tools.call("set_property", path="a", name="with", value=["Ann", "no"])
    tools.call("set_property", path="a", name="size", value=3, line="two")
    assert read(ibid, "a.md") == (
        "\ufeff---\nk: 'w' # why\nwith:\n  - Ann\n  - \"no\"\n---\n"
        "## Log\n- one\n- two [size:: 3]\n\n## End\nlast"
    ).replace("\n", "\r\n")
    tools.call("remove_property", path="a", name="with")
    assert "no property" in tools.refused("remove_property", path="a", name="with")


def test_other_formats_take_only_plain_edits(ibid, tools):
    ibid.write("a.txt", "one\n")
    ibid.write("old.md", "caf\xe9 au lait\n".encode("latin-1"))
    tools.call("edit_note", path="a.txt", old="one", new="two")
    assert "Markdown and HTML" in tools.refused("set_property", path="a.txt", name="a", value="b")
    assert "not UTF-8" in tools.refused("append_note", path="old.md", content="x")
    assert read(ibid, "a.txt") == "two\n"


def test_a_copy_and_a_moved_section_keep_their_links(ibid, tools):
    ibid.write("x/Spec.md", "Spec\n")
    ibid.write("x/A.md", "## Stay\n[[#Go]]\n\n## Go\n[s](Spec.md) [[#Stay]] ^b\n")
    ibid.write("y/B.md", "## End\n")
    ibid.write("C.md", "[[A#Go]] [[A#^b|it]] [[A#Stay]] [g](x/A.md#go)\n")
    assert "x/A copy.md" in tools.call("duplicate_note", path="x/A.md")
    assert "x/A copy 2.md" in tools.call("duplicate_note", path="x/A.md")
    tools.call("duplicate_note", path="x/A.md", to="y/D")
    assert "[s](../x/Spec.md)" in read(ibid, "y/D.md")

    tools.call("move_section", path="x/A.md", heading="Go", to="B", before="End")
    assert read(ibid, "x/A.md") == "## Stay\n[[B#Go]]\n"
    assert read(ibid, "y/B.md") == "## Go\n[s](../x/Spec.md) [[A#Stay]] ^b\n\n## End\n"
    assert read(ibid, "C.md") == "[[B#Go]] [[B#^b|it]] [[A#Stay]] [g](y/B.md#go)\n"


def test_tags_change_across_the_vault(ibid, tools):
    ibid.write("a.md", "---\ntags: [ops]\n---\n")
    ibid.write("b.md", "About #ops/db and #opsec\n")
    ibid.write("c.html", "<head></head><p>x</p>")
    ibid.write("broken.md", '---\na: "open\n---\n')
    told = tools.call("tag_notes", paths=["c.html", "broken"], add="#ops")
    assert "broken.md is broken" in told
    assert "3 notes" in tools.call("rename_tag", **{"from": "#OPS", "to": "infra"})
    assert read(ibid, "a.md") == "---\ntags: [infra]\n---\n"
    assert read(ibid, "b.md") == "About #infra/db and #opsec\n"
    assert read(ibid, "c.html") == '<head><meta name="keywords" content="infra"></head><p>x</p>'
    assert "no note has" in tools.refused("rename_tag", **{"from": "ops", "to": "x"})


def test_typed_links_follow_the_ontology(ibid, tools):
    ibid.write("Ontology.md", "---\ntype: ontology\n---\n## Link types\n- depends_on / needed_by\n")
    ibid.write("Shop.md", "Shop\n")
    ibid.write("x/Billing API.md", "Billing\n")
    link = {"path": "Shop", "to": "Billing API"}
    assert "depends_on" in tools.refused("link_notes", type="likes", **link)
    tools.call("link_notes", type="depends on", **link)
    assert read(ibid, "Shop.md") == '---\ndepends_on:\n  - "[[Billing API]]"\n---\nShop\n'
    assert "already" in tools.call("link_notes", type="depends_on", **link)
    tools.call("link_notes", type="depends_on", remove=True, **link)
    assert read(ibid, "Shop.md") == "Shop\n"


def test_the_selection_is_what_a_call_means_by_default(ibid, server, scripted, chat):
    server.write("a.md", "A **bold** move.\n")
    server.write("b.md", "Other.\n")
    scripted.replies = [[Call("edit_note", path="a.md", new="step"), Call("tag_notes", add=["t"])]]
    screen = {"open": chat.note("a.md", selection="bold move"), "selected": [chat.note("b.md")]}
    chat.change("Reword this, and tag these notes", "allow", "allow", **screen)
    assert read(ibid, "a.md") == "A step.\n"
    assert read(ibid, "b.md") == "---\ntags:\n  - t\n---\nOther.\n"


def test_memory_asks_and_keeps_older_lines_unread(ibid, server, tools):
    old = [f"- Fact {number:02} is {'x' * 87}\n" for number in range(20)]
    ibid.write(MEMORY, "".join(old))
    assert "one line" in tools.refused("propose_memory", text="a\n# b")
    call = tools.start("propose_memory", text="Uses ![km](a.png)")
    card = waiting_card(server)
    assert (card["effect"], card["grantable"]) == ("memory", False)
    assert read(ibid, MEMORY) == "".join(old)
    server.post(f"cards/{card['id']}", {"choice": "allow"})
    tools.finish(call)
    new = "- Uses !\\[km\\](a.png)\n"
    assert read(ibid, MEMORY) == "".join([*old[1:], new, "\n## No longer read\n\n", old[0]])
    told = tools.call("read_memory")
    assert "Fact 01" in told
    assert "Fact 00" not in told
    assert "already" in tools.call("propose_memory", text="uses ![km](a.png)")

    ibid.write(".ibidignore", MEMORY + "\n")
    assert tools.call("read_memory") == "Nothing is remembered."
    assert "ignored" in tools.refused("propose_memory", text="More")


def test_memory_is_read_into_a_chat_but_is_no_source(ibid, server, scripted, chat, tools):
    server.write("Soak.md", "The soak test runs for 36 hours. See [[Assistant memory]].\n")
    server.write(MEMORY, "- Likes quokkas #pets @zoe\n\n## No longer read\n\n- Had a wombat\n")
    vault = f"vaults/{server.vault}"
    assert "quokkas" in server.get(f"{vault}/note", path=MEMORY)["text"]
    assert server.get("search", q="quokkas")["hits"] == []
    assert server.get(f"{vault}/tags")["tags"] == []
    assert server.get(f"{vault}/people")["people"] == []
    assert "closed" in tools.refused("read_note", path=MEMORY)
    assert "closed" in tools.refused("append_note", path=MEMORY.upper()[:-3], content="x")
    assert MEMORY not in tools.call("list_notes")

    pinned = {"scope": chat.scope("file"), "open": chat.note(MEMORY)}
    turn = chat.ask("How long does the soak test run, and who likes quokkas?", **pinned)
    assert [source["path"] for source in turn["sources"]] == ["Soak.md"]
    assert scripted.prompt().count("Likes quokkas") == 1
    assert "wombat" not in scripted.prompt()


def test_a_setting_asks_and_only_harmless_ones_are_offered(server, tools):
    for name in ("ai", "chat-model", "card-time", "max-calls", "search-model", "keep-versions"):
        assert "one of" in tools.refused("change_setting", name=name, value="1")
    assert "inside the vault" in tools.refused("change_setting", name="inbox", value="../a.md")
    call = tools.start("change_setting", name="rerank", value="off")
    card = waiting_card(server)
    assert 'rerank from "on" to "off"' in card["summary"]
    assert not card["grantable"]
    server.post(f"cards/{card['id']}", {"choice": "allow"})
    tools.finish(call)
    settings = server.get("settings", vault=server.vault)["settings"]
    assert {one["name"]: one["value"] for one in settings}["rerank"] == "off"
