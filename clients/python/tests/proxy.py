"""A proxy before the real gateway, which makes the faults that a healthy gateway never shows."""

import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, IncompleteRead
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def lose_answer(handler):
    with closing(handler.forward()) as upstream:
        upstream.read()


def stall(handler):
    handler.rfile.read(1)


def answer(status, body=b"<html>Bad gateway</html>", **headers):
    def fault(handler):
        handler.start(status, [(name.replace("_", "-"), value) for name, value in headers.items()])
        handler.wfile.write(body)

    return fault


def cut_stream(events, then=None):
    """Passes on this many whole events and half of the next, a few bytes at a time."""

    def fault(handler):
        with closing(handler.forward()) as upstream:
            handler.start(upstream.status, upstream.getheaders())
            left = events
            for line in upstream:
                left -= line.startswith(b"data:")
                sent = line[: len(line) // 2] if left < 0 else line
                for at in range(0, len(sent), 7):
                    handler.wfile.write(sent[at : at + 7])
                if left < 0:
                    break
        if then:
            then(handler)

    return fault


def pass_on(handler):
    with closing(handler.forward()) as upstream:
        handler.start(upstream.status, upstream.getheaders())
        while chunk := upstream.read1():
            handler.wfile.write(chunk)


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("content-length", 0)))
        if self.headers.get("transfer-encoding"):
            del self.headers["transfer-encoding"]
            while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
                self.body += chunk
        self.server.arrivals.append(self)
        with suppress(ConnectionError, IncompleteRead):
            (self.server.faults.pop(0) if self.server.faults else pass_on)(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def forward(self):
        connection = HTTPConnection(self.server.target.removeprefix("http://"))
        connection.request(self.command, self.path, self.body or None, {**self.headers, "Connection": "close"})
        return connection.getresponse()

    def start(self, status, headers):
        self.send_response_only(status)
        for name, value in headers:
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class Proxy(ThreadingHTTPServer):
    """Meets each request with the next of `faults`, and passes it on when there is none."""

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), Handler)
        self.target, self.faults, self.arrivals = target, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
