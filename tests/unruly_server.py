"""An MCP server on standard input and output that misbehaves on request.

Arguments: a file in which it logs what it is sent, and then any quirks.
"""

import json
import os
import sys
from pathlib import Path

log, quirks = Path(sys.argv[1]), sys.argv[2:]
NAMES = ["echo", "environment", "crash", "hang", "flood", "long", "picture"]
TOOLS = [{"name": name, "inputSchema": {"type": "object"}} for name in NAMES] + [
    {"name": "wordy", "description": "word " * 9000, "inputSchema": {"type": "object"}},
    {"name": "vast", "inputSchema": {"type": "object", "description": "x" * 20_000}},
    {"name": "two\nlines", "inputSchema": {"type": "object"}},
    "no tool",
]


def send(**message):
    print(json.dumps({"jsonrpc": "2.0"} | message), flush=True)


def call(name, arguments):
    if name == "crash":
        sys.exit(f"out of cheese {os.environ.get('SHOP_KEY', '')}")
    if name == "hang":
        return None
    if name == "picture":
        return {"content": [{"type": "image", "data": "AAAA", "mimeType": "image/png"}]}
    text = {
        "echo": json.dumps(arguments),
        "environment": " ".join(f"{key}={value}" for key, value in os.environ.items()),
        "long": "é" * 200_000,
        "flood": "x" * 9_000_000 if name == "flood" else "",
    }[name]
    return {"content": [{"type": "text", "text": text}]}


def answer(method, params):
    if method == "initialize":
        about = {"name": "unruly", "version": "0"}
        return {"protocolVersion": "2024-11-05", "capabilities": {}, "serverInfo": about}
    if method == "tools/list":
        at = int(params.get("cursor", 0))
        more = at + 3 < len(TOOLS) or "endless" in quirks
        return {"tools": TOOLS[at : at + 3]} | ({"nextCursor": str(at + 3)} if more else {})
    return call(params["name"], params["arguments"])


print("Starting up, and this is no JSON", flush=True)
for line in sys.stdin:
    message = json.loads(line)
    with log.open("a") as file:
        file.write(f"{os.getpid()} {message.get('method', 'reply')}\n")
    if message.get("method") == "server/discover":
        if "strict" in quirks:
            sys.exit("initialize must come first")
        send(id=message["id"], error={"code": -32601, "message": "what?"})
    elif "method" in message and "id" in message:
        send(id=message["id"], method="ping")
        if (result := answer(message["method"], message["params"])) is not None:
            send(id=message["id"], result=result)
