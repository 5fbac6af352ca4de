"""The Pages project of each seat."""

import re
from collections.abc import Collection, Iterator

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, Seat, digest, fold
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.seat_settings import SeatConfig

_LEGAL = re.compile(r"[a-z0-9](?:[a-z0-9-]{0,56}[a-z0-9])?")
_PART_LENGTH = 28  # two parts and a hyphen fit in Cloudflare's 58 characters


def project_name(config: Config, seat: Seat) -> str:
    """It does not depend on other seats, so adding a seat renames no project."""
    given = config.seat_configs.get(seat, SeatConfig()).pages_project
    return given or f"{_part('-'.join(config.name.split()), 'site')}-{_part(seat, 'seat')}"


def is_legal(project: str) -> bool:
    return bool(_LEGAL.fullmatch(project))


def _part(name: str, fallback: str) -> str:
    """A name that must be respelt gets a digest too, so `work_k` and `work-k` stay distinct."""
    name = fold(name)
    plain = "-".join(re.findall("[a-z0-9]+", name))
    if plain == name and 0 < len(plain) <= _PART_LENGTH:
        return plain
    return f"{plain[: _PART_LENGTH - 9].rstrip('-') or fallback}-{digest(name, 8)}"


def name_problems(config: Config, chosen: Collection[Seat]) -> Iterator[str]:
    holders: dict[str, list[Seat]] = {}
    for seat in (*config.seats, PUBLIC):  # chosen or not: the other may be published tomorrow
        holders.setdefault(project_name(config, seat), []).append(seat)
    for name, seats in holders.items():
        if not any(seat in chosen for seat in seats):
            continue
        if len(seats) > 1:
            yield (
                f"{' and '.join(seats)} would share the project {quoted(name)}\n"
                "  help: give each seat a `pages_project` of its own in site.yml"
            )
        if not is_legal(name):
            yield (
                f"{seats[0]}: {quoted(name)} cannot name a Pages project\n"
                "  help: `pages_project` takes up to 58 of a-z, 0-9 and inner hyphens"
            )
