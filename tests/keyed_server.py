"""An OpenAI-compatible server that wants a key, makes embeddings, and records every request."""

import json
import re
import threading
import zlib
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Seen = namedtuple("Seen", "path key body")
# These words mean the same to its embedding model, and to no keyword search.
SYNONYMS = {"automobile": "car", "postponed": "moved", "staying": "nights", "restore": "recover"}


class KeyedServer:
    def __init__(self, key=None):
        self.key = key
        self.seen = []
        self.fault = None  # A status and a body, sent in place of any answer.
        self.seed = 0  # Another one is another embedding model.
        self.longest = None
        self.ollama_models = []
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                key = self.headers.get("Authorization", "").removeprefix("Bearer ") or None
                owner.seen.append(Seen(self.path, key, body))
                status, reply = owner.reply(self.path, key, body)
                data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
                self.send_response(status)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self.server.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"
        # This same server, which ibid takes for another machine: curl itself resolves the name.
        self.far_origin = f"http://far.localhost:{self.port}"

    def reply(self, path, key, body):
        if self.fault:
            return self.fault
        if self.key and key != self.key:
            return 401, {"error": {"message": f"Incorrect key: {key}"}}
        if path == "/v1/embeddings":
            texts = json.loads(body)["input"]
            if self.longest and max(map(len, texts)) > self.longest:
                return 500, {"error": {"message": "input is too large to process"}}
            data = [{"index": i, "embedding": self.vector(text)} for i, text in enumerate(texts)]
            return 200, {"data": data[::-1]}
        message = {"content": "On Friday [1]."}
        replies = {
            "/v1/models": {"data": [{"id": "writer"}]},
            "/v1/chat/completions": {"choices": [{"message": message, "finish_reason": "stop"}]},
            "/api/tags": {"models": self.ollama_models},
            "/api/show": {"capabilities": ["completion"]},
            "/api/chat": {"message": message, "done": True},
        }
        return (200, replies[path]) if path in replies else (404, {"error": "no such page"})

    def vector(self, text):
        vector = [0.001] * 256
        for word in re.findall(r"\w+", text.lower()):
            vector[(zlib.crc32(SYNONYMS.get(word, word).encode()) + self.seed) % 256] += 1
        return vector

    def keys(self):
        """Those it was sent since the last call."""
        keys = {one.key for one in self.seen}
        self.seen.clear()
        return keys

    def text(self):
        return "\n".join(one.body for one in self.seen)

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
