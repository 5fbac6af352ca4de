"""What earlier deployments held, and how the URLs that are gone stop serving.

Pages answers a missing URL from a cache for up to a week. A private site's gate refuses such
URLs. The public site has no gate, so its upload gets a blank file at each of them for that long,
and a ledger that tells the next deploy, on any machine, which blank files to keep and how long.
A private site's ledger is kept only on this machine, because its gate would not let us fetch it.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from teaparty_site.base.disk import cache_folder, write_atomically
from teaparty_site.base.names import digest
from teaparty_site.deploy.cloudflare import Cloudflare, Json
from teaparty_site.deploy.network import origin_of, visit
from teaparty_site.deploy.preflight import CONTROL_FILES, wrangler_skips

COVER_SECONDS = 8 * 24 * 3600  # the cache's week, and a day to spare
_GENERATED_FOLDERS = "-/assets/", "-/search/"
_BLANK_PAGE = (
    '<!doctype html><meta charset="utf-8"><meta name="robots" content="noindex"><title>404</title>'
    '<p>There is no page here. <span lang="zh">这里没有页面。</span></p>\n'
).encode()


class DeployedFiles(NamedTuple):
    files: frozenset[str]
    covers: Mapping[str, float]  # each blank file, with the time until which it must be served

    @property
    def ledger(self) -> bytes:
        return json.dumps({"files": sorted(self.files), "covers": self.covers}).encode()


class Ledgers:
    """What each deployment of one project holds. Cloudflare's API documents no way to ask."""

    def __init__(self, root: Path, api: Cloudflare, project: Json) -> None:
        self.project, self._api = project, api
        self._folder = cache_folder(root, lasting=True) / "deployments"
        # A ledger names withdrawn pages. Only the account knows the id, so no one else can ask.
        self.path = f"-/ledger/{digest(str(project['id']))}.json"

    def load(self, deployment: str, addresses: Iterable[str]) -> DeployedFiles | None:
        """From this machine's copy, else from one of these addresses. None if neither has it."""
        with suppress(OSError):
            if kept := _read(self._copy(deployment).read_bytes()):
                return kept
        replies = (visit(self._api.base, origin_of(at), f"/{self.path}") for at in addresses)
        return next(filter(None, (_read(reply.body) for reply in replies)), None)

    def save(self, deployment: str, deployed: DeployedFiles) -> None:
        with suppress(OSError):  # without the copy, the next deploy says that it cannot tell
            write_atomically(self._copy(deployment), deployed.ledger, 0o600)

    def forget(self, deployment: str) -> None:
        self._copy(deployment).unlink(missing_ok=True)

    def _copy(self, deployment: str) -> Path:
        return self._folder / f"{digest(deployment)}.json"


def _read(data: bytes) -> DeployedFiles | None:
    try:
        ledger = json.loads(data)
        covers = {path: float(ledger["covers"][path]) for path in sorted(_paths(ledger["covers"]))}
        return DeployedFiles(_paths(ledger["files"]), covers)
    except (ValueError, KeyError, TypeError):
        return None


def _paths(names: Iterable[object]) -> frozenset[str]:
    """The names that are safe to write below a folder, and that would be served from there."""
    return frozenset(
        path
        for path in (str(name).removeprefix("/") for name in names)
        if not ({"", ".", ".."} & set(path.split("/")) or set(path) & set("\\:\0"))
        and not (path in CONTROL_FILES or wrangler_skips(path) or path.startswith("-/ledger/"))
    )


def withdrawn_urls(before: DeployedFiles, files: frozenset[str]) -> list[str]:
    return sorted(
        _url(path) for path in before.files - files if not path.startswith(_GENERATED_FOLDERS)
    )


def _url(path: str) -> str:
    url = f"/{path}"
    return url.removesuffix("index.html") if url.endswith("/index.html") else url


def cover(folder: Path, files: frozenset[str], before: DeployedFiles, now: float) -> DeployedFiles:
    """Add the blank files to the public site's upload."""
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
    return DeployedFiles(files, dict(sorted(covers.items())))
