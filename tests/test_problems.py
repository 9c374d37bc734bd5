"""The list of problems, what a user can say of a contradiction, and disputed facts in answers."""

import json
import shutil
import threading

import pytest
from chatting import Chat
from mcp_client import McpClient
from running_server import eventually

QUESTION = "What is the Gateway timeout?"
OLD = "---\ndate: 2026-01-05\n---\n# Runbook\n\nThe Gateway timeout is half an hour.\n"
NEW = "---\ndate: 2026-08-02\n---\n# Review\n\nWe set the Gateway timeout to 45 min.\n"


@pytest.fixture
def notes(ibid):
    ibid.without_models()
    ibid.write("Gateway.md", "# Gateway\n\nIt routes requests from the kiosks.\n")
    ibid.write("Ops/Runbook.md", OLD)
    ibid.write("Team/Review.md", NEW)
    return ibid


def problems(ibid, *kind):
    return [json.loads(line) for line in ibid.run("problems", "--json", *kind).stdout.splitlines()]


def only_pair(ibid):
    (pair,) = problems(ibid, "contradictions")
    return pair


def texts(ibid):
    return [(ibid.vault / path).read_text() for path in ("Ops/Runbook.md", "Team/Review.md")]


def test_links_are_broken_only_if_they_lead_to_nothing(ibid):
    ibid.without_models()
    ibid.write(".ibidignore", "Hidden/\n")
    for path in ("Hidden/Diary.md", "Plan.md", "Files/Alone.md", "Files/photo.png", "run.py"):
        ibid.write(path, "Words.\n")
    ibid.write("Selfish.md", "[[Selfish]] [[#Top]] <https://example.org>\n")
    ibid.write(
        "Home.md",
        "[[plan]] [[Gone]] ![[photo.png]] [[Diary]] [all](Files/) [[{{date}}]] `[[Code]]`\n\n"
        "# More\n\n[[Gone]] ![](lost.png)\n",
    )
    assert problems(ibid) == [
        {"kind": "broken-links", "path": "Home.md", "target": "Gone", "count": 2},
        {"kind": "broken-links", "path": "Home.md", "target": "lost.png", "count": 1},
        {"kind": "orphans", "path": "Files/Alone.md"},
        {"kind": "orphans", "path": "Selfish.md"},
    ]
    ibid.write("Gone.md", "[[Alone]] [[Selfish]]\n")
    assert ibid.run("problems").stdout.split() == ["Broken", "links", "(1)", "Home.md", "lost.png"]
    assert "one of" in ibid.run("problems", "worries", status=2).stderr


def test_a_logseq_page_needs_no_file_but_an_asset_does(ibid):
    ibid.without_models()
    ibid.write("pages/Home.md", "- [[Some page]] [[area/topic]] ![](../assets/lost.png)\n")
    assert len(problems(ibid, "broken-links")) == 3
    ibid.write("logseq/config.edn", "{}\n")
    assert [one["target"] for one in problems(ibid, "broken-links")] == ["../assets/lost.png"]


@pytest.mark.parametrize(
    ("how", "changed", "link"),
    [("newer", 0, "supersedes"), ("older", 1, "supersedes"), ("contradicting", 0, "contradicts")],
)
def test_settling_links_one_note_and_can_be_undone(notes, how, changed, link):
    pair = only_pair(notes)
    sides = [(pair[side]["value"], pair[side]["date"]) for side in ("here", "there")]
    assert sides == [("half an hour", "2026-01-05"), ("45 min", "2026-08-02")]
    change = notes.json("settle", pair["id"], how)["change"]
    after = texts(notes)
    assert link in after[changed] and ("Review", "Runbook")[changed] in after[changed]
    assert after[1 - changed] == (OLD, NEW)[1 - changed]
    marks = [one["marked"] for one in problems(notes, "contradictions")]
    assert marks == ([True] if how == "contradicting" else [])
    notes.run("undo", change)
    assert texts(notes) == [OLD, NEW]


def test_superseding_takes_back_the_mark(notes):
    pair = only_pair(notes)["id"]
    assert "one of" in notes.run("settle", pair, "maybe", status=2).stderr
    notes.run("settle", pair, "contradicting")
    notes.run("settle", pair, "older")
    assert "contradicts" not in "".join(texts(notes))
    assert "no contradiction" in notes.run("settle", pair, "newer", status=1).stderr


