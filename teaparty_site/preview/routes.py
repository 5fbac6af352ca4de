"""Which file answers a URL, as Cloudflare Pages decides it."""

from collections.abc import Container
from typing import NamedTuple
from urllib.parse import quote, unquote

_CONTROL_FILES = {"_worker.js", "_headers", "_redirects", "_routes.json"}


class Route(NamedTuple):
    status: int
    target: str  # a file of the site, or where a redirect leads


def route(request: str, files: Container[str]) -> Route:
    address, mark, query = request.partition("?")
    path = unquote(address).lstrip("/")
    bare = path.rstrip("/")

    def moved(to: str) -> Route:
        return Route(308, f"/{quote(to)}{mark}{quote(query, safe='%=&+')}")

    if not path or path.endswith("/"):
        if f"{path}index.html" in files:
            return Route(200, f"{path}index.html")
        if f"{bare}.html" in files:
            return moved(bare[:-5] if f"/{bare}".endswith("/index") else bare)
    elif path in files and path not in _CONTROL_FILES:
        if path == "index.html" or path.endswith("/index.html"):
            return moved(path.removesuffix("index.html"))
        return moved(path.removesuffix(".html")) if path.endswith(".html") else Route(200, path)
    elif f"{path}.html" in files:
        return moved(path[:-5]) if f"/{path}".endswith("/index") else Route(200, f"{path}.html")
    elif f"{path}/index.html" in files:
        return moved(f"{path}/")
    return Route(404, "404.html")
