"""The results of `teaparty access`, for a terminal or a pull request."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from rich.cells import cell_len

from teaparty_site.access.diff import AccessChange
from teaparty_site.access.share_plan import Affected, Plan

_MARKDOWN_ROWS = 300  # a comment on GitHub holds 65,536 characters
_UNWRITTEN_RULES = ("default", "seat", "attachment", "file")  # they stand on no line of a file


def one_line(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)


def readers_text(data: dict[str, Any]) -> str:
    def seats(names: list[str]) -> str:
        return ", ".join(names) or "nobody"

    lines = [f"{data['path']} ({data['kind']})"]
    lines += [
        f"  {key + ':':9}{seats(data[key])}" for key in ("readers", "owners", "write", "share")
    ]
    for rule in data["because"]:
        place = "" if rule["kind"] in _UNWRITTEN_RULES else f"{rule['path']}:{rule['line']}: "
        lines.append(f"  because: {place}{rule['says']}")
    lines += _through_lines("  through", data["through"])
    lines += _through_lines("  denied through", data["denied_through"])
    if data["retired"]:
        lines.append(f"  retired, so no longer reading: {seats(data['retired'])}")
    for passage in data["passages"]:
        lines.append(f"  private callout at line {passage['line']}: {seats(passage['readers'])}")
        lines += _through_lines("    through", passage.get("through", {}))
    return "\n".join(lines)


def _through_lines(label: str, routes: dict[str, list[str]]) -> list[str]:
    """A line for each chain of groups, with the seats at its end."""
    seats: dict[str, list[str]] = {}
    for seat, groups in routes.items():
        seats.setdefault(" > ".join(groups), []).append(seat)
    return [f"{label} {chain}: {', '.join(seats[chain])}" for chain in sorted(seats)]


def folder_table(data: dict[str, Any]) -> str:
    seats = data["seats"]
    rows = [["folder", "notes", *seats]]
    for folder in data["folders"]:
        read = [str(folder["readers"][seat] or "-") for seat in seats]
        rows.append([one_line(folder["path"]), str(folder["notes"]), *read])
    rows.append([""] * len(rows[0]))
    for kind, counts in data["totals"].items():
        rows.append([f"{kind}s", "", *(str(counts[seat] or "-") for seat in seats)])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def line(row: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        numbers = (gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))
        return "  ".join([row[0] + gaps[0], *numbers]).rstrip()

    return "\n".join(map(line, rows))


def diff_text(changes: Sequence[AccessChange], caveats: Sequence[str]) -> str:
    lines = []
    for (seat, verb), group in groupby(changes, key=lambda c: (c.seat, c.change)):
        lines.append(f"{seat} {verb}")
        lines += [f"  {c.item.kind:11}{one_line(c.item.label)}  ({_why(c)})" for c in group]
    return "\n".join([*lines, _summary(changes), *caveats])


def diff_markdown(changes: Sequence[AccessChange], caveats: Sequence[str]) -> str:
    lines = ["### Who reads what", "", _summary(changes)]
    if changes:
        lines += ["", "| Seat | Change | Kind | What | Why |", "|---|---|---|---|---|"]
    for c in sorted(changes, key=lambda c: not c.widens)[:_MARKDOWN_ROWS]:
        cells = _code(c.seat), c.change, c.item.kind, _code(c.item.label), _why(c)
        lines.append(f"| {' | '.join(cells)} |")
    if (more := len(changes) - _MARKDOWN_ROWS) > 0:
        lines += ["", f"And {more} more: `teaparty access diff` lists them all."]
    return "\n".join([*lines, *(f"\n{caveat}" for caveat in caveats)])


def share_text(plan: Plan, name: str, written: bool, opens: bool) -> str:
    def section(heading: str, rows: Sequence[Affected], word: str) -> list[str]:
        lines = [f"  {r.kind:11}{one_line(r.name)}  ({word} {', '.join(r.seats)})" for r in rows]
        return [heading, *lines] if rows else []

    heading = "Still closed, by a header or a deny:" if opens else "Still open, by another name:"
    exceptions = section(heading, plan.exceptions, "to")
    if not plan.edit:
        state = "already reads" if opens else "does not read"
        return "\n".join([f"{name} {state} {one_line(plan.path)}", *exceptions])
    changes = section("Now visible:" if written else "Would become visible:", plan.gains, "to")
    changes += section("Now hidden:" if written else "Would be hidden:", plan.losses, "from")
    done = "Build again to update the sites."
    if plan.losses:
        done = "Build and deploy again: a published site keeps what it has until then."
    return "\n".join(
        [
            one_line(plan.stated_in),
            *(f"  {line[0]} {one_line(line[1:])}" for line in plan.edit),
            *(changes or ["Nobody gains or loses anything today."]),
            *exceptions,
            done if written else "Nothing was written: add --yes.",
        ]
    )


def _why(change: AccessChange) -> str:
    why = "access changed" if change.why == "access" else change.why
    return f"{why}; widens" if change.widens else why


def _summary(changes: Sequence[AccessChange]) -> str:
    if not changes:
        return "Nobody gains or loses anything."
    gains, wider = sum(c.change == "gains" for c in changes), sum(c.widens for c in changes)
    return f"Gained: {gains}, of which widening: {wider}. Lost: {len(changes) - gains}."


def _code(text: str) -> str:
    """A code span for a table's cell, in which a name is no link, mention or markup."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    escaped = re.sub(r"(\\*)\|", r"\1\1\\|", one_line(text))
    return f"{fence} {escaped} {fence}" if "`" in text else f"`{escaped}`"
