"""One seat's HTTP server."""

import errno
import mimetypes
from io import SEEK_END, BytesIO
from typing import BinaryIO

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import PUBLIC, Seat
from teaparty_site.base.streams import PIECE, Streamed
from teaparty_site.preview.loopback import LoopbackHandler, LoopbackServer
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


class SeatServer(LoopbackServer):
    def __init__(self, sites: Sites, seat: Seat, port: int) -> None:
        self.sites, self.seat = sites, seat
        super().__init__(port, _Handler)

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


class _Handler(LoopbackHandler):
    server: SeatServer

    def standing_headers(self) -> dict[str, str]:
        return site_headers(self.server.seat == PUBLIC)

    def answer(self) -> None:
        if self.path.startswith(_LIVE):
            self._tell_of_change(self.path.removeprefix(_LIVE))
        else:
            self._send_file()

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
