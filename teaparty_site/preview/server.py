"""One seat's HTTP server. It listens on loopback, and answers only to loopback's names."""

import errno
import mimetypes
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import SEEK_END, BytesIO
from socketserver import TCPServer
from typing import Any, BinaryIO

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import PUBLIC, Seat
from teaparty_site.base.streams import PIECE, Streamed
from teaparty_site.preview.ranges import asked_range
from teaparty_site.preview.sites import Sites
from teaparty_site.site.headers import HAND_MADE, PAGE_POLICY, site_headers

_LIVE = "/-/live?"
_TYPES = mimetypes.MimeTypes()  # the built-in table alone, whatever the machine's says
for _ending, _type in {
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".woff2": "font/woff2",
    ".webp": "image/webp",
}.items():
    _TYPES.add_type(_type, _ending)


class SeatServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, sites: Sites, seat: Seat, port: int) -> None:
        self.sites, self.seat = sites, seat
        super().__init__(("127.0.0.1", port), _Handler)
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    @classmethod
    def from_port(cls, sites: Sites, seat: Seat, port: int) -> "SeatServer":
        """On the first free port from `port` on, or on any if it is 0."""
        for tried in range(port, min(port + 100, 65536)):
            try:
                return cls(sites, seat, tried)
            except OSError as error:
                if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                    raise
        raise TeaPartyError(f"no port near {port} is free\n  help: choose another with --port")

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # the HTTP server's own would look our name up in DNS
        self.server_port = self.server_address[1]


class _Handler(BaseHTTPRequestHandler):
    server: SeatServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        port = self.server.server_port
        names = {f"{host}:{port}" for host in ("127.0.0.1", "localhost")}
        # Another name is a web page that has pointed its own domain at this machine.
        if self.headers.get("Host", "").lower() not in names:
            self._send(403, b"This preview answers only at 127.0.0.1 and localhost.\n")
        elif self.path.startswith(_LIVE):
            self._tell_of_change(self.path.removeprefix(_LIVE))
        else:
            self._send_file()

    do_HEAD = do_GET

    def do_POST(self) -> None:
        self.close_connection = True
        self._send(405, b"Method not allowed.\n", {"Allow": "GET, HEAD"})

    do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_POST

    def _send_file(self) -> None:
        try:
            status, target, body, version = self.server.sites.answer(self.server.seat, self.path)
            file = body.open() if isinstance(body, Streamed) else BytesIO(body)
        except (TeaPartyError, OSError, ValueError) as error:
            self._send(503, f"{error}\n".encode(), {"Refresh": "1"})
            return
        kind = _TYPES.guess_type(target)[0] or "application/octet-stream"
        headers = {"Content-Type": kind + "; charset=utf-8" * kind.startswith("text/")}
        if status == 200 and target.startswith(HAND_MADE):
            headers["Content-Security-Policy"] = PAGE_POLICY
        # The page learns from this header that it is a preview, so its bytes stay a build's.
        headers["Server-Timing"] = f'teaparty-live;desc="{version}"'
        with file:
            if status == 200:
                self._send_range(file, headers)
            else:
                self._send(status, file.read(), {"Location": target} if status == 308 else headers)

    def _send_range(self, file: BinaryIO, headers: dict[str, str]) -> None:
        size = file.seek(0, SEEK_END)
        status, part = 206, asked_range(self.headers.get("Range", ""), size)
        if part is None:
            status, part = 200, range(size)
        elif part:
            headers["Content-Range"] = f"bytes {part.start}-{part.stop - 1}/{size}"
        else:
            status, headers["Content-Range"] = 416, f"bytes */{size}"
        self._send(
            status, b"", headers | {"Accept-Ranges": "bytes", "Content-Length": str(len(part))}
        )
        if part and self.command != "HEAD":
            file.seek(part.start)
            for start in part[::PIECE]:
                self.wfile.write(file.read(min(PIECE, part.stop - start)))

    def _tell_of_change(self, version: str) -> None:
        self.close_connection = True
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        while not self.server.sites.wait_for_change(version, 10):
            self.wfile.write(b":\n\n")  # fails once the page is closed
        self.wfile.write(b"data: changed\n\n")

    def _send(self, status: int, body: bytes, headers: dict[str, str] | None = None) -> None:
        self.send_response(status)
        for name, value in {
            **site_headers(self.server.seat == PUBLIC),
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
