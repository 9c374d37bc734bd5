"""A client of the real `ibid mcp`."""

import itertools
import json
import queue
import threading
from collections import defaultdict

from running_server import eventually


class McpClient:
    """`with McpClient(ibid, "--allow-writes") as tools: tools.call("read_note", path="a.md")`"""

    def __init__(self, ibid, *arguments, version="2025-11-25"):
        """With no version, there is no handshake."""
        self.process = ibid.start("mcp", "--vault", ibid.vault, *arguments, stderr=None)
        self.ids = itertools.count(1)
        self.replies = defaultdict(queue.Queue)
        self.lock = threading.Lock()
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()
        if version:
            about = {"name": "tests", "version": "1"}
            self.greeting = self.request(
                "initialize", protocolVersion=version, capabilities={}, clientInfo=about
            )["result"]
            self.send({"method": "notifications/initialized"})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Returns the exit status."""
        try:
            self.process.stdin.close()
            return self.process.wait(20)
        finally:
            self.process.kill()
            self.reader.join()
            self.process.stdout.close()

    def _inbox(self, id):
        with self.lock:
            return self.replies[id]

    def _read(self):
        for line in self.process.stdout:
            reply = json.loads(line)
            self._inbox(reply["id"] if isinstance(reply, dict) else "batch").put(reply)

    def send(self, message):
        """A message without its "jsonrpc", or a line of text."""
        line = message if isinstance(message, str) else json.dumps({"jsonrpc": "2.0"} | message)
        self.process.stdin.write(line + "\n")
        self.process.stdin.flush()

    def reply(self, id):
        for _ in range(600):
            ended = not self.reader.is_alive()
            try:
                return self._inbox(id).get(timeout=0.2)
            except queue.Empty:
                assert not ended, f"ibid mcp ended with {self.process.wait()}"
        raise AssertionError("no reply")

    def ask(self, method, /, **params):
        """Sends a request, and returns its id."""
        id = next(self.ids)
        self.send({"id": id, "method": method, "params": params})
        return id

    def request(self, method, /, **params):
        return self.reply(self.ask(method, **params))

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def start(self, tool, /, **arguments):
        """Starts a call that will wait for approval, and returns its id."""
        return self.ask("tools/call", name=tool, arguments=arguments)

    def finish(self, id, *, error=False):
        reply = self.reply(id)
        if "error" in reply:
            failed, text = True, reply["error"]["message"]
        else:
            failed, text = reply["result"]["isError"], reply["result"]["content"][0]["text"]
        assert failed == error, text
        return text

    def call(self, tool, /, **arguments):
        """The text of a call that must succeed."""
        return self.finish(self.start(tool, **arguments))

    def refused(self, tool, /, **arguments):
        """The text of a call that must fail."""
        return self.finish(self.start(tool, **arguments), error=True)

    def approved(self, server, tool, /, **arguments):
        """The text of a call whose card is allowed in the running app."""
        id = self.start(tool, **arguments)
        server.post(f"cards/{waiting_card(server)['id']}", {"choice": "allow"})
        return self.finish(id)


def waiting_card(server):
    return eventually(lambda: server.get("state").get("cards"))[0]


def http_setup(server):
    """The address and the token that Settings gives for /mcp."""
    text = server.get(f"vaults/{server.vault}/mcp")["clients"][-1]["text"]
    entry = json.loads(text)["mcpServers"]["ibid"]
    return entry["url"], entry["headers"]["Authorization"].removeprefix("Bearer ")
