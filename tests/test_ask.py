import json
import re
import signal
import threading

import pytest
from chatting import QUESTION, SOAK, Chat
from running_server import eventually
from test_search import assert_exact


@pytest.fixture
def notes(ibid):
    ibid.write("Ops/Soak.md", "# Soak\n\nWe agreed in May. The soak test runs for 36 hours.\n")
    ibid.write("Billing database.md", "The billing database is owned by Tomás.")
    ibid.write("Billing API.md", "The billing API is owned by Priya.")
    ibid.write("Weather API.md", "An API, the API of forecasts.")
    ibid.write("Bread.md", "The point of a long rise is flavour.")
    return ibid


@pytest.mark.parametrize("with_search_model", [True, False])
def test_with_no_chat_model_the_answer_is_a_cited_quote(notes, with_search_model):
    if not with_search_model:
        notes.without_models()
    answer = notes.json("ask", QUESTION)
    assert answer["answer"] == "The soak test runs for 36 hours. [1]"
    assert answer["status"] == "grounded"
    assert_exact(answer["citations"][0], "quote")
    assert "[1] Ops/Soak.md:3" in notes.run("ask", QUESTION).stdout


def test_quoted_code_keeps_its_lines_and_is_fenced(ibid):
    ibid.write("a.md", "To restart the heron service:\n\n~~~sh\nstop a[1]\nstart ```\n~~~\n")
    answer = ibid.without_models().json("ask", "How do I restart the heron service?")["answer"]
    assert answer == "To restart the heron service:\n``````\nstop a[1]\nstart ```\n``````\n[1]"


def test_a_real_vault_is_answered_with_no_set_up(ibid, real_vault):
    answer = ibid.json(
        "ask", "--vault", real_vault("foam-docs"), "How do I open today's daily note?"
    )
    assert "Alt+D" in answer["answer"]
    for citation in answer["citations"]:
        assert_exact(citation, "quote")


def test_a_models_markers_resolve_to_what_it_read(notes, scripted):
    scripted.replies = [["It runs for 36 hours 【", "1】. So says the manual [", "9]."]]
    answer = notes.json("ask", *scripted.options, QUESTION)
    assert answer["answer"] == "It runs for 36 hours [1]. So says the manual [?]."
    assert answer["status"] == "check_citations"
    [citation] = answer["citations"]
    assert citation["quote"] in scripted.prompt()
    assert_exact(citation, "quote")


def test_one_numbering_covers_passages_and_notes_of_one_name(ibid, scripted):
    filler = "Other matters were raised as well. " * 40
    ibid.write(
        "a/Plan.md",
        f"## Spring\n\nThe heron came early.\n\n{filler}\n\n"
        f"## Autumn\n\nThe heron left late.\n\n{filler}",
    )
    ibid.write("b/Plan.md", f"The heron stayed.\n\n{filler}")
    scripted.replies = [["Yes [3]. Yes [1]. Yes [2]."]]
    answer = ibid.without_models().json("ask", *scripted.options, "heron")
    sent = re.split(r"\n\[\d\] ", scripted.prompt())[1:]
    assert [citation["n"] for citation in answer["citations"]] == [1, 2, 3]
    for citation, excerpt in zip(answer["citations"], sent, strict=True):
        assert citation["quote"].split(".")[0] in excerpt
    assert len({(citation["path"], citation["start"]) for citation in answer["citations"]}) == 3


def test_an_answer_that_cites_nothing_is_unverified(notes, scripted):
    scripted.replies = [["About a week, probably."]]
    answer = notes.json("ask", *scripted.options, QUESTION)
    assert (answer["status"], answer["citations"]) == ("unverified", [])


def test_the_chart_format_is_told_only_when_a_chart_is_asked_for(notes, scripted):
    scripted.replies = [["No."], ["No."]]
    for question in (QUESTION, "Draw a chart of the soak test's hours"):
        notes.run("ask", *scripted.options, question)
    assert ["```chart" in scripted.prompt(request) for request in (0, 1)] == [False, True]


def test_reasoning_is_not_the_answer(notes, scripted):
    scripted.replies = [["Maybe [2] helps.", "</think>", "36 hours [1]."]]
    answer = notes.json("ask", *scripted.options, QUESTION)
    assert (answer["answer"], answer["status"]) == ("36 hours [1].", "grounded")


