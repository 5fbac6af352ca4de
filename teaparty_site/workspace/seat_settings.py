"""The part of `site.yml` that declares readers: `seats`, `groups`, `retired` and `owner`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from teaparty_site.base.data import Entry, Table, as_list
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.names import PUBLIC, SITE_YML, Seat, nfc, note_path, word
from teaparty_site.view import Gate
from teaparty_site.workspace.gate import read_gate
from teaparty_site.workspace.seat_names import SeatNames
from teaparty_site.workspace.settings import SettingsReader

SEAT_SETTINGS = {
    "title": "What the site calls this seat.",
    "home": "The note that opens this seat's home page.",
    "dashboard": "`false` shows the home note alone, without the counts and panels.",
    "badge": "`false` leaves the seat's name out of each page's header.",
    "url": "Where the site is published.",
    "gate": "Who is let into the published site: `password`, or the settings of Cloudflare Access.",
    "properties": "The header keys that this seat sees, in place of the top `properties`.",
    "root_files": "Files to put at the root of this seat's site, such as `CNAME`.",
    "pages_project": "The seat's Cloudflare Pages project. Default: from `name` and the seat's.",
}
LEGAL_NAME = re.compile(r"[^\s./\\,|:*?\"<>][^/\\,|:*?\"<>\x00-\x1f]{0,63}")


class SeatConfig(NamedTuple):
    title: str = ""
    home: str = ""
    url: str = ""
    gate: Gate | None = None
    pages_project: str = ""
    properties: tuple[str, ...] | None = None
    root_files: Entry | None = None  # as typed; `Config.root_files` holds the files
    dashboard: bool = True
    badge: bool = True


class Readers(NamedTuple):
    names: SeatNames
    owner: Seat  # a seat's name or a group's
    seat_configs: dict[Seat, SeatConfig]
    findings: tuple[Finding, ...]


def read_readers(reader: SettingsReader, top: Table, seat_folders: Iterable[str]) -> Readers:
    listed = top.find("seats")
    configs = _listed_seats(reader, listed)
    retired = _retired(reader, top.find("retired"), configs)
    known = {PUBLIC, *map(word, (*configs, *retired))}
    undeclared: dict[str, Seat] = {}
    for folder in sorted(seat_folders):
        if word(folder) not in known:
            undeclared.setdefault(word(folder), Seat(nfc(folder)))
    configs |= {seat: SeatConfig() for seat in undeclared.values()}
    seats = [seat for seat in configs if seat != PUBLIC and seat not in retired]
    owner = top.find("owner")
    if not seats:  # the owner is then the only seat
        name = nfc(reader.text(owner))
        only = Seat(name if LEGAL_NAME.fullmatch(name) and word(name) != PUBLIC else "owner")
        seats = [] if word(only) in known else [only]
    names = SeatNames(tuple(sorted(seats)), retired)
    names = replace(names, groups=_groups(reader, top.find("groups"), names, undeclared))
    findings = tuple(_undeclared(seat, listed.line) for seat in undeclared.values() if listed)
    return Readers(names, _owner(reader, owner, names), configs, findings)


def known_name(reader: SettingsReader, name: str, line: int, names: SeatNames) -> str:
    """The name as it is declared. An unknown one is reported."""
    if (spelling := names.spelling(name)) is None:
        reader.report(line, *names.unknown(name))
    return spelling or name


def read_keys(reader: SettingsReader, entry: Entry | None) -> tuple[str, ...] | None:
    return tuple(map(word, reader.texts(entry))) if entry else None


def _undeclared(seat: Seat, line: int) -> Finding:
    message = f"`seats:` leaves out {quoted(seat)}, but the folder seats/{seat}/ makes it a seat"
    remedy = "add it to `seats:`; or, so that it reads nothing, to `retired:`"
    return Finding(SITE_YML, line, "undeclared-seat", message, remedy)


def _listed_seats(reader: SettingsReader, entry: Entry | None) -> dict[Seat, SeatConfig]:
    declared: list[Entry] = []
    if entry:
        for item in entry.value if isinstance(entry.value, list) else [entry.value]:
            if isinstance(item, Table):
                declared += item
            else:
                declared += [Entry(word(name), None, entry.line, name) for name in as_list(item)]
    by_word: dict[str, tuple[Seat, SeatConfig]] = {}
    for seat in declared:
        name = PUBLIC if seat.key == PUBLIC else Seat(nfc(seat.typed_key.strip()))
        if not LEGAL_NAME.fullmatch(name):
            reader.report(
                seat.line, f"{quoted(name)} cannot name a seat", "use a plain folder name"
            )
        if seat.key in by_word:
            reader.report(seat.line, f"the seat {quoted(name)} is given twice", "keep one of them")
        by_word[seat.key] = name, _seat_config(reader, reader.table(seat, SEAT_SETTINGS))
        if name == PUBLIC and by_word[seat.key][1].gate:
            reader.report(seat.line, "the public site has no gate", "make a seat for those readers")
    return dict(by_word.values())


def _seat_config(reader: SettingsReader, table: Table) -> SeatConfig:
    url = reader.text(entry := table.find("url"))
    if entry and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        reader.report(entry.line, f"{quoted(url)} is no web address", "write `https://host/path/`")
    return SeatConfig(
        title=reader.text(table.find("title")),
        home=note_path(reader.text(table.find("home"))),
        url=url.rstrip("/") + "/" if url else "",
        gate=read_gate(reader, table.find("gate")),
        pages_project=reader.text(table.find("pages_project")),
        properties=read_keys(reader, table.find("properties")),
        root_files=table.find("root_files"),
        dashboard=_on_by_default(reader, table.find("dashboard")),
        badge=_on_by_default(reader, table.find("badge")),
    )


def _on_by_default(reader: SettingsReader, entry: Entry | None) -> bool:
    return entry is None or reader.flag(entry)


def _retired(
    reader: SettingsReader, entry: Entry | None, listed: Iterable[Seat]
) -> tuple[Seat, ...]:
    """A retired seat may stay under `seats:`, whose settings say where its site was published."""
    if not entry:
        return ()
    spellings = {word(seat): seat for seat in listed}
    retired = set()
    for name in reader.texts(entry):
        if word(name) == PUBLIC:
            remedy = "to publish nothing, add `deny: [{path: '*', seats: [public]}]`"
            reader.report(entry.line, "`public` cannot be retired", remedy)
        elif not LEGAL_NAME.fullmatch(name):
            problem = f"{quoted(name)} cannot name a seat"
            reader.report(entry.line, problem, "use a plain folder name")
        else:
            retired.add(spellings.setdefault(word(name), Seat(nfc(name))))
    return tuple(sorted(retired))


def _groups(
    reader: SettingsReader, entry: Entry | None, names: SeatNames, undeclared: Mapping[str, Seat]
) -> dict[str, tuple[str, ...]]:
    """Each group's members. Whatever is reported is left out, so the rest can still be checked."""
    entries: dict[str, Entry] = {}
    for group in reader.table(entry, None):
        name = nfc(group.typed_key.strip())
        if word(name) == PUBLIC:
            problem = "`public` means everyone, so it cannot name a group"
        elif seat := undeclared.get(word(name)):
            problem = f"{quoted(name)} names a group, and the folder seats/{seat}/ makes it a seat"
        elif names.spelling(name):
            kind = "a retired seat" if names.is_retired(name) else "a seat"
            problem = f"{quoted(name)} names both a group and {kind}"
        elif not LEGAL_NAME.fullmatch(name):
            problem = f"{quoted(name)} cannot name a group"
        else:
            entries[name] = group
            continue
        reader.report(group.line, problem, "give the group another name, in plain words")
    names = replace(names, groups=dict.fromkeys(entries, ()))
    groups = {name: _members(reader, group, names) for name, group in entries.items()}
    while cycle := _cycle(groups):
        problem = f"the group {quoted(cycle[0])} holds itself, in a cycle: {' > '.join(cycle)}"
        remedy = f"take {quoted(cycle[1])} out of {quoted(cycle[0])}, or break the cycle elsewhere"
        reader.report(entries[cycle[0]].line, problem, remedy)
        groups[cycle[0]] = tuple(member for member in groups[cycle[0]] if member != cycle[1])
    return groups


