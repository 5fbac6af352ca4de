"""What each seat reads, in full or counted by folder."""

from collections import Counter
from typing import Any

from teaparty_site.base.names import Seat, fold, folders_above
from teaparty_site.checks.survey import Survey
from teaparty_site.sharing.holdings import KINDS, Item, callouts, holdings, repeated_ids


def items_of(survey: Survey, seat: Seat) -> list[Item]:
    items = [held.item for held in holdings(survey, seat, repeated_ids(survey)).values()]
    for path in survey.seen_by(seat).view.notes:
        items += [callout.item for callout in callouts(survey, path, seat) if callout.is_read]
    return sorted(items, key=lambda item: item.order)


def overview(survey: Survey) -> dict[str, Any]:
    """Each note counts once: under the nearest folder with a statement, else its top folder."""
    stated = {fold(entry.path) for entry in survey.workspace.config.folders}
    notes: Counter[str] = Counter()
    read: Counter[tuple[str, Seat]] = Counter()
    for path, verdict in survey.decisions.notes.items():
        folder = next(
            folder
            for folder in folders_above(path)
            if "/" not in folder or fold(folder) in stated or fold(folder) == verdict.scope
        )
        notes[folder] += 1
        read.update((folder, seat) for seat in verdict.readers)
    counts = {s: Counter(item.kind for item in items_of(survey, s)) for s in survey.seats}
    return {
        "seats": list(survey.seats),
        "folders": [
            {
                "path": folder or ".",
                "notes": notes[folder],
                "readers": {seat: read[folder, seat] for seat in survey.seats},
            }
            for folder in sorted(notes)
        ],
        "totals": {kind: {seat: counts[seat][kind] for seat in survey.seats} for kind in KINDS},
    }
