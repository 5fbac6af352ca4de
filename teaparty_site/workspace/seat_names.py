"""What a name stands for wherever a seat may be named: a seat, a group or a retired seat."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import Seat, suggest, word


@dataclass(frozen=True)
class SeatNames:
    """The one place where names are resolved. Every method forgives case and letter width."""

    seats: tuple[Seat, ...] = ()  # never `public`, nor a retired seat
    retired: tuple[Seat, ...] = ()
    # Each group's direct members, spelt as they are declared. The groups hold no cycle.
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def spelling(self, name: str) -> str | None:
        """The name as `site.yml` declares it, or None if it is unknown, as `public` is."""
        return self._spellings.get(word(name))

    def is_group(self, name: str) -> bool:
        return self.spelling(name) in self.groups

    def is_retired(self, name: str) -> bool:
        return self.spelling(name) in self.retired

    def seats_of(self, names: Iterable[str]) -> frozenset[Seat]:
        """The seats that read under these names. A retired seat or unknown name adds none."""
        return self.with_retired(names).difference(self.retired)

    def with_retired(self, names: Iterable[str]) -> frozenset[Seat]:
        """As `seats_of`, with the retired seats too: they still own what they owned."""
        return frozenset[Seat]().union(*(self._members.get(word(name), ()) for name in names))

    def groups_of(self, seat: str) -> list[str]:
        """Every group that holds the seat, directly or through another group."""
        return [group for group in self.groups if self.spelling(seat) in self._members[word(group)]]

    def route(self, names: Iterable[str], seat: Seat) -> tuple[str, ...]:
        """The shortest chain of groups from one of `names` down to the seat, outermost first.

        It is empty if the seat is named itself, or is in none of these groups.
        """
        routes: dict[str, tuple[str, ...]] = {s: () for s in map(self.spelling, names) if s}
        pending = list(routes)
        for name in pending:
            for member in self.groups.get(name, ()):
                if member not in routes:
                    routes[member] = (*routes[name], name)
                    pending.append(member)
        return routes.get(seat, ())

    def unknown(self, name: str, also: Iterable[str] = ()) -> tuple[str, str]:
        """The problem and the remedy for a name that stands for nothing."""
        kind = "seat or group" if self.groups else "seat"
        known = (*self.seats, *self.groups, *also)
        return f"no {kind} is called {quoted(name)}", suggest(name, known)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {word(name): name for name in (*self.seats, *self.retired, *self.groups)}

    @cached_property
    def _members(self) -> dict[str, frozenset[Seat]]:
        members = {word(seat): frozenset({seat}) for seat in (*self.seats, *self.retired)}
        for name in TopologicalSorter(self.groups).static_order():
            if name in self.groups:
                inner = (members[word(member)] for member in self.groups[name])
                members[word(name)] = frozenset[Seat]().union(*inner)
        return members
