"""Comparing models, stand-by models, images, and models with a small context."""

import base64
import json
import threading
from contextlib import ExitStack

import pytest
from chatting import QUESTION, SOAK, Chat, attachment
from running_server import eventually
from scripted_model import Call, ScriptedModel
from test_assistant_terminal import chat as terminal_chat

RIGHT = "The soak test runs for 36 hours [1]."
WRONG = "The soak test runs for 48 hours [1]."
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


@pytest.fixture
def model(ibid):
    """Makes a model of that name on a server of its own."""
    ibid.without_models().write("Soak.md", SOAK)
    ibid.run("config", "set", "keep-loaded", "0")  # Nothing is warmed.
    with ExitStack() as stack:

        def make(name, *reply, remote=False, **facts):
            made = stack.enter_context(ScriptedModel())
            made.reply_to = lambda _: list(reply or [RIGHT])
            made.listed = [{"id": name} | facts]
            made.choice = f"@{name}/{name}" if remote else f"{made.url}#{name}"
            if remote:
                ibid.run("connection", "add", name, "--address", made.url, "--remote", "--no-check")
            return made

        yield make


def choices(*models):
    return [one.choice for one in models]


def options(*models):
    return [word for one in models for word in ("--model", one.choice)]


def states(turn):
    return [answer["state"] for answer in turn["details"]["answers"]]


def fails(model, status=404):
    model.refusal = lambda _: (status, "it is away")
    return model


def keep_a_secret(ibid):
    ibid.write("Private/.ibidlocal", "")
    ibid.write("Private/Soak key.md", "# Soak key\n\nThe soak test runs long in room Zanzibar.\n")


def test_each_reads_the_same_and_is_checked_alone(ibid, model):
    right, wrong, broken = model("right"), model("wrong", WRONG), model("broken", OSError("oops"))
    ibid.run("model", "set", wrong.choice, "prompt", "Be terse.")
    result = ibid.json("ask", *options(broken, right, wrong), "--mode", "read", QUESTION)
    failed, good, bad = result["answers"]
    assert right.requests[0]["messages"][1:] == wrong.requests[0]["messages"][1:]
    assert "Be terse." in wrong.prompt() and "Be terse." not in right.prompt()
    assert "tools" not in right.requests[0]
    assert failed["state"] == "failed" and "oops" in failed["error"]
    assert (good["status"], bad["status"]) == ("grounded", "check_citations")
    assert [claim["supported"] for claim in bad["claims"]] == [False]
    assert (result["answer"], result["chosen"]) == (RIGHT, 1)

    shown = ibid.run("ask", *options(right, wrong), QUESTION).stdout
    assert "1. right  grounded" in shown and "2. wrong  check citations" in shown
    assert shown.count("36 hours [1]") == 1 and "[1] Soak.md:3" in shown
    assert "two different" in ibid.run("ask", *options(right, right), QUESTION, status=2).stderr
    assert "none of" in ibid.run("ask", *options(broken, fails(wrong)), QUESTION, status=1).stderr


def test_evidence_fits_the_smallest_and_obeys_the_strictest(ibid, model):
    keep_a_secret(ibid)
    small, large, far = model("small"), model("large"), model("far", remote=True)
    ibid.run("model", "set", small.choice, "context", "1024")
    ibid.run("model", "set", far.choice, "input_price", "10")
    ibid.run("model", "set", far.choice, "output_price", "0")
    long = ibid.home / "long.txt"
    long.write_text("".join(f"Rig {i} of the soak test is in bay {i}.\n\n" for i in range(400)))
    ibid.run("ask", *options(large, small), "--attach", long, QUESTION)
    assert "Rig" in large.prompt() and len(large.prompt()) < 2048

    ibid.run("ask", *options(large, small), QUESTION)
    assert "Zanzibar" in large.prompt()
    near, remote = ibid.json("ask", *options(large, far), QUESTION)["answers"]
    assert "36 hours" in far.prompt() and "Zanzibar" not in far.prompt() + large.prompt()
    assert remote["usage"]["dollars"] == pytest.approx(0.001) and not near["usage"].get("dollars")


