"""Vectors from a connection's /embeddings."""

import json

import pytest
from keyed_server import KeyedServer
from running_server import Server, eventually
from scripted_model import Call

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def gpu(ibid):
    with KeyedServer("a-key") as server:
        ibid.without_models().env["GPU_API_KEY"] = "a-key"
        ibid.write("Garage.md", "My car needs new brakes.")
        ibid.write("Kitchen.md", "Soup needs salt.")
        options = ("--address", server.url, "--key-variable", "GPU_API_KEY", "--no-check")
        ibid.run("connection", "add", "gpu", *options, "--remote")
        ibid.run("config", "set", "search-model", "@gpu/org/embedder")
        yield server


def test_search_by_meaning_and_by_keyword_when_the_server_fails(ibid, gpu):
    gpu.longest = 400
    ibid.write("Long.md", "Rivers run to the sea and back. " * 20)
    assert ibid.json("index")["embedded"] == 3
    assert json.loads(gpu.seen[-1].body)["model"] == "org/embedder"
    assert ibid.paths("automobile")[0] == "Garage.md"
    assert ibid.json("index")["embedded"] == 0

    for fault in [(503, ""), (200, "no JSON"), (200, {"data": [{"embedding": [0, 0]}]})]:
        gpu.fault = fault
        found = ibid.json("search", "soup")
        assert [hit["path"] for hit in found["hits"]] == ["Kitchen.md"]
        assert "keyword only" in found["notices"][0]


def test_vectors_belong_to_one_model(ibid, gpu):
    ibid.run("index")
    ibid.run("config", "set", "search-model", "@gpu/another")
    assert ibid.json("index")["embedded"] == 2
    ibid.run("config", "set", "search-model", "@gpu/org/embedder")
    assert ibid.json("index")["embedded"] == 0

    gpu.seed = 100
    gpu.seen.clear()
    assert ibid.paths("automobile")[0] == "Garage.md"
    assert "brakes" in gpu.text()


def test_a_remote_one_gets_no_closed_note_and_all_it_gets_is_logged(ibid, gpu, scripted):
    ibid.write("Deploy.md", f"The deploy token is {TOKEN} now.")
    ibid.write("Private/.ibidlocal", "")
    ibid.write("Private/Health.md", "The clinic found a walrus.")
    ibid.write("Off/Diary.md", "The diary has a narwhal.")
    ibid.write("Ignored/Old.md", "The attic has a dugong.")
    ibid.write(".ibidignore", "Ignored/\n")
    ibid.run("config", "set", "--vault", ibid.vault / "Off", "ai", "off")
    ibid.run("index")
    vectors = ibid.json("status")["vectors"]
    assert vectors == {"embedded": 3, "passages": 3}

    assert ibid.paths("clinic")[0] == "Private/Health.md"
    scripted.replies = [["It found a walrus [1]."]]
    ibid.run("ask", *scripted.options, "--mode", "notes", "What did the clinic find?")
    assert "walrus" in scripted.prompt()
    assert "deploy token" in gpu.text()
    for word in ("walrus", "narwhal", "dugong", TOKEN):
        assert word not in gpu.text()
    log = [
        json.loads(line) for line in ibid.run("sent", "--json", "--limit", 1000).stdout.splitlines()
    ]
    assert [entry["bytes"] for entry in log] == [len(one.body) for one in gpu.seen]

    ibid.run("connection", "add", "gpu", "--no-remote", "--no-check")
    ibid.run("index")
    assert "walrus" in gpu.text() and "narwhal" not in gpu.text()


def test_a_models_query_stays_here_while_a_folder_is_local_only(ibid, gpu, scripted):
    ibid.run("index")
    for word, is_sent in [("brakes pedal", True), ("walrus tusk", False)]:
        scripted.replies = [[Call("search_vault", query=word)], ["Nothing."]]
        ibid.run("ask", *scripted.options, "--mode", "read", "Look through my notes about soup")
        assert len(scripted.results()) == 1
        assert (word in gpu.text()) == is_sent
        ibid.write("Private/.ibidlocal", "")
        ibid.write("Private/Health.md", "The clinic found a walrus tusk.")


def test_the_app_builds_the_vectors_itself(ibid, gpu):
    for number in range(60):
        ibid.write(f"Day {number}.md", f"On day {number} nothing happened.")
    with Server(ibid, "--vault", ibid.vault):
        eventually(lambda: ibid.json("status")["vectors"]["embedded"] == 62)
    assert ibid.json("status")["runtime"] is None
    assert gpu.keys() == {"a-key"}
