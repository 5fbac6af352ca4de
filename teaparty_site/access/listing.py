"""What each seat reads, in full or counted by folder."""

from collections import Counter
from typing import Any

from teaparty_site.access.holdings import KINDS, Item, callouts, holdings, repeated_ids
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.names import Seat, fold, folders_above


def items_of(views: WorkspaceViews, seat: Seat) -> list[Item]:
    items = [held.item for held in holdings(views, seat, repeated_ids(views)).values()]
    for path in views.seen_by(seat).view.notes:
        items += [callout.item for callout in callouts(views, path, seat) if callout.is_read]
    return sorted(items, key=lambda item: item.order)


def overview(views: WorkspaceViews) -> dict[str, Any]:
    """Each note counts once: under the nearest folder with a statement, else its top folder."""
    stated = {fold(entry.path) for entry in views.workspace.config.folders}
    notes: Counter[str] = Counter()
    read: Counter[tuple[str, Seat]] = Counter()
    for path, verdict in views.decisions.notes.items():
        folder = next(
            folder
            for folder in folders_above(path)
            if "/" not in folder or fold(folder) in stated or fold(folder) == verdict.scope
        )
        notes[folder] += 1
        read.update((folder, seat) for seat in verdict.readers)
    counts = {s: Counter(item.kind for item in items_of(views, s)) for s in views.seats}
    return {
        "seats": list(views.seats),
        "folders": [
            {
                "path": folder or ".",
                "notes": notes[folder],
                "readers": {seat: read[folder, seat] for seat in views.seats},
            }
            for folder in sorted(notes)
        ],
        "totals": {kind: {seat: counts[seat][kind] for seat in views.seats} for kind in KINDS},
    }