def test_a_dismissal_outlives_the_index_and_a_move_but_not_a_new_value(notes):
    change = notes.json("settle", only_pair(notes)["id"], "dismiss")["change"]
    assert texts(notes) == [OLD, NEW]
    shutil.rmtree(notes.home / "indexes")
    (notes.vault / "Team/Review.md").rename(notes.vault / "Review.md")
    assert not problems(notes, "contradictions") and len(problems(notes, "dismissed")) == 1
    assert notes.json("ask", QUESTION)["status"] == "grounded"
    notes.write("Review.md", NEW.replace("45", "50"))
    assert only_pair(notes)
    notes.write("Review.md", NEW)
    notes.run("undo", change)
    assert only_pair(notes)


def test_a_value_that_a_note_gives_twice_is_one_contradiction(notes):
    notes.write("Ops/Runbook.md", OLD + "\nThe Gateway times out after half an hour.\n")
    notes.run("settle", only_pair(notes)["id"], "dismiss")
    assert not problems(notes, "contradictions")
    assert notes.json("ask", QUESTION)["status"] == "grounded"


def test_a_quoted_answer_gives_both_values(notes):
    answer = notes.json("ask", "Is it half an hour?")
    assert answer["status"] == "sources_disagree"
    assert "half an hour" in answer["answer"] and "45 min" in answer["answer"]
    (caution,) = answer["cautions"]
    assert "45 min in Review (2026-08-02)" in caution
    assert notes.json("ask", "What routes requests from the kiosks?")["status"] == "grounded"
    notes.run("config", "set", "contradictions", "off")
    assert notes.json("ask", QUESTION)["status"] == "grounded"
    assert not problems(notes, "contradictions")


def cite(request, words):
    line = next(line for line in request["messages"][-1]["content"].split("\n") if words in line)
    return line.split()[0]


def test_the_value_that_a_model_leaves_out_is_added(notes, scripted):
    def one_side(request):
        return [f"The Gateway timeout is half an hour {cite(request, 'timeout is half')}."]

    scripted.reply_to = one_side
    answer = notes.json("ask", *scripted.options, QUESTION)
    assert "45 min" in scripted.prompt() and answer["status"] == "sources_disagree"
    (other,) = (one["n"] for one in answer["citations"] if one["path"] == "Team/Review.md")
    assert answer["answer"].endswith(f"Another note says 45 min [{other}].")
    assert [(one["other"], one["value"]) for one in answer["disputes"]] == [(other, "45 min")]

    scripted.reply_to = lambda r: [*one_side(r), f" It was set to 45 min {cite(r, '45 min')}."]
    answer = notes.json("ask", *scripted.options, QUESTION)
    assert answer["status"] == "sources_disagree" and "Another note" not in answer["answer"]


def test_nothing_of_a_local_only_note_reaches_a_client(notes):
    notes.write("Team/Secret.md", "[[Zzmissing]] [[Gateway]]\n")
    with McpClient(notes) as client:
        told = client.call("list_problems")
        assert "45 min in Team/Review.md" in told and "Zzmissing" in told
        assert "Zzmissing" not in client.call("list_problems", path="Ops")
        notes.run("local-only", "add", "Team")
        assert client.call("list_problems").split("\n") == [
            "2 orphans.",
            "orphan: Gateway.md",
            "orphan: Ops/Runbook.md",
        ]


def test_the_app_lists_a_note_s_side_first_and_stale_citations(notes, server):
    route = f"vaults/{server.vault}/problems"
    (pair,) = eventually(lambda: server.get(route, path="Team/Review.md")["contradictions"])
    assert pair["here"]["value"] == "45 min"
    chat = Chat(server)
    assert "45 min" not in json.dumps(chat.ask(QUESTION, scope=chat.scope(folder="Ops")))
    turn = Chat(server).ask(QUESTION)
    assert turn["status"] == "sources_disagree" and len(turn["details"]["disputes"]) == 2
    saved = server.post(f"turns/{turn['id']}/keep", {"as": "note"})["path"]
    assert len(server.get(route)["contradictions"]) == 1

    settling = {"path": "Team/Review.md", "how": "newer"}
    server.post(f"vaults/{server.vault}/contradictions/{pair['id']}", settling)
    assert "supersedes" in texts(notes)[1] and not server.get(route)["stale-citations"]
    notes.write("Ops/Runbook.md", OLD.replace("half an hour", "two hours"))
    (stale,) = eventually(lambda: server.get(route)["stale-citations"])
    assert (stale["path"], stale["source"], stale["state"]) == (saved, "Ops/Runbook.md", "changed")


