"""Finding, picking and tuning models. The provider is a scripted server that counts as remote."""

import contextlib
import json
import random
import sqlite3
import threading
from pathlib import Path

import pytest
from running_server import Server
from scripted_model import Call, ScriptedModel

QUESTION = "Who owns the billing database?"
ANSWER = ["It is owned by Tomás [1]."]
SAGE, FINCH, PLAIN = (f"@openrouter/acme/{name}" for name in ("sage", "finch", "plain"))
HOME = "@desk/homely"
CARDS = [
    {
        "id": "acme/sage",
        "name": "Acme Sagé",
        "context_length": 200_000,
        "pricing": {"prompt": "0.000003", "completion": "0.000015"},
        "architecture": {"input_modalities": ["text", "image"]},
        "supported_parameters": ["tools", "reasoning"],
        "reasoning": {"supported_efforts": ["low", "high"]},
    },
    {
        "id": "acme/finch",
        "context_length": 32_768,
        "pricing": {"prompt": "0", "completion": "0"},
        "supported_parameters": ["tools"],
    },
    {"id": "acme/plain", "supported_parameters": []},
]


class Provider(ScriptedModel):
    """Lists its models too, and counts how often."""

    def __init__(self, cards):
        super().__init__()
        self.cards = cards
        self.listings = 0
        self.reply_to = lambda _: ANSWER
        provider = self

        class Handler(self.server.RequestHandlerClass):
            def do_GET(self):
                provider.listings += 1
                listing = provider.cards is not None
                self.send_response(200 if listing else 401)
                self.end_headers()
                self.wfile.write(json.dumps({"data": provider.cards}).encode())

        self.server.RequestHandlerClass = Handler


@pytest.fixture
def cloud():
    with Provider(CARDS) as provider:
        yield provider


@pytest.fixture
def desk():
    with Provider([{"id": "homely"}]) as provider:
        yield provider


@pytest.fixture
def connected(ibid, cloud, desk):
    ibid.without_models().env["TEST_API_KEY"] = "not-a-real-key"
    ibid.write("Billing.md", "The billing database is owned by Tomás.")
    key = ("--key-variable", "TEST_API_KEY")
    ibid.run("connection", "add", "openrouter", "--address", cloud.url, *key, "--no-check")
    ibid.run("connection", "add", "desk", "--address", desk.url, "--no-check")
    return ibid


@pytest.fixture
def app(connected):
    connected.run("model", "list", "--refresh")
    with Server(connected, "--vault", connected.vault) as server:
        yield server


def groups(app, query=""):
    found = app.get("models/catalogue", q=query)["groups"]
    return {group["label"]: [model["name"] for model in group["models"]] for group in found}


def names(app, query):
    return {name for group in groups(app, query).values() for name in group}


def ask(app, conversation, **more):
    turn = app.post(f"conversations/{conversation}/turns", {"question": QUESTION} | more)
    with app.events(f"turns/{turn['id']}/events") as events:
        turn = list(events)[-1][1]
    assert turn["state"] == "done", turn
    return turn


def pick(app, name, **more):
    return app.post("models/pick", {"name": name} | more).get("conversation")


def tune(app, name, status=200, **preferences):
    return app.patch("models/one", {"name": name, "preferences": preferences}, status=status)


def test_a_remote_provider_is_called_only_on_request(connected, cloud):
    assert "--refresh" in connected.run("model", "list").stderr
    connected.run("model", "use", HOME)
    connected.run("ask", QUESTION)
    with Server(connected, "--vault", connected.vault) as app:
        app.post("models/refresh")
        assert groups(app) == {"desk": [HOME], "OpenRouter": []}
        assert cloud.listings == 0
        app.post("models/refresh", {"connection": "openrouter"})
    asked = cloud.listings
    listed = connected.run("model", "list", "@cloud", "is:vision").stdout
    assert "REMOTE  200k context · $3 in, $15 out · tools · vision · reasoning" in listed
    assert (FINCH in listed, cloud.listings, cloud.requests) == (False, asked, [])

    cloud.cards = None
    assert SAGE in connected.run("model", "list", "--refresh", status=1).stdout
    with Provider([]) as other:
        connected.run("connection", "add", "openrouter", "--address", other.url, "--no-check")
        assert SAGE not in connected.run("model", "list").stdout


