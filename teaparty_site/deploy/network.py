"""One HTTP exchange. No redirect is followed, and a loopback API keeps everything on loopback."""

import ipaddress
import urllib.request
from collections.abc import Mapping
from email.message import Message
from http.client import HTTPException
from typing import NamedTuple
from urllib.parse import urlsplit

_TIMEOUT = 30


class Reply(NamedTuple):
    status: int  # 0 when nothing answered
    headers: Message
    body: bytes


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def send(method: str, url: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
    # Not `build_opener`, which adds redirects (that keep the token) and `file:` URLs.
    opener = urllib.request.OpenerDirector()
    if not is_loopback(url):
        opener.add_handler(urllib.request.ProxyHandler())
    opener.add_handler(urllib.request.UnknownHandler())
    secure = url.startswith("https:")
    opener.add_handler(urllib.request.HTTPSHandler() if secure else urllib.request.HTTPHandler())
    headers = {"User-Agent": "teaparty-site", **headers}
    try:
        request = urllib.request.Request(url, body, headers, method=method)
        with opener.open(request, timeout=_TIMEOUT) as response:
            return Reply(response.status, response.headers, response.read())
    except (OSError, HTTPException, ValueError) as error:
        return Reply(0, Message(), str(error).encode(errors="replace"))


def visit(api_base: str, origin: str, path: str) -> Reply:
    """Ask as a stranger. A loopback API is asked in place of any other host that it names."""
    if is_loopback(api_base) and not is_loopback(origin + path):
        api, host = urlsplit(api_base), origin.partition("://")[2]
        return send("GET", f"{api.scheme}://{api.netloc}{path}", {"Host": host})
    return send("GET", origin + path, {})


def origin_of(address: str) -> str:
    return (address if "://" in address else f"https://{address}").rstrip("/")
