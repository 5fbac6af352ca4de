"""Which seat a command acts as. It is never guessed."""

import os
import platform
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, SITE_YML, Seat, suggest, word

if TYPE_CHECKING:
    from teaparty_site.workspace.seat_names import SeatNames


class Declared(Protocol):
    """A workspace's configuration, or anything else that knows its seats."""

    @property
    def seats(self) -> tuple[Seat, ...]: ...

    @property
    def names(self) -> "SeatNames": ...


class Identity(NamedTuple):
    seat: Seat
    by: str  # option, environment, binding or only-seat
    because: str


def seat_named(config: Declared, name: str) -> Seat:
    """The one seat that `name` means. A group and a retired seat are refused."""
    seats = (*config.seats, PUBLIC)
    for seat in seats:
        if word(seat) == word(name):
            return seat
    if config.names.is_retired(name):
        raise UsageError(
            f"the seat {quoted(name)} is retired: it reads nothing and has no site\n"
            f"  help: to bring it back, move it from `retired:` to `seats:` in {SITE_YML}"
        )
    if config.names.is_group(name):
        members = ", ".join(sorted(config.names.seats_of([name]))) or "it has none"
        raise UsageError(
            f"{quoted(name)} is a group, and this needs one seat\n"
            f"  help: name one of its seats: {members}"
        )
    raise UsageError(f"no seat is called {quoted(name)}\n  help: {suggest(name, seats)}")


def reader_named(config: Declared, name: str) -> str:
    """A seat, a group or `public`, spelt as it is declared: what a command writes in a file."""
    if word(name) != PUBLIC and not config.names.spelling(name):
        problem, remedy = config.names.unknown(name, also=[PUBLIC])
        raise UsageError(f"{problem}\n  help: {remedy}")
    group = config.names.spelling(name) if config.names.is_group(name) else None
    return group or seat_named(config, name)


def seats_named(config: Declared, names: Iterable[str]) -> list[Seat]:
    """The seats that these names of seats and groups mean, each once. No name means none."""
    seats: list[Seat] = []
    for name in (reader_named(config, name) for name in names):
        members = [PUBLIC] if name == PUBLIC else sorted(config.names.seats_of([name]))
        if not members:  # else the command would take it for no choice, and act on every seat
            raise UsageError(
                f"the group {quoted(name)} holds no seat that reads\n"
                f"  help: add one to it under `groups:` in {SITE_YML}"
            )
        seats += members
    return list(dict.fromkeys(seats))


def acting_seat(root: Path, config: Declared, given: str | None) -> Seat:
    return identify(root, config, given).seat


def identify(root: Path, config: Declared, given: str | None) -> Identity:
    """By the option, else the environment, else a binding, else as the only seat."""
    if given is not None:  # even if empty: `--seat "$UNSET"` must not become some other seat
        return Identity(seat_named(config, given), "option", "--seat names it")
    if name := _variable("TEAPARTY_SEAT"):
        return Identity(seat_named(config, name), "environment", "TEAPARTY_SEAT names it")
    if (principal := _variable("TEAPARTY_PRINCIPAL")) and (
        bound := _bound(root, config, principal)
    ):
        return bound
    if len(config.seats) == 1:
        return Identity(config.seats[0], "only-seat", "it is the workspace's only seat")
    raise UsageError(f"there are several seats, and nothing says which this is{_choices(config)}")


def _bound(root: Path, config: Declared, principal: str) -> Identity | None:
    """The seat that an identity binding gives, or None if the workspace has no bindings."""
    from teaparty_site.workspace.identity import IDENTITY, load_bindings

    bindings = load_bindings(root, (*config.seats, *config.names.retired, PUBLIC))
    if not bindings:
        return None
    device = _variable("TEAPARTY_DEVICE") or platform.node()
    who = f"{quoted(principal)} on {quoted(device)}"
    own = [binding for binding in bindings if word(binding.principal) == word(principal)]
    matches = [binding for binding in own if word(binding.device) == word(device)]
    if len({binding.seat for binding in matches}) == 1:
        seat = seat_named(config, matches[0].seat)
        return Identity(seat, "binding", f"{IDENTITY}:{matches[0].line} binds {who}")
    listed = "".join(
        f"\n  {IDENTITY}:{b.line}: {quoted(b.principal)} on {quoted(b.device)} is {b.seat}"
        for b in matches or own or bindings
    )
    problem = f"{who} is bound to several seats" if matches else f"no binding matches {who}"
    remedy = "keep one of them" if matches else "set TEAPARTY_DEVICE, or add a binding"
    raise UsageError(f"{problem}{listed}\n  help: {remedy}{_choices(config)}")


def _choices(config: Declared) -> str:
    return f"\n  help: pass --seat or set TEAPARTY_SEAT to one of {', '.join(config.seats)}, public"


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()