def test_queries(app):
    everything = {HOME, SAGE, FINCH, PLAIN}
    for query, expected in {
        "  ": everything,
        "ACME sage": {SAGE},
        "@local": {HOME},
        "@cloud": everything - {HOME},
        "@open": everything - {HOME},
        "@desk @openrouter": everything,
        "@local @openrouter": set(),
        "@openrouter/acme/f": {FINCH},
        "is:": everything,
        "is:to": {SAGE, FINCH},
        "is:tools is:reasoning": {SAGE},
        "is:tools -sage": {FINCH},
        "is:free": {HOME, FINCH},
        "context:>100k": {SAGE},
        "context:<100k": {FINCH},
        "@cloud price:<2.5": {FINCH},
    }.items():
        assert names(app, query) == expected, query
    for query in ("is:clever", "price:<1.2.3", "context:9z"):
        assert "takes" in app.get("models/catalogue", q=query, status=400)["error"]

    terms = ["acme", "f", "é", "@local", "@cloud", "is:tools", "is:free", "price:<1", "context:8k"]
    each = {term: names(app, term) for term in terms}
    each |= {f"-{term}": everything - each[term] for term in terms}
    chance = random.Random(6)
    for _ in range(40):
        some = chance.sample(sorted(each), 3)
        assert names(app, " ".join(some)) == set.intersection(*(each[term] for term in some)), some
        noise = "".join(chance.choices(["@", "-", "is:", "size:", "<", ".", "1", "k", " "], k=5))
        with app.open("GET", "/api/models/catalogue?q=" + noise.replace(" ", "%20")) as response:
            assert response.status in (200, 400), noise


def test_pinned_and_recent_come_first(app, cloud):
    cloud.cards = CARDS + [{"id": f"acme/extra-{n}"} for n in range(3)]
    app.post("models/refresh", {"connection": "openrouter"})
    app.ibid.run("model", "pin", FINCH)
    conversation = app.post("conversations")["id"]
    for name in (SAGE, FINCH, HOME):
        ask(app, conversation, model=name)
    found = groups(app)
    assert list(found) == ["Pinned", "Recent", "desk", "OpenRouter"]
    assert (found["Pinned"], found["Recent"]) == ([FINCH], [HOME, SAGE])
    assert list(groups(app, "sage")) == ["OpenRouter"]
    app.patch("models/one", {"name": FINCH, "pinned": False})
    assert groups(app)["Recent"] == [HOME, FINCH, SAGE]


def test_a_remote_pick_holds_for_its_conversation_alone(app, cloud, desk):
    assert pick(app, HOME) is None
    held = pick(app, SAGE)["id"]
    app.restart()
    assert app.get("state")["model"]["name"] == HOME
    assert ask(app, held)["choice"] == SAGE
    assert ask(app, app.post("conversations")["id"])["choice"] == HOME
    assert (len(cloud.requests), len(desk.requests)) == (1, 1)

    app.post("models/pick", {"name": "@nowhere/x", "conversation": held}, status=404)
    assert app.get(f"conversations/{held}")["choice"] == SAGE
    back = pick(app, HOME, conversation=held)
    assert ("choice" in back, back["remote"]) == (False, True)
    assert ask(app, held)["model"]["local"]

    app.ibid.run("model", "use", FINCH)
    assert ask(app, held)["choice"] == FINCH


def test_a_switch_to_a_remote_model_drops_what_was_queued(app, cloud, desk):
    pick(app, HOME)
    conversation = app.post("conversations")["id"]
    go_on = threading.Event()
    desk.replies = [[go_on, *ANSWER]]
    turn = app.post(f"conversations/{conversation}/turns", {"question": QUESTION})
    assert app.post(f"conversations/{conversation}/queue", {"question": "And the wiki?"})["queue"]
    pick(app, SAGE, conversation=conversation)
    assert app.get(f"conversations/{conversation}/task")["queue"] == []
    go_on.set()
    with app.events(f"turns/{turn['id']}/events") as events:
        assert list(events)[-1][1]["state"] == "done"
    assert cloud.requests == []


def test_a_model_is_picked_in_the_terminal(app, cloud, desk):
    lines = ["/model acme", "/model homely", "/model sage", QUESTION, "/context", "/new", QUESTION]
    result = app.ibid.run("chat", input="\n".join(lines))
    assert FINCH in result.stdout and "room for the answer" in result.stdout
    assert "in this conversation only" in result.stderr
    assert (len(cloud.requests), len(desk.requests)) == (1, 1)
    assert app.ibid.run("config", "get", "chat-model").stdout.strip() == HOME
    saved = app.get("conversations")["conversations"]
    assert [one.get("choice") for one in saved] == [None, SAGE]


