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
    assert "give old" in tools.refused("edit_note", path="a", old="", new="x")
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


@pytest.mark.parametrize("eol", ["\n", "\r\n"])
def test_a_moved_section_has_its_footnotes_and_link_definitions(ibid, tools, eol):
    ibid.write("x/Spec.md", "Spec\n")
    source = (
        "## Go\nA[^1] b[^both] [spec] [Web][] `[^2]`\n\n## Stay\nC[^2][^both]\n\n"
        "[^1]: One, see [it][deep]\n\n    More.\n\n[^2]: Two\n[^both]: Both\n\n"
        "[spec]: Spec.md\n[web]: https://a.example\n[deep]: https://d.example\n"
    )
    ibid.write("x/A.md", source.replace("\n", eol))
    ibid.write("B.md", "Own[^1] [web]\n\n[^1]: Mine\n\n[web]: https://b.example\n")
    before = read(ibid, "B.md")
    tools.call("move_section", path="x/A.md", heading="Go", to="B")
    stays = "## Stay\nC[^2][^both]\n\n[^2]: Two\n[^both]: Both\n"
    assert read(ibid, "x/A.md") == stays.replace("\n", eol)
    assert read(ibid, "B.md") == before + (
        "\n## Go\nA[^2] b[^both] [spec] [Web][web-3] `[^2]`\n\n"
        "[^2]: One, see [it][deep]\n\n    More.\n[^both]: Both\n\n"
        "[spec]: x/Spec.md\n[web-3]: https://a.example\n[deep]: https://d.example\n"
    )

    # The last section holds the definitions of the text above it.
    ibid.write("C.md", "Top[^a]\n\n## Last\nEnd[^b]\n\n[^a]: A\n[^b]: B\n")
    tools.call("move_section", path="C", heading="Last", to="Spec")
    assert read(ibid, "C.md") == "Top[^a]\n\n[^a]: A\n"
    assert read(ibid, "x/Spec.md") == "Spec\n\n## Last\nEnd[^b]\n\n[^b]: B\n"


def test_a_section_of_an_outline_takes_the_depth_of_its_new_place(ibid, tools):
    ibid.write("a.md", "- ## Go\n\t- kid\n- top\n\t- ## Deep\n\t\t- low\n")
    ibid.write("b.md", "- x\n\t- ## In\n\t\t- k\n")
    tools.call("move_section", path="a", heading="Go", to="b", before="In")
    tools.call("move_section", path="a", heading="Deep", to="b")
    assert read(ibid, "b.md") == (
        "- x\n\t- ## Go\n\t\t- kid\n\t- ## In\n\t\t- k\n- ## Deep\n\t- low\n"
    )


def test_text_goes_where_a_person_would_put_it(ibid, tools):
    board = "\n%% kanban:settings\n```\n{}\n```\n%%"
    under = {"heading": "A"}
    for number, (before, content, more, after) in enumerate(
        [
            ("| a |\n|---|\n| 1 |\n", "| 2 |", {}, "| a |\n|---|\n| 1 |\n| 2 |\n"),
            ("| a |\n|---|\n", "| 1 |", {}, "| a |\n|---|\n| 1 |\n"),
            ("| a |\n|---|\n", "| b |\n|---|", {}, "| a |\n|---|\n\n| b |\n|---|\n"),
            ("- a[^1]\n\n[^1]: n\n", "- b", {}, "- a[^1]\n- b\n\n[^1]: n\n"),
            ("- a\n" + board, "- b", {}, "- a\n- b\n" + board),
            ("# A\n- a\n\n---\n# B\n", "- b", under, "# A\n- a\n- b\n\n---\n# B\n"),
            ("# A\n- a\n", "# A\n- b", under, "# A\n- a\n- b\n"),
            ("# A\n\n# B\n", "```\nx", under, "# A\n\n```\nx\n```\n\n# B\n"),
        ]
    ):
        ibid.write(f"{number}.md", before)
        tools.call("append_note", path=f"{number}.md", content=content, **more)
        assert read(ibid, f"{number}.md") == after


def test_arguments_that_are_nearly_right_are_taken(ibid, tools):
    ibid.write("a.md", "It\u2019s \u201cfine\u201d\u00a0now.\n\n- a\n- b\n- c\n")
    tools.call("edit_note", path="a", old='It\'s "fine" now', new="Good")
    tools.call("edit_note", path="a", old="- b", new="")
    tools.call("tag_notes", paths="['a']", add="[x, y]")
    tools.call("set_property", path="a", name="k", value="v", line=0)
    assert read(ibid, "a.md") == "---\ntags:\n  - x\n  - y\nk: v\n---\nGood.\n\n- a\n- c\n"


def test_a_remote_image_asks_whatever_was_granted(ibid, server, tools):
    ibid.write("a.md", "# A\n![](https://a.example/old.png)\n\n[r]: https://a.example/r\n")
    ibid.write("b.md", "B\n")
    ibid.write("Templates/T.md", "```dataviewjs\ndv.span(1)\n```\n")
    tools.call("append_note", path="a", content="[a link](https://a.example) ![](own.png)")
    tools.call("create_from_template", template="T", path="c")
    before = read(ibid, "a.md")
    for tool, arguments in [
        ("append_note", {"content": "![](https://a.example/new.png)"}),
        ("append_note", {"content": "![r]"}),
        ("edit_note", {"old": "old.png", "new": "old.png?900"}),
    ]:
        call = tools.start(tool, path="a", **arguments)
        card = waiting_card(server)
        assert not card["grantable"]
        assert "send text from notes out: https://a.example/" in card["summary"]
        server.post(f"cards/{card['id']}", {"choice": "deny"})
        tools.finish(call, error=True)
    assert read(ibid, "a.md") == before
    tools.call("move_section", path="a", heading="A", to="b")


def test_a_part_of_a_review_is_made_as_shown_or_not_at_all(ibid, server, scripted, chat):
    for name in "abcde":
        server.write(f"{name}.md", f"# Top\n- {name}\n")
    left_out = [
        Call("append_note", path="a", content="- one"),
        Call("append_note", path="b", content="## New\n- one"),
        Call("delete_note", path="c"),
        Call("edit_note", path="e", old="- e", new="- f"),
    ]
    chosen = [
        Call("append_note", path="a", content="- two"),
        Call("append_note", path="b", heading="New", content="- two"),
        Call("rename_note", **{"from": "d.md", "to": "c.md"}),
        Call("append_note", path="c", content="- meant for d"),
        Call("edit_note", path="e", old="- f", new="- e"),
    ]
    scripted.replies = [left_out + chosen]
    turn = chat.start("Tidy up, but show me first", mode="change")
    for card in chat.cards(turn):
        assert len(card["parts"]) == 9
        chat.answer(card, parts=[4, 5, 6, 7, 8])
    assert read(ibid, "a.md") == "# Top\n- a\n- two\n"
    for name in "bcde":
        assert read(ibid, f"{name}.md") == f"# Top\n- {name}\n"
    assert chat.turns()[0]["calls"][-1]["result"].count("builds on a change") == 4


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
    scripted.replies = [
        [Call("edit_note", path="a.md", old="", new="step"), Call("tag_notes", add=["t"])]
    ]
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
    assert 'from "on" to "off"' in card["summary"]
    assert not card["grantable"]
    server.post(f"cards/{card['id']}", {"choice": "allow"})
    tools.finish(call)
    settings = server.get("settings", vault=server.vault)["settings"]
    assert {one["name"]: one["value"] for one in settings}["rerank"] == "off"
