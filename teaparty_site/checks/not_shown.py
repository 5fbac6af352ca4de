"""What a readable note holds that its site cannot show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.names import Seat
from teaparty_site.checks.hidden_properties import hidden_property_findings
from teaparty_site.checks.query_places import Place, places_with_outcomes
from teaparty_site.graph.drawings import is_drawing, pictures_of
from teaparty_site.query.results import Failure

_NAMES = {"base": "base", "dataview": "query", "dataview-inline": "inline query"}
_REWRITE = "write it as a Dataview query or as a base"
_PICTURE = "export a picture of it, and embed that"
# The languages of fences that Obsidian, Foam or a plugin would run, each with a remedy.
_RUN_ELSEWHERE = {
    "tasks": "write it as a Dataview `TASK` query",
    **dict.fromkeys(("query", "expander", "foam-query", "foam-query-js", "todoist"), _REWRITE),
    **dict.fromkeys(("datacorejs", "datacorejsx", "datacorets", "datacoretsx"), _REWRITE),
    **dict.fromkeys(("chart", "chartsview", "tracker", "leaflet", "mapview", "markmap"), _PICTURE),
    **dict.fromkeys(
        ("button", "meta-bind", "meta-bind-button", "meta-bind-embed", "js-engine"),
        "remove it, or put it in a `%%` comment",
    ),
}
_MAY_HOLD_ONE = re.compile(f'data-language="(?:{"|".join(_RUN_ELSEWHERE)})"')


def query_findings(views: WorkspaceViews, asked: Sequence[Seat]) -> Iterator[Finding]:
    """A failure is reported once, with the seats that meet it if some readers do not."""
    failing: dict[Finding, dict[Seat, None]] = {}
    first: dict[tuple[str, int, str], Finding] = {}
    explained: dict[Finding, list[Seat]] = {}
    for seat in asked:
        outcomes = places_with_outcomes(views.seen_by(seat))
        for place, outcome in outcomes:
            for failure in outcome.failures:
                found = _finding(place, failure)
                # One base may fail in other words for each of a thousand notes that embed it.
                found = first.setdefault((found.path, found.line, found.about), found)
                failing.setdefault(found, {})[seat] = None
        for found in hidden_property_findings(views, seat, outcomes):
            explained.setdefault(found, []).append(seat)
    for found, seats in failing.items():
        readers = [seat for seat in asked if found.path in views.seen_by(seat).view.notes]
        yield found if len(seats) == len(readers) else _for_seats(found, list(seats))
    yield from (_for_seats(found, seats) for found, seats in explained.items())


def plugin_findings(views: WorkspaceViews) -> Iterator[Finding]:
    for note in views.whole.view.notes.values():
        if not _MAY_HOLD_ONE.search(note.document.html):  # spares parsing every note again
            continue
        for fence in note.tree.find("fence"):
            if remedy := _RUN_ELSEWHERE.get(fence.language):
                message = f"this `{fence.language}` block is not run, and is shown as code"
                line = note.source.line_in_file(fence.first)
                yield Finding(note.path, line, "not-shown", message, remedy, about=fence.text)


def drawing_findings(views: WorkspaceViews) -> Iterator[Finding]:
    for note in filter(is_drawing, views.whole.view.notes.values()):
        readers = [seat for seat in views.seats if note.path in views.seen_by(seat).view.notes]
        seats = [seat for seat in readers if not pictures_of(views.seen_by(seat).resolver, note)]
        if seats:
            message = "this Excalidraw drawing is not shown: it has no exported picture"
            remedy = "export it as SVG or PNG, beside the note and under the same name"
            found = Finding(note.path, 1, "not-shown", message, remedy)
            yield found if seats == readers else _for_seats(found, seats)


def _finding(place: Place, failure: Failure) -> Finding:
    name = _NAMES.get(place.fence.language, "script")
    what = f"the view {quoted(failure.name)}" if failure.name else f"this {name}"
    path, line = place.holder.path, place.line(failure.line)
    about = f"{failure.name}\n{place.fence.code}"
    if place.embed and place.call.view_name and not failure.line:  # such as a view that it lacks
        (path, line), about = place.embed, f"{place.holder.path}#{place.call.view_name}"
        what = quoted(about, 200)
    message = f"{what} is not shown: {failure.problem}"
    return Finding(path, line, "not-shown", message, failure.remedy, about=about)


def _for_seats(finding: Finding, seats: list[Seat]) -> Finding:
    return replace(finding, message=f"for {', '.join(seats)}, {finding.message}")
