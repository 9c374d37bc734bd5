"""A client of the real `ibid serve`."""

import contextlib
import http.client
import json
import signal
import time
from urllib.parse import parse_qs, urlencode, urlsplit


def eventually(probe, seconds=20):
    """The first true result of `probe`."""
    deadline = time.monotonic() + seconds
    while not (result := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


class Server:
    """Paths are below /api/, and keyword arguments become the query."""

    def __init__(self, ibid, *arguments):
        self.ibid = ibid
        self.arguments = arguments
        self.start()

    def start(self):
        port = () if "--port" in self.arguments else ("--port", 0)
        self.process = self.ibid.start("serve", "--no-open", *port, *self.arguments, stderr=None)
        self.address = self.process.stdout.readline().strip()
        assert self.address, "the server did not start"
        url = urlsplit(self.address)
        self.port = url.port
        self.token = parse_qs(url.query)["token"][0]
        self.vault = self.get("state").get("start_vault")

    def stop(self, how=signal.SIGINT):
        """Returns the exit status."""
        self.process.send_signal(how)
        try:
            self.process.communicate(timeout=20)
        finally:
            self.process.kill()
        return self.process.returncode

    def restart(self, how=signal.SIGINT):
        self.stop(how)
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            assert self.stop() == 0

    @contextlib.contextmanager
    def open(self, method, url, body=None, headers=None):
        """The raw response. A header given as None is left out."""
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        if body is not None:
            headers = {"Content-Type": "application/json"} | headers
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        with contextlib.closing(connection):
            connection.request(method, url, body, {k: v for k, v in headers.items() if v})
            with connection.getresponse() as response:
                yield response

    def call(self, method, path, body=None, /, status=200, **query):
        data = None if body is None else json.dumps(body).encode()
        with self.open(method, f"/api/{path}?{urlencode(query, doseq=True)}", data) as response:
            answer = json.load(response)
        assert response.status == status, answer
        return answer

    def get(self, path, /, **options):
        return self.call("GET", path, **options)

    def post(self, path, body=None, /, **options):
        return self.call("POST", path, body, **options)

    def put(self, path, body=None, /, **options):
        return self.call("PUT", path, body, **options)

    def patch(self, path, body=None, /, **options):
        return self.call("PATCH", path, body, **options)

    def delete(self, path, /, **options):
        return self.call("DELETE", path, **options)

    @contextlib.contextmanager
    def events(self, path, /, **query):
        """An iterator of (event, data, id)."""

        def read(response):
            fields = {}
            for line in response:
                name, _, value = line.decode().rstrip("\n").partition(": ")
                fields[name] = value
                if line == b"\n" and "event" in fields:
                    number = int(fields["id"]) if "id" in fields else None
                    yield fields["event"], json.loads(fields["data"]), number
                    fields = {}

        with self.open("GET", f"/api/{path}?{urlencode(query)}") as response:
            assert response.status == 200, response.read()
            yield read(response)

    def tree(self):
        return self.get(f"vaults/{self.vault}/tree")

    def write(self, path, content):
        """Writes a new note as another editor would, and waits until it is indexed."""
        file = self.ibid.write(path, content)
        eventually(lambda: path in self.tree()["notes"])
        return file
