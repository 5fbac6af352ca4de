"""HTTP requests. No redirect is followed, and a loopback API keeps everything on loopback."""

import ipaddress
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3

_TIMEOUT = 30
# For rate limits, outages and lost connections. Once these are spent, the last reply is returned.
_RETRIES = urllib3.Retry(
    total=4,
    allowed_methods=None,
    status_forcelist={429, *range(500, 600)},
    backoff_factor=1,
    retry_after_max=300,
    raise_on_status=False,
)


class Reply(NamedTuple):
    status: int  # 0 when nothing answered
    headers: Mapping[str, str]
    body: bytes


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def send(
    method: str,
    url: str,
    headers: Mapping[str, str],
    body: bytes | None = None,
    retry: bool = False,
) -> Reply:
    try:
        with _connections(url) as pool:
            response = pool.request(
                method,
                url,
                body=body,
                headers={"User-Agent": "teaparty-site", **headers},
                retries=_RETRIES if retry else False,
                redirect=False,  # a redirect could carry the token, or a probe, somewhere else
                timeout=_TIMEOUT,
            )
    except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
        return Reply(0, {}, str(error).encode(errors="replace"))
    return Reply(response.status, response.headers, response.data)


def _connections(url: str) -> urllib3.PoolManager:
    """Through the proxy that the environment names, if there is one for this address."""
    address = urlsplit(url)
    proxy = getproxies().get(address.scheme)
    if not proxy or is_loopback(url) or proxy_bypass(address.netloc):
        return urllib3.PoolManager()
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    login = unquote(urllib3.util.parse_url(proxy).auth or "") or None
    return urllib3.ProxyManager(proxy, proxy_headers=urllib3.make_headers(proxy_basic_auth=login))


def visit(api_base: str, origin: str, path: str) -> Reply:
    """GET a page with no credentials. If the API is on loopback, it stands in for every host."""
    if is_loopback(api_base) and not is_loopback(origin + path):
        api, host = urlsplit(api_base), origin.partition("://")[2]
        return send("GET", f"{api.scheme}://{api.netloc}{path}", {"Host": host})
    return send("GET", origin + path, {})


def origin_of(address: str) -> str:
    return (address if "://" in address else f"https://{address}").rstrip("/")
