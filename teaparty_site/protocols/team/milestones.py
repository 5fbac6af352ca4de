"""The list of milestones in `STATUS.md`."""

import re

from teaparty_site.notes.escaping import HIDING
from teaparty_site.protocols.team import terms as t

_KEPT = 10


def with_milestone(text: str, milestone: str, chinese: bool) -> str:
    """Add one, keep the last ten, and move the steps of the others to the `Done earlier` line."""
    if not t.section(text, t.MILESTONES)[0]:
        text += f"\n## {t.MILESTONES[chinese]}\n"
    start, items = t.section(text, t.MILESTONES)
    lines = dict(enumerate(text.split("\n"), 1))
    dates = [
        found[0] for x in items if (found := re.search(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d)?", x.text))
    ]
    if dates and dates[0] > dates[-1]:  # this team writes the newest first
        items.reverse()
        lines[items[-1].line] = f"{milestone}\n{lines[items[-1].line]}"
    elif items:
        lines[items[-1].line] += f"\n{milestone}"
    else:  # prose right under the heading would run into the item
        lines[start] += f"\n\n{milestone}" + "\n" * bool(lines.get(start + 1, "").strip())
    surplus = items[: max(len(items) + 1 - _KEPT, 0)]
    # Keep a line that opens a comment: dropping it would reveal the rest of the comment.
    old = [item for item in surplus if not HIDING.search(lines[item.line])]
    for item in old:
        del lines[item.line]
    if steps := ", ".join(step for item in old for step in t.finished_by(item.text)):
        if number := t.earlier_line(text)[0]:
            lines[number] = f"{lines[number].rstrip()}, {steps}"
        else:
            lines[start] += f"\n\n{t.EARLIER[chinese]}{steps}"
    return "\n".join(lines.values())