def test_chosen_notes_are_marked_only_against_each_other(notes, server):
    def ask_of(*paths):
        chat = Chat(server)
        return chat.ask(QUESTION, scope=chat.scope(notes=paths))

    both = ask_of("Ops/Runbook.md", "Team/Review.md")
    assert both["status"] == "sources_disagree" and len(both["details"]["disputes"]) == 2
    assert "45 min" not in json.dumps(ask_of("Ops/Runbook.md", "Gateway.md"))


def test_a_client_s_list_follows_edits_and_dismissals(notes):
    with McpClient(notes) as client:
        assert "45 min" in client.call("list_problems")
        notes.write("Team/Review.md", NEW.replace("45", "50"))
        eventually(lambda: "50 min" in client.call("list_problems"))
        notes.run("settle", only_pair(notes)["id"], "dismiss")
        assert "50 min" not in client.call("list_problems")


def fair_judge(request):
    pair = request["messages"][-1]["content"]
    return ["Yes." if any(word in pair for word in ("gym", "studio", "connection")) else "No."]


@pytest.fixture
def doubtful(notes, scripted):
    notes.write("Team/Review.md", "# Review\n\nThe Gateway connection timeout is 45 min.\n")
    notes.run("config", "set", "vectors", "paused")
    notes.run("config", "set", "chat-model", f"{scripted.url}#scripted")
    return notes


def test_the_model_reads_each_doubtful_pair_once_and_only_if_asked_to(doubtful, scripted):
    scripted.reply_to = fair_judge
    doubtful.run("index", "--insights")
    assert not scripted.requests and not problems(doubtful, "contradictions")
    doubtful.run("config", "set", "contradiction-model", "on")
    doubtful.run("index", "--insights")
    assert only_pair(doubtful)["by_model"] and "kiosks" not in json.dumps(scripted.requests)
    asked = len(scripted.requests)
    doubtful.write("Other.md", "Words.\n")
    doubtful.run("index", "--insights")
    assert len(scripted.requests) == asked
    doubtful.run("config", "set", "contradiction-model", "off")
    doubtful.run("config", "set", "contradiction-model", "on")
    assert not problems(doubtful, "contradictions")


def test_the_model_s_reading_gives_way_to_a_question_and_goes_on(doubtful, scripted):
    first_reply, answer = threading.Event(), threading.Event()
    scripted.replies = [[first_reply, "No."], [answer, "It routes requests from the kiosks [1]."]]
    scripted.reply_to = fair_judge
    doubtful.run("config", "set", "contradiction-model", "on")
    with doubtful.start("index", "--insights") as reading:
        eventually(lambda: scripted.requests)
        with doubtful.start("ask", "What routes requests from the kiosks?") as asking:
            eventually(lambda: len(scripted.requests) == 2)
            # Nothing more is sent while the question has the model.
            assert not answer.wait(0.2) and len(scripted.requests) == 2
            answer.set()
            asking.communicate(timeout=20)
        # Its first request is never answered, so it ends only if it gave that one up.
        reading.communicate(timeout=20)
    first_reply.set()
    assert scripted.requests[2] == scripted.requests[0] and only_pair(doubtful)["by_model"]


def test_a_model_that_agrees_to_everything_is_not_believed(doubtful, scripted):
    scripted.reply_to = lambda _: ["yes"]
    doubtful.run("config", "set", "contradiction-model", "on")
    assert "misjudges" in doubtful.run("index", "--insights").stderr
    scripted.requests.clear()
    assert "misjudges" in doubtful.run("index", "--insights").stderr
    assert not scripted.requests and not problems(doubtful, "contradictions")


def test_a_note_that_cannot_hold_a_link_is_named_by_the_other(notes):
    (notes.vault / "Team/Review.md").unlink()
    notes.write("Team/Review.txt", "We set the Gateway timeout to 45 min.\n")
    notes.run("settle", only_pair(notes)["id"], "older")
    assert "superseded_by" in (notes.vault / "Ops/Runbook.md").read_text()
    assert not problems(notes, "contradictions")
