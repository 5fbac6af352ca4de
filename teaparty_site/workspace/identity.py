"""The bindings of `identity.md`: which account, on which device, holds which seat."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base import limits
from teaparty_site.base.data import Entry, Table
from teaparty_site.base.decoding import decode
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import Seat, suggest, word
from teaparty_site.notes.body import Body
from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.header import split_header
from teaparty_site.workspace.files import read_file
from teaparty_site.workspace.projects import yaml_entries

IDENTITY = ".teaparty/protocol/identity.md"

_KEYS = ("principal", "device", "seat")
_FORM = 'write `bindings:`, and under it `- {principal: "…", device: …, seat: …}`'

Fault = tuple[int, str, str]  # line, problem, remedy


class Binding(NamedTuple):
    principal: str
    device: str
    seat: Seat
    line: int


def load_bindings(root: Path, seats: Sequence[Seat]) -> list[Binding]:
    """All of them or an error: a binding that was skipped might have been the second match."""
    header, body, problems = split_header(_text(root))
    entries, unreadable = yaml_entries(Body(cut_comments(body)[0]))
    faults = [(problem.line, problem.message, problem.help) for problem in problems]
    for code, error in unreadable:
        if "bindings" in code.lower():
            faults.append((error.line, f"the bindings cannot be read: {error.problem}", _FORM))
    bindings: list[Binding] = []
    for entry in (*header, *entries):
        if entry.key == "bindings":
            bindings += _bindings(entry, seats, faults)
    if faults:
        raise _error(*faults)
    return bindings


def _bindings(entry: Entry, seats: Sequence[Seat], faults: list[Fault]) -> Iterator[Binding]:
    known = {word(seat): seat for seat in seats}
    for item in entry.value if isinstance(entry.value, list) else filter(None, [entry.value]):
        if not isinstance(item, Table) or not item.entries:
            faults.append((entry.line, "`bindings` holds something that is no binding", _FORM))
            continue
        line, keys = item.entries[0].line, [field.key for field in item]
        unclear = [k for k in _KEYS if keys.count(k) != 1 or not isinstance(item.get(k), str)]
        if unclear:
            needs = " and ".join(f"one `{key}`" for key in unclear)
            faults.append((line, f"this binding needs exactly {needs}", _FORM))
        elif seat := known.get(word(name := item.text("seat"))):
            yield Binding(item.text("principal"), item.text("device"), seat, line)
        else:
            line = item.entries[keys.index("seat")].line
            faults.append((line, f"no seat is called {quoted(name)}", suggest(name, seats)))


def _text(root: Path) -> str:
    place = root
    try:
        for part in IDENTITY.split("/"):
            found = sorted(p for p in place.iterdir() if p.name.lower() == part)
            if not found:
                return ""
            if len(found) > 1:
                raise _error((1, f"`{part}` is there in two spellings", "keep one"))
            if (place := found[0]).is_symlink():
                raise _error((1, "symbolic links are not followed", "copy it here"))
        text = decode(read_file(str(place), limits.NOTE_BYTES)).text
    except OverflowError:
        raise _error((1, "it is over 10 MB", "move its prose to another note")) from None
    except OSError as error:
        raise _error((1, f"it cannot be read: {error.strerror}", "make it readable")) from error
    if "\0" in text:
        raise _error((1, "it is not text", "save it as UTF-8"))
    return text


def _error(*faults: Fault) -> UsageError:
    lines = (f"{IDENTITY}:{n}: {problem}\n  help: {help}" for n, problem, help in sorted(faults))
    return UsageError("\n".join(lines))
