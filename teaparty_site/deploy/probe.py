"""Ask for a site as a stranger would."""

import re
from time import sleep
from typing import Literal

from teaparty_site.deploy.network import Reply, visit

Answer = Literal["open", "closed", "unconfirmed"]

_PATHS = "/", "/graph.json"
_WAITS = 0, 2, 4, 8, 16, 30  # a new host name takes a while to resolve and get its certificate
_ACCESS_LOGIN = re.compile(r"https://[a-z0-9-]+\.cloudflareaccess\.com/")


def probe(api_base: str, origin: str) -> Answer:
    """Only a refusal counts as closed: an error says nothing of what is served a minute later."""
    for wait in _WAITS:
        sleep(wait)
        answers = {_answer(visit(api_base, origin, path)) for path in _PATHS}
        if "open" in answers:
            return "open"
        if answers == {"closed"}:
            return "closed"
    return "unconfirmed"


def _answer(reply: Reply) -> Answer:
    if 200 <= reply.status < 300:
        return "open"
    by_gate = reply.headers.get("X-TeaParty-Gate") == "closed"
    by_access = reply.status in (401, 403) or _ACCESS_LOGIN.match(reply.headers.get("Location", ""))
    return "closed" if by_gate or by_access else "unconfirmed"
