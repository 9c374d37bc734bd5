"""The real program on each protocol: hosted ones by recorded replies, and real local servers."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from conftest import MODELS, ROOT, Ibid
from running_server import eventually

RECORDED = Path(__file__).parent / "fixtures/providers"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTION = "What is the office cat called?"
CAT = "# Cat\n\nThe office cat is called Mochi.\n"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def recorded(provider):
    return list(map(json.loads, (RECORDED / f"{provider}.jsonl").read_text().splitlines()))


@contextlib.contextmanager
def replaying(provider):
    """A server that reasons and calls read_note twice, then answers. Yields (address, posts)."""
    pages = json.loads((RECORDED / "models.json").read_text())[provider]
    replies = recorded(provider)
    posts = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            path, _, query = self.path.partition("?")
            if path not in pages:
                return self.answer(404, "")
            self.answer(200, json.dumps(pages[path][bool(query)]))

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            events = replies[len(posts)]["events"]
            posts.append((self.client_address, body))
            self.answer(200, "".join(f"data: {json.dumps(event)}\n\n" for event in events))

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", posts
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    ("provider", "model"),
    [
        ("openai", "gpt-5.2"),
        ("anthropic", "claude-new"),
        ("gemini", "gemini-3-flash"),
        ("openrouter", "anthropic/claude-new"),
    ],
)
def test_a_task_hands_back_signed_reasoning_over_one_connection(ibid, provider, model):
    ibid.without_models().env["TEST_API_KEY"] = "sk-test-0123456789"
    ibid.write("Cat.md", CAT)
    ibid.write("Dog.md", "# Dog\n\nBiscuit visits on Fridays.\n")
    with replaying(provider) as (address, posts):
        ibid.run(
            "connection", "add", provider, "--address", address, "--key-variable", "TEST_API_KEY"
        )
        answer = ibid.json("ask", "--model", f"@{provider}/{model}", "--mode", "read", QUESTION)
    assert "Yes." in answer["answer"]
    (first_client, _), (second_client, body) = posts
    assert "SIGNED" in body
    assert "Biscuit visits" in body
    assert first_client == second_client


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextlib.contextmanager
def running(command, health, env=None):
    def is_ready():
        assert process.poll() is None
        with contextlib.suppress(OSError), DIRECT.open(health):
            return True

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), env=env, process_group=0, **quiet) as process:
        try:
            eventually(is_ready, seconds=60)
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture
def weights(ibid, tmp_path_factory):
    """The file of a small real model. `ibid` gets a note, and a context for short answers."""
    Ibid(tmp_path_factory.mktemp("pull")).run("model", "pull", MODEL)
    (manifest,) = (MODELS / "chat/manifests").glob(f"*/{MODEL}/latest")
    digest = json.loads(manifest.read_text())["layers"][0]["digest"]
    ibid.without_models().write("Cat.md", CAT)
    ibid.run("config", "set", "context-tokens", "768")
    return MODELS / "chat/blobs" / digest.replace(":", "-")


def assert_answers(ibid, model):
    answer = ibid.json("ask", "--model", model, "--mode", "notes", QUESTION)
    assert answer["answer"].strip()


def test_a_real_ollama_answers_by_both_of_its_protocols(ibid, weights, tmp_path):
    address = f"127.0.0.1:{free_port()}"
    models = shutil.copytree(weights.parent.parent, tmp_path / "models", copy_function=os.symlink)
    env = {
        "HOME": str(tmp_path),
        "OLLAMA_HOST": address,
        "OLLAMA_MODELS": str(models),
        "OLLAMA_CONTEXT_LENGTH": "768",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",
    }
    with running([ROOT / "build/env/bin/ollama", "serve"], f"http://{address}", env):
        # So small a model would ramble on.
        tiny = {"model": "tiny", "from": MODEL, "parameters": {"num_thread": 1, "stop": [".", ","]}}
        with DIRECT.open(f"http://{address}/api/create", json.dumps(tiny).encode()) as created:
            assert b"success" in created.read()
        assert_answers(ibid, f"ollama:tiny@http://{address}")
        added = ibid.run("connection", "add", "mine", "--address", f"http://{address}/v1", "--json")
        assert "@mine/tiny:latest" in json.loads(added.stdout)["models"]
        assert_answers(ibid, "@mine/tiny")
        assert "not found" in ibid.run("ask", "--model", "@mine/absent", QUESTION, status=1).stderr


@pytest.fixture
def llama_server():
    program = os.environ.get("IBID_LLAMA_SERVER") or shutil.which("llama-server")
    return program or pytest.skip("llama-server is neither in IBID_LLAMA_SERVER nor on the PATH")


def test_a_real_llama_server_answers_within_the_context_that_it_has(llama_server, ibid, weights):
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    command = [llama_server, "--model", weights, "--alias", "tiny", "--host", "127.0.0.1"]
    command += ["--port", port, "--ctx-size", 768, "--parallel", 1, "--threads", 1]
    command += ["--predict", 24, "--api-key", "sk-right-key", "--no-warmup"]
    ibid.run("config", "set", "context-tokens", "8192")
    ibid.write(
        "Cats.md", "".join(f"The office cat was called No. {n} in {n}.\n\n" for n in range(400))
    )
    with running(command, f"{address}/health"):
        add = ("connection", "add", "llama-server", "--address", f"{address}/v1")
        ibid.env["TEST_API_KEY"] = "sk-wrong-key"
        assert "401" in ibid.run(*add, "--key-variable", "TEST_API_KEY", status=1).stderr
        ibid.env["TEST_API_KEY"] = ibid.env["IBID_API_KEY"] = "sk-right-key"
        assert_answers(ibid, "@llama-server/tiny")
        # A bare address is not asked about its context, so the server has to refuse.
        long = QUESTION + " The office cat?" * 250
        assert (
            "does not fit" in ibid.run("ask", "--model", f"{address}/v1", long, status=None).stderr
        )

        # The adapter's requests with tools, results and a schema. This model cannot see the image.
        headers = {"Authorization": "Bearer sk-right-key", "Content-Type": "application/json"}
        for exchange in recorded("llama-server"):
            body = exchange["request"] | {"max_tokens": 1}
            for message in body["messages"]:
                if isinstance(message["content"], list):
                    message["content"].pop()
            post = urllib.request.Request(
                f"{address}/v1/chat/completions", json.dumps(body).encode(), headers
            )
            with DIRECT.open(post) as response:
                assert b"[DONE]" in response.read()


def test_an_odd_entry_in_a_list_of_models_spoils_nothing(ibid, scripted):
    odd = [{"id": name} for name in (" ", "padded ", "bell\x07")]
    scripted.listed = [*odd, {"id": "good", "name": "\x1b[31m", "supported_parameters": []}]
    ibid.without_models().run("connection", "add", "team", "--address", scripted.url)
    listed = ibid.run("model", "list").stdout
    assert listed.count("@team/") == 1 and "@team/good" in listed and "\x1b" not in listed
