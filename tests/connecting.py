"""Uses other MCP servers through the app. As a program, it is the conformance suite's client."""

import json
import os
import shlex
import sys
import tempfile
from pathlib import Path

from chatting import SOAK, Chat
from conftest import Ibid
from running_server import Server
from scripted_model import Call, ScriptedModel, tool_names


class Assistant:
    """The app with a scripted model in use, which makes the calls that a test names."""

    def __init__(self, server, model):
        self.server, self.model = server, model
        server.put("model", {"name": f"{model.url}#scripted"})
        self.chat = Chat(server)

    def add(self, name, target, **more):
        target = target if isinstance(target, str) else shlex.join(map(str, target))
        added = self.server.post("tools/servers", {"name": name, "target": target} | more)
        self.switch(True, name)
        return added

    def switch(self, on, *names, status=200):
        return self.server.patch("tools", {"names": names, "on": on}, status=status)

    def offered(self):
        self.model.replies = [["Fine."]]
        self.chat.ask(mode="change")
        return tool_names(self.model.requests[-1])

    def start(self, tool, **arguments):
        self.model.replies = [[Call(tool, **arguments)], ["Fine."]]
        return Chat(self.server).start()

    def call(self, tool, choice="allow", **arguments):
        """What the model is told."""
        turn = self.start(tool, **arguments)
        for card in self.chat.cards(turn):
            self.card = card
            self.chat.answer(card, choice)
        return self.model.results()[-1]


def call_every_tool(url):
    named = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}")).get("toolCalls")
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model:
        ibid = Ibid(Path(folder)).without_models()
        ibid.write("Soak.md", SOAK)
        with Server(ibid, "--vault", ibid.vault) as server:
            assistant = Assistant(server, model)
            tools = assistant.add("suite", url)["tools"]
            for call in named or [tool | {"arguments": {"a": 2, "b": 3}} for tool in tools]:
                print(assistant.call(f"suite__{call['name']}", **call["arguments"]))


if __name__ == "__main__":
    call_every_tool(sys.argv[-1])
