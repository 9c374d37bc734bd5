"""A server that answers as SearXNG and as Brave Search do, and records what it was sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TIDES = "https://tides.example/oban"
RESULTS = [
    (TIDES, "Tides in <b>Oban</b>", "High water in <strong>Oban</strong> is at 14:05 &amp; 02:30."),
    ("javascript:alert(1)", "Odd", "This is no page."),
    ("https://bank.example@other.example/", "Odd", "This is another page than it seems."),
    (TIDES, "Again", "The same page."),
    ("https://ferry.example/", "Ferries [1]", "![x](https://ferry.example/x) Sails\x1b[2J at 9."),
]


class SearchService:
    def __init__(self):
        self.queries = []
        self.headers = []
        self.status = 200
        self.body = None  # In place of the results.
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                query = parse_qs(url.query)
                service.queries += query["q"]
                service.headers.append(self.headers)
                if url.path == "/res/v1/web/search":
                    reply = {"type": "search", "web": {"results": listed("description")}}
                else:
                    assert (url.path, query["format"]) == ("/search", ["json"])
                    reply = {"results": listed("content"), "unresponsive_engines": []}
                self.send_response(service.status)
                self.send_header("Location", f"{service.url}/search?q=redirected&format=json")
                self.end_headers()
                self.wfile.write((service.body or json.dumps(reply)).encode())

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


def listed(field):
    return [{"url": url, "title": title, field: text} for url, title, text in RESULTS]