def test_remote_ones_run_at_once_local_ones_in_turn_and_stop_keeps_what_is_whole(model, server):
    gate = threading.Event()
    slow, next_, quick = (
        model("slow", "It runs. ", "And", gate),
        model("next"),
        model("quick", remote=True),
    )
    far = model("far", gate, remote=True)
    chat = Chat(server)
    turn = chat.start(compare=choices(slow, next_, far, quick))
    with server.events(f"turns/{turn['id']}/events") as events:
        assert any(
            kind == "piece" and data["of"] == 0 and "text" in data for kind, data, _ in events
        )
    eventually(
        lambda: far.requests and (now := chat.turns()[0]).get("usage") and "done" in states(now)
    )
    assert not next_.requests
    server.post(f"turns/{turn['id']}/pick", {"answer": 3}, status=409)
    server.post(f"turns/{turn['id']}/stop")
    gate.set()
    (saved,) = chat.turns()
    assert states(saved) == ["stopped", "stopped", "stopped", "done"]
    assert saved["details"]["answers"][0]["text"].startswith("It runs.")
    assert saved["text"] == RIGHT and saved["remote"] and not next_.requests
    server.post(f"turns/{turn['id']}/pick", {"answer": 0}, status=400)


def test_a_comparison_reopens_reruns_and_goes_on_with_one_answer(model, server):
    first, second = model("first"), model("second", WRONG)
    chat = Chat(server)
    chat.start(compare=choices(first), status=400)
    chat.start(compare=[first.choice, "agent:codex"], status=400)
    turn = chat.ask(None, replace=chat.ask(compare=choices(first, second))["id"])
    assert len(second.requests) == 2
    server.post(f"turns/{turn['id']}/pick", {"answer": 2}, status=404)
    server.post(f"turns/{turn['id']}/pick", {"answer": 1})
    server.restart()
    (saved,) = chat.turns()
    assert states(saved) == ["done", "done"]
    assert (saved["model"]["name"], saved["status"]) == ("second", "check_citations")
    assert "answers" not in chat.ask("And who agreed?")["details"]
    assert "48 hours" in second.requests[-1]["messages"][2]["content"]
    assert len(first.requests) == 2


def test_the_terminal_compares_side_by_side_and_picks(ibid, model):
    first, second = model("first"), model("second", WRONG)
    with terminal_chat(ibid, *options(first), "--mode", "notes") as terminal:
        terminal.answer("> ", f"/compare {first.choice},{second.choice} {QUESTION}")
        last = terminal.until("\n[1] ").split("\x1b[J")[-1]
        assert any(
            "36 hours" in line and "│" in line and "48 hours" in line for line in last.split("\n")
        )
        terminal.answer("> ", "/pick 2")
        terminal.until("Going on with second")
        terminal.answer("> ", "How long is the soak test?")
        terminal.until("48 hours")
    assert (len(first.requests), len(second.requests)) == (1, 2)


def stand_by(ibid, *models):
    ibid.run("config", "set", "stand-by", " ".join(choices(*models)))


def test_stand_by_models_take_over_in_order_but_never_from_local_to_remote(ibid, model):
    first, second, third = fails(model("first")), fails(model("second")), model("third")
    far = model("far", remote=True)
    stand_by(ibid, far, second, third)
    result = ibid.run("ask", *options(first), "--json", QUESTION)
    assert json.loads(result.stdout)["stand_by"] == third.choice
    assert "so the stand-by second is asked" in result.stderr and "stand-by third" in result.stderr
    fails(third)
    assert "it is away" in ibid.run("ask", *options(first), QUESTION, status=1).stderr
    # Nor after a local stand-by of a remote model, nor one whose address only looks local.
    cloud = model("big:cloud")
    stand_by(ibid, second, cloud, far)
    ibid.run("ask", *options(fails(model("gone", remote=True))), QUESTION, status=1)
    assert not far.requests and not far.probes and not cloud.requests


def test_a_vault_has_its_own_stand_by_models_and_instructions(ibid, model):
    first, second = fails(model("first")), model("second")
    assert "agent" in ibid.run("config", "set", "stand-by", "agent:codex", status=2).stderr
    for name, value in [("stand-by", second.choice), ("instructions", "Speak like a pirate.")]:
        ibid.run("config", "set", "--vault", ibid.vault, name, value)
    assert ibid.json("ask", *options(first), QUESTION)["stand_by"] == second.choice
    ibid.run("ask", *options(first, second), QUESTION)
    assert ["pirate" in second.prompt(at) for at in (0, 1)] == [True, True]


def test_a_stand_by_gets_no_more_than_it_may_read(ibid, model):
    keep_a_secret(ibid)
    first, far = fails(model("first", remote=True)), model("far", remote=True)
    stand_by(ibid, far)
    assert ibid.json("ask", *options(first), QUESTION)["answer"] == RIGHT
    assert "Zanzibar" not in far.prompt()


