"""A proxy on loopback that records requests, and spoils the ones that a test picks."""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import urllib3

PASSED_ON = ("accept", "authorization", "content-type", "content-encoding", "x-opaque-id")


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes


class Proxy(ThreadingHTTPServer):
    """A fault is a function of the request and of `forward`, and gives a status and a body, or None to hang up."""

    def __init__(self, upstream, tls=None, prefix=""):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}{prefix}"
        self.upstream, self.prefix = upstream, prefix
        self.requests, self.faults = [], []
        self.injected = self.in_flight = self.most_in_flight = 0
        self._lock = threading.Lock()
        self._http = urllib3.PoolManager(maxsize=16, retries=False, timeout=120)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def inject(self, pattern, fault, on=(1,)):
        """Spoils these occurrences, counted from 1, of the requests whose "METHOD path" matches. None means all."""
        self.faults.append((re.compile(pattern), fault, on, count(1)))

    def sent(self, pattern):
        return [request for request in self.requests if re.search(pattern, f"{request.method} {request.path}")]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            line = f"{request.method} {request.path}"
            due = [f for pattern, f, on, seen in self.faults if pattern.search(line) and (not on or next(seen) in on)]
            self.injected += bool(due)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            return due[0](request, self.forward) if due else self.forward(request)
        finally:
            with self._lock:
                self.in_flight -= 1

    def forward(self, request):
        if not request.path.startswith(f"{self.prefix}/"):
            return 404, b"<html>Not found</html>"
        url = self.upstream + request.path.removeprefix(self.prefix)
        reply = self._http.request(request.method, url, headers=request.headers, body=request.body or None)
        return reply.status, reply.data

    def handle_error(self, *_):
        """Clients are killed and handshakes refused on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        headers = {name: self.headers[name] for name in PASSED_ON if name in self.headers}
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if not (answer := self.server.answer(Request(self.command, self.path, headers, body))):
            self.close_connection = True
            return
        status, body = answer
        self.send_response(status)
        self.send_header("content-type", "text/html" if body.startswith(b"<") else "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass


def error(kind, request):
    """Quotes the request, as a server's reasons can."""
    return {"type": kind, "reason": request.body.decode()}


def refuse(status, kind="es_rejected_execution_exception"):
    return lambda request, _: (status, json.dumps({"error": error(kind, request), "status": status}).encode())


def html_502(_request, _forward):
    return 502, b"<html><h1>502 Bad Gateway</h1></html>"


def drop_request(_request, _forward):
    return None


def drop_reply(request, forward):
    forward(request)


def edit_reply(edit):
    def fault(request, forward):
        status, body = forward(request)
        reply = json.loads(body)
        edit(reply, request)
        return status, json.dumps(reply).encode()

    return fault


def fail_search_item(status, kind):
    def edit(reply, request):
        reply["responses"][0] = {"status": status, "error": error(kind, request)}

    return edit_reply(edit)


def fail_bulk_item(status, kind):
    """The first document really is not written."""

    def fault(request, forward):
        rest = request.body.split(b"\n", 2)[2]
        items = json.loads(forward(Request(request.method, request.path, request.headers, rest))[1]) if rest else {}
        refused = {"index": {"status": status, "error": error(kind, request)}}
        return 200, json.dumps({"errors": True, "items": [refused, *items.get("items", [])]}).encode()

    return fault


@edit_reply
def partial_search_item(reply, _):
    reply["responses"][0] = {"status": 200, "timed_out": False, "_shards": {"failed": 1}}


@edit_reply
def lose_search_item(reply, _):
    del reply["responses"][0]


@edit_reply
def partial_page(reply, _):
    reply["_shards"] |= {"successful": reply["_shards"]["total"] - 1, "failed": 1}
    reply["hits"]["hits"] = []


@edit_reply
def short_page(reply, _):
    del reply["hits"]["hits"][0]


def expire_scroll(request, forward):
    scroll = json.dumps({"scroll_id": [json.loads(request.body)["scroll_id"]]}).encode()
    forward(Request("DELETE", "/_search/scroll", request.headers, scroll))
    return forward(request)
