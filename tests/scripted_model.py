"""An OpenAI-compatible server that says what a test tells it to, and records what it was sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedModel:
    def __init__(self):
        # Each reply is a list of pieces of text; an Event among them is waited for, and an
        # Exception is sent as the server's error.
        self.replies = []
        # Once those are used up, this makes a reply from the request.
        self.reply_to = None
        self.requests = []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                size = int(self.headers["Content-Length"])
                request = json.loads(self.rfile.read(size))
                model.requests.append(request)
                reply = model.replies.pop(0) if model.replies else model.reply_to(request)
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                try:
                    for piece in reply:
                        if isinstance(piece, threading.Event):
                            piece.wait(30)
                        elif isinstance(piece, Exception):
                            return self.send({"error": {"message": str(piece)}})
                        else:
                            self.event({"delta": {"content": piece}})
                    self.event({"delta": {}, "finish_reason": "stop"})
                    self.send({"usage": {"prompt_tokens": 100, "completion_tokens": len(reply)}})
                    self.wfile.write(b"data: [DONE]\n\n")
                except ConnectionError:
                    pass

            def event(self, choice):
                self.send({"choices": [choice]})

            def send(self, data):
                self.wfile.write(f"data: {json.dumps(data)}\n\n".encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        self.options = ("--endpoint", self.url, "--model", "scripted")

    def prompt(self, request=-1):
        return "\n".join(message["content"] for message in self.requests[request]["messages"])

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
