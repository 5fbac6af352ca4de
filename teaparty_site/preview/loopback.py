"""What the preview's servers share: they listen on loopback, and answer only to its names."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any


class LoopbackServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, port: int, handler: type["LoopbackHandler"]) -> None:
        super().__init__(("127.0.0.1", port), handler)
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # the HTTP server's own would look our name up in DNS
        self.server_port = self.server_address[1]


class LoopbackHandler(BaseHTTPRequestHandler):
    server: LoopbackServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self) -> None:
        """Respond to a GET or HEAD that was addressed to this server."""
        raise NotImplementedError

    def standing_headers(self) -> dict[str, str]:
        """The headers of every response."""
        raise NotImplementedError

    def do_GET(self) -> None:
        port = self.server.server_port
        names = {f"{host}:{port}" for host in ("127.0.0.1", "localhost")}
        # Another name is a web page that has pointed its own domain at this machine.
        if self.headers.get("Host", "").lower() not in names:
            self._send(403, b"This preview answers only at 127.0.0.1 and localhost.\n")
        else:
            self.answer()

    do_HEAD = do_GET

    def do_POST(self) -> None:
        self.close_connection = True
        self._send(405, b"Method not allowed.\n", {"Allow": "GET, HEAD"})

    do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_POST

    def _send(self, status: int, body: bytes, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in {
            **self.standing_headers(),
            "Cache-Control": "no-store",
            "Content-Type": "text/plain; charset=utf-8",
            "Content-Length": str(len(body)),
            **(headers or {}),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:
            self.close_connection = True

    def log_message(self, format: str, *args: Any) -> None:
        pass
