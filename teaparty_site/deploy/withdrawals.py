"""What earlier deployments held, and how the URLs that are gone stop serving.

Pages answers a missing URL from a cache for up to a week. A private site's gate refuses such
URLs. The public site has no gate, so its upload gets a blank file at each of them for that long,
and a ledger from which the next deploy, on any machine, learns what stands and until when.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from teaparty_site.base.names import digest
from teaparty_site.deploy.cloudflare import Cloudflare, Json
from teaparty_site.deploy.network import origin_of, visit
from teaparty_site.deploy.preflight import CONTROL_FILES, wrangler_skips

COVER_SECONDS = 8 * 24 * 3600  # the cache's week, and a day to spare
_MACHINERY = "-/assets/", "-/search/"
_BLANK_PAGE = (
    '<!doctype html><meta charset="utf-8"><meta name="robots" content="noindex"><title>404</title>'
    '<p>There is no page here. <span lang="zh">这里没有页面。</span></p>\n'
).encode()


class Holdings(NamedTuple):
    files: frozenset[str]
    covers: Mapping[str, float]  # each blank file, with the time until which it must stand


def ledger_path(project: Json) -> str:
    # The ledger names withdrawn pages. Only the account knows the id, so no one else can ask.
    return f"-/ledger/{digest(str(project['id']))}.json"


def holdings(api: Cloudflare, project: Json, id: str, ledger_at: Iterable[str]) -> Holdings | None:
    """From the ledger at one of these addresses, else from the API. None when neither tells."""
    for address in ledger_at:
        reply = visit(api.base, origin_of(address), f"/{ledger_path(project)}")
        try:
            ledger = json.loads(reply.body)
            covers = {path: float(ledger["covers"][path]) for path in _paths(ledger["covers"])}
            return Holdings(_paths(ledger["files"]), covers)
        except (ValueError, KeyError, TypeError):
            continue
    listed = api.deployment(project["name"], id).get("files")
    return Holdings(_paths(listed), {}) if listed else None


def _paths(names: Iterable[object]) -> frozenset[str]:
    """The names that are safe to write below a folder, and that would be served from there."""
    return frozenset(
        path
        for path in (str(name).removeprefix("/") for name in names)
        if not ({"", ".", ".."} & set(path.split("/")) or set(path) & set("\\:\0"))
        and not (path in CONTROL_FILES or wrangler_skips(path) or path.startswith("-/ledger/"))
    )


def withdrawn_urls(before: Holdings, files: frozenset[str]) -> list[str]:
    return sorted(_url(path) for path in before.files - files if not path.startswith(_MACHINERY))


def _url(path: str) -> str:
    url = f"/{path}"
    return url.removesuffix("index.html") if url.endswith("/index.html") else url


def cover(folder: Path, project: Json, files: frozenset[str], before: Holdings, now: float) -> None:
    """Add the blank files and the ledger to the public site's upload."""
    covers = {path: end for path, end in before.covers.items() if end > now and path not in files}
    covers |= dict.fromkeys(before.files - files, now + COVER_SECONDS)
    redirects = []
    for path in sorted(covers):
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:
                file.write(_BLANK_PAGE if path.endswith(".html") else b"\n")
        except (FileExistsError, NotADirectoryError):  # a file has become a folder, or the reverse
            redirects.append(f"{quote(_url(path))} /404 302\n")
    if redirects:
        with (folder / "_redirects").open("a") as rules:
            rules.writelines(redirects)
    ledger = folder / ledger_path(project)
    ledger.parent.mkdir(parents=True, exist_ok=True)
    ledger.write_text(json.dumps({"files": sorted(files), "covers": covers}, sort_keys=True))
