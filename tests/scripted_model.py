"""An OpenAI-compatible server that says what a test tells it to, and records what it was sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROBE = "report_ready"


class Call:
    """A tool call in a reply. `raw` is sent in place of the arguments."""

    def __init__(self, tool, /, raw=None, **arguments):
        self.function = {"name": tool, "arguments": json.dumps(arguments) if raw is None else raw}


def tool_names(request):
    return [tool["function"]["name"] for tool in request.get("tools", [])]


class ScriptedModel:
    def __init__(self):
        # Each reply is a list of pieces of text and Calls; an Event among them is waited for, and
        # an Exception is sent as the server's error.
        self.replies = []
        # Once those are used up, this makes a reply from the request.
        self.reply_to = None
        self.requests = []
        # The test of tool calling gets this reply, and is only counted.
        self.probe_reply = [Call(PROBE)]
        self.probes = 0
        # If this gives a status and a message for a request, it is refused with them, unrecorded.
        self.refusal = lambda _: None
        # What its list of models says. With none, it has no list.
        self.listed = []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                if model.listed and self.path.split("?")[0] == "/v1/models":
                    return self.whole(200, {"data": model.listed})
                self.send_error(501)

            def do_POST(self):
                size = int(self.headers["Content-Length"])
                request = json.loads(self.rfile.read(size))
                if refusal := model.refusal(request):
                    return self.whole(refusal[0], {"error": {"message": refusal[1]}})
                reply = model.take(request)
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                try:
                    for index, piece in enumerate(reply):
                        if isinstance(piece, threading.Event):
                            piece.wait(30)
                        elif isinstance(piece, Exception):
                            return self.send({"error": {"message": str(piece)}})
                        elif isinstance(piece, Call):
                            call = {"index": index, "function": piece.function}
                            self.event({"delta": {"tool_calls": [call]}})
                        else:
                            self.event({"delta": {"content": piece}})
                    self.event({"delta": {}, "finish_reason": "stop"})
                    self.send({"usage": {"prompt_tokens": 100, "completion_tokens": len(reply)}})
                    self.wfile.write(b"data: [DONE]\n\n")
                except ConnectionError:
                    pass

            def whole(self, status, data):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(data).encode())

            def event(self, choice):
                self.send({"choices": [choice]})

            def send(self, data):
                self.wfile.write(f"data: {json.dumps(data)}\n\n".encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        self.options = ("--endpoint", self.url, "--model", "scripted")

    def take(self, request):
        if tool_names(request) == [PROBE]:
            self.probes += 1
            return self.probe_reply
        self.requests.append(request)
        return self.replies.pop(0) if self.replies else self.reply_to(request)

    def results(self, request=-1):
        """What the model was told of its calls."""
        messages = self.requests[request]["messages"]
        return [message["content"] for message in messages if message["role"] == "tool"]

    def prompt(self, request=-1):
        return "\n".join(message["content"] for message in self.requests[request]["messages"])

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