def _members(reader: SettingsReader, group: Entry, names: SeatNames) -> tuple[str, ...]:
    members = []
    for name in reader.texts(group):
        if word(name) == PUBLIC:
            remedy = "take it out; to publish a note, write `visibility: public`"
            reader.report(group.line, "`public` cannot be in a group", remedy)
        elif names.spelling(member := known_name(reader, name, group.line, names)):
            members.append(member)
    return tuple(dict.fromkeys(members))


def _cycle(groups: Mapping[str, tuple[str, ...]]) -> list[str]:
    """Groups that each hold the next, the last being the first again; or none."""
    try:
        TopologicalSorter(groups).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _owner(reader: SettingsReader, entry: Entry | None, names: SeatNames) -> Seat:
    seats = names.seats
    if entry:
        owner = Seat(known_name(reader, reader.text(entry), entry.line, names))
    else:
        owner = seats[0] if seats else Seat("owner")
        if len(seats) > 1:
            problem = f"there are several seats ({', '.join(seats)}) and no `owner`"
            reader.report(1, problem, f"name one in {SITE_YML}, as in `owner: {owner}`")
    if names.spelling(owner) and not names.seats_of([owner]):
        state = "is retired" if names.is_retired(owner) else "holds no seat that reads"
        remedy = "name another seat as `owner`"
        reader.report(entry.line if entry else 1, f"the owner {quoted(owner)} {state}", remedy)
    return owner
