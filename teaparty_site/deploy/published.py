"""What is known to be published for a seat, without asking Cloudflare."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.disk import cache_folder, write_atomically
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import Seat, digest, word
from teaparty_site.deploy.names import project_name
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.seat_settings import SeatConfig


class PublishedSite(NamedTuple):
    project: str
    url: str  # "" if not known
    deployed_here: bool  # False: only site.yml suggests it, so another machine may have deployed it


def published_sites(root: Path, config: Config, seat: Seat) -> list[PublishedSite]:
    """The sites that this machine deployed for the seat, and the one that its settings name."""
    sites = {site.project: site for site in _deployed_here(root, seat)}
    own, project = config.seat_configs.get(seat, SeatConfig()), project_name(config, seat)
    if own.gate or own.pages_project:
        sites.setdefault(project, PublishedSite(project, own.url, deployed_here=False))
    return sorted(sites.values())


def remember_site(root: Path, seat: Seat, project: str, url: str) -> None:
    record = json.dumps({"seat": seat, "project": project, "url": url}).encode()
    with suppress(OSError):  # without it, site.yml still names the seat's current project
        write_atomically(_folder(root) / f"{digest(project)}.json", record, 0o600)


def forget_site(root: Path, seat: Seat, project: str) -> None:
    with suppress(OSError, TeaPartyError):
        if any(site.project == project for site in _deployed_here(root, seat)):
            (_folder(root) / f"{digest(project)}.json").unlink()


def _deployed_here(root: Path, seat: Seat) -> list[PublishedSite]:
    sites = []
    with suppress(OSError, TeaPartyError):
        for file in _folder(root).glob("*.json"):
            with suppress(ValueError, KeyError, TypeError):
                record = json.loads(file.read_bytes())
                if word(record["seat"]) == word(seat):
                    sites.append(PublishedSite(record["project"], record["url"], True))
    return sites


def _folder(root: Path) -> Path:
    return cache_folder(root, lasting=True) / "published"
