"""Serves the page of who reads what. It names every note, so no other origin may read it."""

import json
import threading
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, quote

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import Seat
from teaparty_site.preview.loopback import LoopbackHandler, LoopbackServer
from teaparty_site.preview.overview import access_table, findings_list
from teaparty_site.preview.server import SeatServer
from teaparty_site.preview.sites import Sites
from teaparty_site.site.bundles import files_of_bundle

_PAGE = b"""<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>TeaParty</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="/theme.css"><script type="module" src="/main.js"></script>
<body><noscript>This page needs JavaScript. Try <code>teaparty access show</code>.</noscript>
"""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Origin-Agent-Cluster": "?1",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_ASSETS = {"/main.js": "text/javascript", "/theme.css": "text/css"}
_WAIT = 20  # seconds that a request for the next change is kept open


class OverviewServer(LoopbackServer):
    def __init__(self, sites: Sites, seat_servers: Mapping[Seat, SeatServer]) -> None:
        self.sites, self.seat_servers = sites, seat_servers
        self._checking = threading.Lock()
        self._checked: WorkspaceViews | None = None
        self._findings: tuple[str, list[dict[str, Any]]] = ("", [])  # with their version
        # Any port, and not the next one: that belongs to the next seat. Besides, a port that once
        # served a seat may still be under a service worker of one of its hand-made pages.
        super().__init__(0, _Handler)

    def table(self) -> dict[str, Any]:
        """`table` is None while the workspace cannot be read."""
        with self.sites.changed:
            views = self.sites.views
            return {"version": self.sites.version, "table": views and access_table(views.decisions)}

    def findings(self) -> list[dict[str, Any]]:
        with self._checking:
            with self.sites.changed:
                views, version = self.sites.views, self.sites.version
            if views is None:
                return []
            if self._findings[0] != version:
                # Checks are slow. With views of their own they need not lock the seats' sites.
                self._checked = WorkspaceViews(views.workspace, self._checked)
                self._findings = version, findings_list(self._checked)
            return self._findings[1]


class _Handler(LoopbackHandler):
    server: OverviewServer

    def standing_headers(self) -> dict[str, str]:
        return _HEADERS

    def answer(self) -> None:
        path, _, query = self.path.partition("?")
        if path == "/":  # it holds no data, so a link from anywhere may lead here
            self._send(200, _PAGE, {"Content-Type": "text/html; charset=utf-8"})
        # A seat's site differs only in its port, so it is `same-site`, and is refused.
        elif self.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            self._send(403, b"Only the overview's own page may ask for this.\n")
        else:
            try:
                self._route(path, dict(parse_qsl(query)))
            except TeaPartyError as error:
                self._send(503, f"{error}\n".encode())

    def _route(self, path: str, query: dict[str, str]) -> None:
        server = self.server
        if path in _ASSETS:
            files = {f"/{file.name}": file for file in files_of_bundle("overview")}
            kind = f"{_ASSETS[path]}; charset=utf-8"
            self._send(200, files[path].read_bytes(), {"Content-Type": kind})
        elif path == "/table":
            self._send_json(server.table())
        elif path == "/findings":
            self._send_json({"findings": server.findings()})
        elif path == "/changed":
            changed = server.sites.wait_for_change(query.get("since", ""), _WAIT)
            self._send_json({"changed": changed})
        elif path == "/open" and (site := server.seat_servers.get(Seat(query.get("seat", "")))):
            address = server.sites.address(site.seat, query.get("path", ""))
            self._send(303, b"", {"Location": site.url + quote(address)})
        else:
            self._send(404, b"Not found.\n")

    def _send_json(self, data: dict[str, Any]) -> None:
        self._send(200, json.dumps(data).encode(), {"Content-Type": "application/json"})