@pytest.mark.parametrize("begun", [["It runs. ", "And "], [Call("read_note", path="Soak.md")]])
def test_no_stand_by_takes_over_what_has_begun(ibid, model, begun):
    first, second = model("first", OSError("oops")), model("second")
    first.replies = [begun + [OSError("oops")] * isinstance(begun[0], str)]
    stand_by(ibid, second)
    assert "oops" in ibid.run("ask", *options(first), "--mode", "read", QUESTION, status=1).stderr
    assert not second.requests


def test_the_list_of_stand_by_models_is_checked(model, server):
    names = choices(model("near"), model("far", remote=True))
    listed = server.put("stand-by", {"models": names})["models"]
    assert listed == [{"name": names[0], "local": True}, {"name": names[1], "local": False}]
    server.put("stand-by", {"models": ["agent:codex"]}, status=400)
    server.put("stand-by", {"models": [f"m{i}" for i in range(9)]}, status=413)
    assert server.get("stand-by")["models"] == listed


def images_in(request):
    parts = request["messages"][-1]["content"]
    return [part["image_url"]["url"] for part in parts if "image_url" in part]


def test_an_image_reaches_the_model_and_stays_with_its_turn(model, server):
    seeing = model("seeing", "The picture shows 3 red racks. ", RIGHT)
    chat = Chat(server)
    files = [attachment("n.txt", "Words."), attachment("rack.png", PNG)]
    turn = chat.ask(model=seeing.choice, attachments=files)
    assert "[!]" not in turn["text"] and "not checked" in turn["cautions"][-1]
    server.restart()
    turn = chat.ask(None, replace=turn["id"], model=seeing.choice)
    sent = [f"data:image/png;base64,{files[1]['data']}"]
    assert [images_in(request) for request in seeing.requests] == [sent, sent]
    with server.open("GET", f"/api/turns/{turn['id']}/images/1") as response:
        assert (response.getheader("Content-Type"), response.read()) == ("image/png", PNG)
    server.get(f"turns/{turn['id']}/images/0", status=404)

    server.post("attachments/check", attachment("big.png", PNG + bytes(3_750_000)), status=413)
    server.post("attachments/check", attachment("fake.png", "<svg/>"), status=400)
    chat.start(attachments=[files[1]] * 5, status=413)
    assert "needs a chat model" in chat.ask(attachments=files)["error"]


def test_a_model_that_cannot_see_is_refused_an_image(ibid, model):
    blind, seeing = model("blind", remote=True, type="llm"), model("seeing")
    image = ("--attach", ibid.write("rack.png", PNG))
    assert "cannot see" in ibid.run("ask", *options(blind), *image, QUESTION, status=2).stderr
    refused, _ = ibid.json("ask", *options(blind, seeing), *image, QUESTION)["answers"]
    assert "cannot see" in refused["error"] and not blind.requests
    assert len(images_in(seeing.requests[0])) == 1


@pytest.mark.parametrize(
    ("name", "mode", "refusals"),
    [("apple-on-device", (), 0), ("unheard-of", (), 1), ("apple-on-device", ("--mode", "read"), 0)],
)
def test_a_model_of_4096_tokens_never_overflows(ibid, model, name, mode, refusals):
    text = f"{RIGHT} " * 12
    small = model(name, json.dumps({"answer": text}) if mode else text)
    small.probe_reply = ["Ready."]
    refused = []

    def refusal(request):
        # Two bytes a token, which is far fewer than English has.
        prompt = sum(len(message["content"].encode()) for message in request["messages"]) / 2
        if prompt + request["max_tokens"] <= 4096:
            return None
        refused.append(request)
        return 400, "Exceeded model context window size"

    small.refusal = refusal
    long = ibid.home / "long.txt"
    long.write_text("".join(f"Rig {i} of the soak test is in bay {i}.\n\n" for i in range(2000)))
    lines = [f"Tell me about rig {i}. {'Take your time. ' * 20}" for i in range(10)]
    said = ibid.run("chat", *options(small), *mode, "--attach", long, input="\n".join(lines))
    assert len(refused) == refusals
    assert ("held to JSON" if mode else "Notes only") in said.stderr
    assert "rig 9" in small.prompt() and "rig 8" in small.prompt()
    assert mode or len(small.requests[-1]["messages"][0]["content"]) < 400
