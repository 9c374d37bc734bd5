"""With its models present, ibid connects to nothing but its own processes.

As a program, this file is the run that is recorded."""

import json
import shutil
import signal
import socket
import sys
from pathlib import Path

import pdfs
import pytest
from chatting import Chat
from conftest import Ibid
from connection_record import offences, ports_called, record
from mcp_client import McpClient
from running_server import Server, eventually
from test_runtime import MODEL, QUESTION

needs_strace = pytest.mark.skipif(not shutil.which("strace"), reason="strace is for Linux only")

# The grandchild leaves the session, and calls only after its parent has ended, as the runtime does.
DETACHED_CALLER = """
import os, socket, sys
reader, writer = os.pipe()
if os.fork() == 0:
    os.setsid()
    os.close(writer)
    os.read(reader, 1)
    socket.create_connection(("127.0.0.1", int(sys.argv[1]))).close()
"""


def whole_local_run(ibid):
    def is_all_embedded():
        vectors = ibid.json("status")["vectors"]
        return vectors["embedded"] == vectors["passages"]

    ibid.write("Office.md", "# Office\n\nThe office cat is called Mochi.\n")
    ibid.write("Lease.pdf", pdfs.pdf(pdfs.text(72, 700, "The lease of the office ends in June.")))
    ibid.run("index")
    # So many are left to the background process.
    for number in range(30):
        ibid.write(f"Rooms/{number}.md", f"Room {number} has {number + 2} chairs.\n")
    assert ibid.paths("cat")[0] == "Office.md"
    eventually(is_all_embedded, 120)

    with ibid.start("ask", QUESTION) as asking:
        assert asking.stdout.read(1), asking.stderr.read()
        asking.send_signal(signal.SIGINT)
        asking.communicate(timeout=60)

    # Fewer tools are quicker to read.
    listed = json.loads(ibid.run("tools", "list", "--json").stdout)["built_in"]
    ibid.run("tools", "off", *({tool["name"] for tool in listed} - {"read_note"}))
    with Server(ibid, "--vault", ibid.vault) as server, McpClient(ibid) as tools:
        server.write("Kitchen.md", "The kettle is new.\n")
        server.post("warm", {"mode": "notes"})
        assert "Mochi" in tools.call("search_vault", query="office cat")
        chat = Chat(server)
        turn = chat.start("Read the note Office.md", mode="read")
        with server.events(f"turns/{turn['id']}/events") as events:
            step = next(event for event in events if event[0] in ("call", "text", "end"))
        assert step[0] != "end", step
        server.post(f"turns/{turn['id']}/stop")
    assert ibid.json("sent")["kind"] == "mcp_client"


@needs_strace
def test_a_whole_local_run_stays_on_loopback(ibid, tmp_path):
    # The downloads are made first, and are no part of the run.
    ibid.write("Office.md", "The office cat.\n")
    ibid.run("index")
    ibid.run("model", "pull", MODEL)
    ibid.run("runtime", "stop")
    shutil.rmtree(ibid.vault)

    lines = record([sys.executable, __file__, tmp_path], tmp_path / "calls.txt")
    assert offences(lines) == []
    started = "\n".join(line for line in lines if " execve(" in line)
    for part in ['"runtime", "run"', 'ollama", "serve"', '"runner"', "pdftotext"]:
        assert part in started
    assert len(ports_called(lines) - {0}) >= 3, "the app, the engine and its runner"


@needs_strace
def test_the_recorder_sees_a_detached_childs_connection(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        lines = record([sys.executable, "-c", DETACHED_CALLER, port], tmp_path / "calls.txt")
    assert ports_called(lines) == {port}
    # This server is not the run's own.
    assert len(offences(lines)) == 1


def test_the_judge_rejects_what_leaves_loopback():
    def v4(address, port):
        return f'{{sa_family=AF_INET, sin_port=htons({port}), sin_addr=inet_addr("{address}")}}'

    def v6(address):
        rest = f'sin6_flowinfo=htonl(0), inet_pton(AF_INET6, "{address}", &sin6_addr)'
        return f"{{sa_family=AF_INET6, sin6_port=htons(8000), {rest}, sin6_scope_id=0}}"

    fine = [
        f"7 getsockname(3, {v4('127.0.0.1', 8000)}, [16]) = 0",
        f"8 connect(3, {v4('127.0.0.1', 8000)}, 16) = 0",
        f"8 connect(3, {v6('::1')}, 28) = 0",
        '8 connect(3, {sa_family=AF_UNIX, sun_path="/tmp/runtime"}, 110) = 0',
    ]
    assert offences(fine) == []
    for line in [
        f"8 connect(3, {v4('192.0.2.1', 8000)}, 16 <unfinished ...>",
        f"8 connect(3, {v6('2001:db8::1')}, 28) = -1 ENETUNREACH (Network is unreachable)",
        f"8 connect(3, {v6('::ffff:192.0.2.1')}, 28) = 0",
        f'8 sendto(3, "name", 4, 0, {v4("127.0.0.53", 53)}, 16) = 4',
        f"8 connect(3, {v4('127.0.0.1', 3128)}, 16) = 0",
        f"8 bind(3, {v4('0.0.0.0', 8000)}, 16) = 0",
        '8 connect(3, {sa_family=AF_UNIX, sun_path="/run/systemd/resolve/io.systemd.Resolve"}, 42)',
        r'8 sendto(3, "\2\0\0\0\16\0\0\0\f\0\0\0example.org\0", 24, MSG_NOSIGNAL, NULL, 0) = 24',
        "8 connect(3, {sa_family=AF_INET, in some other form}, 16) = 0",
    ]:
        assert offences([*fine, line]) == [line]


if __name__ == "__main__":
    program = Ibid(Path(sys.argv[1]))
    try:
        whole_local_run(program)
    finally:
        program.run("runtime", "stop")