def test_an_off_topic_question_sends_no_notes(notes, scripted):
    question = "What is the boiling point of liquid nitrogen?"
    assert notes.json("ask", question)["status"] == "no_match"
    scripted.replies = [["77 K [1]."]]
    answer = notes.json("ask", *scripted.options, question)
    assert (answer["status"], answer["citations"]) == ("no_match", [])
    assert "flavour" not in scripted.prompt()


def test_an_empty_vault_costs_no_model_call(ibid, scripted):
    assert ibid.json("ask", *scripted.options, QUESTION)["status"] == "no_match"
    assert scripted.requests == []


def test_an_ignored_note_reaches_no_prompt(notes, scripted):
    notes.write("Private/Soak.md", "The soak test password is swordfish.")
    notes.write("Link.md", "The soak test: ![[Private/Soak]]")
    notes.write(".ibidignore", "Private/")
    scripted.replies = [["No."]]
    notes.run("ask", *scripted.options, "What does Private/Soak.md say of the soak test?")
    assert "swordfish" not in scripted.prompt()


def test_a_follow_up_is_searched_as_a_whole_question(notes, scripted):
    scripted.replies = [["Tomás [1]."], ["Priya [1]."]]
    questions = "Who owns the billing database?\nand the API?\n"
    lines = notes.run("chat", "--json", *scripted.options, input=questions).stdout.splitlines()
    assert json.loads(lines[1])["citations"][0]["path"] == "Billing API.md"
    first, second = (request["messages"] for request in scripted.requests)
    assert first[0] == second[0]
    assert [message["role"] for message in second] == ["system", "user", "assistant", "user"]
    assert "[1]" not in second[2]["content"]


def test_an_answer_streams_and_can_be_stopped_without_leaving_the_chat(notes, scripted):
    gate = threading.Event()
    scripted.replies = [["Well", gate, " never"], ["36 hours [1]."]]
    with notes.start("chat", *scripted.options) as chat:
        print(QUESTION, file=chat.stdin, flush=True)
        assert chat.stdout.read(4) == "Well"
        chat.send_signal(signal.SIGINT)
        assert chat.stdout.read(1) == "\n"
        gate.set()
        stdout, stderr = chat.communicate(QUESTION)
    assert "stopped" in stderr
    assert stdout.startswith("36 hours [1].")


def test_the_best_quote_comes_before_the_models_first_word(server, scripted):
    server.write("Soak.md", SOAK)
    server.ibid.run("config", "set", "chat-model", f"{scripted.url}#scripted")
    gate = threading.Event()
    scripted.replies = [[gate, "36 hours [1]."]]
    with server.events(f"turns/{Chat(server).start()['id']}/events") as events:
        kind, data, _ = next(event for event in events if event[0] in ("details", "text"))
        gate.set()
    assert (kind, data["quote"]["quote"]) == ("details", "The soak test runs for 36 hours.")


def test_warming_sends_the_start_of_the_prompt_once_and_no_note(server, scripted):
    server.write("Soak.md", SOAK)
    server.ibid.run("config", "set", "chat-model", f"{scripted.url}#scripted")
    scripted.reply_to = lambda _: ["36 hours [1]."]
    server.post("warm", {})
    eventually(lambda: scripted.requests)
    server.post("warm", {})
    Chat(server).ask()
    assert len(scripted.requests) == 2
    assert scripted.prompt(1).startswith(scripted.prompt(0))
    assert "soak" not in scripted.prompt(0)


def test_a_rewording_is_searched_beside_the_question_only_when_turned_on(notes, scripted):
    question = "What is the endurance trial's duration?"
    scripted.replies = [["No."], ["How long does the soak test run?\nMore."], ["36 hours [1]."]]
    assert notes.without_models().json("ask", *scripted.options, question)["status"] == "no_match"
    notes.run("config", "set", "rewrite", "on")
    answer = notes.json("ask", *scripted.options, question)
    assert answer["rewritten"] == QUESTION
    assert answer["citations"][0]["path"] == "Ops/Soak.md"
    assert len({request["messages"][0]["content"] for request in scripted.requests}) == 1


def test_digging_deeper_reads_more_and_replaces_the_answer(ibid, scripted):
    for number in range(40):
        ibid.write(f"{number}.md", f"Heron {number} nests by lake {number * 37}. " * 2)
    scripted.reply_to = lambda _: ["By lakes."]
    questions = "Where do herons nest?\n/deeper\n"
    ibid.without_models().run("chat", *scripted.options, input=questions)
    assert scripted.prompt(1).count("nests by") > scripted.prompt(0).count("nests by")
    assert [message["role"] for message in scripted.requests[1]["messages"]] == ["system", "user"]
