"""Which seat a command acts as. It is never guessed."""

import os

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, Seat, suggest, word
from teaparty_site.workspace.config import Config


def seat_named(config: Config, name: str) -> Seat:
    seats = (*config.seats, PUBLIC)
    for seat in seats:
        if word(seat) == word(name):
            return seat
    raise UsageError(f"no seat is called {quoted(name)}\n  help: {suggest(name, seats)}")


def acting_seat(config: Config, given: str | None) -> Seat:
    if name := given or os.environ.get("TEAPARTY_SEAT"):
        return seat_named(config, name)
    if len(config.seats) == 1:
        return config.seats[0]
    raise UsageError(
        "there are several seats, and nothing says which this is\n"
        f"  help: pass --seat or set TEAPARTY_SEAT to one of {', '.join(config.seats)}, public"
    )