def test_a_models_own_settings_reach_it_and_no_other(app, cloud):
    app.put("settings/instructions", {"value": "Answer in Spanish."})
    app.ibid.run("model", "set", SAGE, "effort", "high")
    tune(app, SAGE, prompt="Be dry.", context=20_000)
    assert "low, high" in tune(app, SAGE, status=400, prompt="Lost.", effort="max")["error"]
    for bad in ({"effort": "low"}, {"context": 1.5}, {"input_price": -1}, {"colour": 1}):
        tune(app, FINCH, status=400, **bad)
    conversation = app.post("conversations")["id"]
    sizes = [ask(app, conversation, model=m)["details"]["context"]["size"] for m in (SAGE, FINCH)]
    assert sizes == [20_000, 8192]
    sage, finch = cloud.requests
    assert (sage["reasoning"]["effort"], "reasoning" in finch) == ("high", False)
    assert "Answer in Spanish.\\nBe dry." in json.dumps(sage["messages"][0])
    assert "Spanish" in json.dumps(finch["messages"][0]) and "Be dry" not in json.dumps(finch)


def test_the_users_prices_count_where_none_is_listed(app, cloud):
    conversation = app.post("conversations")["id"]
    assert "dollars" not in ask(app, conversation, model=PLAIN, mode="notes")["usage"]
    for name in (PLAIN, SAGE):
        tune(app, name, input_price=10, output_price=1000)
    costs = [ask(app, conversation, model=name)["usage"]["dollars"] for name in (PLAIN, SAGE)]
    assert costs == pytest.approx([0.002, 0.000315])
    whole = app.get(f"conversations/{conversation}")
    assert (whole["usage"]["dollars"], whole["unpriced"]) == (pytest.approx(0.002315), True)


def test_each_part_of_the_context_is_counted(app, desk):
    pick(app, HOME)
    conversation = app.post("conversations")["id"]
    first = ask(app, conversation, mode="notes")["details"]["context"]
    assert (first["tools"], first["memory"], first["history"]) == (0, 0, 0)
    sent = sum(len(message["content"].encode()) for message in desk.requests[0]["messages"])
    assert first["system"] + first["notes"] + first["question"] == pytest.approx(sent / 4, abs=3)
    assert first["answer"] == desk.requests[0]["max_tokens"]

    app.write("Assistant memory.md", "- I work on billing.\n")
    app.put("settings/instructions", {"value": "word" * 100})
    desk.replies = [[Call("search_vault", query="billing")], ANSWER]
    second = ask(app, conversation, mode="read")["details"]["context"]
    assert min(second.values()) > 0 and second["system"] > first["system"] + 100

    app.put("settings/instructions", {"value": "word " * 1500})
    app.put("settings/context-tokens", {"value": 2048})
    assert "instructions are too long" in app.ibid.run("ask", QUESTION, status=None).stderr


@pytest.mark.parametrize("was_local", ["true", "false"])
def test_conversations_of_the_second_format_are_migrated(connected, cloud, was_local):
    script = (Path(__file__).parent / "fixtures/conversations-1.sql").read_text()
    assert '"local":true' in script
    with contextlib.closing(sqlite3.connect(connected.home / "data/conversations.db")) as stored:
        stored.executescript(script.replace('"local":true', f'"local":{was_local}'))
        stored.executescript(
            "CREATE TABLE tasks (turn TEXT PRIMARY KEY REFERENCES turns ON DELETE CASCADE);"
            "PRAGMA user_version = 2"
        )
    with Server(connected, "--vault", connected.vault) as app:
        [old] = app.get("conversations")["conversations"]
        assert (old["title"], old["pinned"], "choice" in old) == ("Owners", True, False)
        assert old["usage"] == {"input_tokens": 100, "output_tokens": 2}
        assert old.get("remote", False) == (was_local == "false")
        pick(app, SAGE, conversation=old["id"])
        ask(app, old["id"], scope={"kind": "vault", "vaults": [app.vault]})
        turns = app.get(f"conversations/{old['id']}")["turns"]
        assert [turn["text"] for turn in turns] == [*ANSWER, "Half an", *ANSWER]
        assert len(cloud.requests) == 1
