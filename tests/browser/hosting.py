"""A static host for sites in memory, and an accessibility audit."""

import mimetypes
import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from support import EXAMPLE, Town

AXE = Path(__file__).parents[2] / "web" / "node_modules" / "axe-core" / "axe.min.js"


@cache
def example_site(seat):
    return Town(EXAMPLE, {}, policy=None).site(seat)


def serious_violations(page, only=None):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    # Describing every element that passes is most of axe's work.
    options = {"resultTypes": ["violations"]} | ({"runOnly": only} if only else {})
    violations = page.evaluate("(o) => axe.run(o).then((result) => result.violations)", options)
    return [
        (found["id"], [node["html"][:120] for node in found["nodes"][:3]])
        for found in violations
        if found["impact"] in ("serious", "critical")
    ]


class Host:
    def __init__(self, site, prefix):
        lines = site["_headers"].decode().splitlines()
        listed = [line.strip().split(": ", 1) for line in lines if ": " in line]
        # A second policy is that of the hand-made pages, where it replaces the first.
        headers, page_headers = dict(reversed(listed)), dict(listed)

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                path = unquote(urlsplit(self.path).path)
                path += "index.html" * path.endswith("/")
                name = path.removeprefix(prefix)
                status, name = (200, name) if name in site else (404, "404.html")
                self.send_response(status)
                self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "text/plain")
                for header in (page_headers if name.startswith("-/pages/") else headers).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(site[name] * (self.command == "GET"))

            do_HEAD = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a closed page drops its connections
        self.url = f"http://127.0.0.1:{self._server.server_port}{prefix}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
