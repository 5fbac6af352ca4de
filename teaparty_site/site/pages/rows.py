"""Lists of notes, backlinks, relations and facts.

They are drawn for every note of a build, so they are plain strings rather than templates.
"""

from collections.abc import Container, Iterable, Sequence
from html import escape
from itertools import groupby

from markupsafe import Markup

from teaparty_site.base.names import NotePath
from teaparty_site.graph.relations import Related
from teaparty_site.graph.sentences import around, shortened
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.context import Site
from teaparty_site.site.pages.snippets import label, opening, unlinked
from teaparty_site.site.words import counted
from teaparty_site.view import End, Fact, Note

_BESIDE_A_FACT = 6  # relations, and facts that it replaces or that replace it


def tag_links(site: Site, names: Iterable[str]) -> str:
    return "".join(map(site.tag_links.__getitem__, names))


def note_rows(site: Site, notes: Iterable[Note]) -> Markup:
    rows = []
    for note in notes:
        if (row := site.note_rows.get(note.path)) is None:
            date = f"<time>{escape(note.date)}</time>" if note.date else ""
            words = f"<p>{escape(text)}</p>" if (text := opening(site, note)) else ""
            row = site.note_rows[note.path] = f"<li>{site.note_links[note.path]}{date}{words}</li>"
        rows.append(row)
    return Markup(f'<ul class="tp-rows">{"".join(rows)}</ul>')


def backlink_rows(site: Site, target: NotePath, sources: Sequence[NotePath]) -> Markup:
    rows, notes, leads = [], site.view.notes, site.links.leads
    for source in sources:
        note, ref = notes[source], leads[source][target]
        if (sentence := (memo := site.memo(note)).get(ref)) is None:
            sentence = memo[ref] = _mention(site, note, ref)
        rows.append(f"<li>{site.note_links[source]}{sentence}</li>")
    return Markup(f'<ul class="tp-mentions">{"".join(rows)}</ul>')


def _mention(site: Site, note: Note, ref: int) -> str:
    if ref >= len(note.document.refs):
        key = note.refs[ref].relation
        name = next(found.name for found in note.properties if found.key == key)
        return f"<p>{escape(name)}: <mark>{label(site, note, ref)}</mark></p>"
    before, after = around(note.document.text, ref)
    if not (before or after):
        return ""
    before, after = unlinked(site, note, before), unlinked(site, note, after)
    return f"<p>{before}<mark>{label(site, note, ref)}</mark>{after}</p>"


def relation_rows(site: Site, related: Sequence[Related]) -> Markup:
    rows = []
    for _, alike in groupby(related, key=lambda one: (one.incoming, one.type)):
        group = list(alike)
        ends = "".join(f"<dd>{end_link(site, one.other)}</dd>" for one in group)
        rows.append(f"<div><dt>{_relation(site, group[0])}</dt>{ends}</div>")
    return Markup(f'<dl class="tp-relations">{"".join(rows)}</dl>')


def fact_rows(site: Site, facts: Sequence[Fact], on: End | None = None) -> Markup:
    """A timeline. `on` is the note or subject whose page it stands on, which it need not name."""
    rows, here = [], {fact.id for fact in facts}
    for fact in facts:
        text, state = escape(fact.text), ""
        if fact.superseded_by:
            text, state = f"<del>{text}</del>", ' data-state="superseded"'
        when = f"<span>{site.words['fact_undated']}</span>"
        when = f"<time>{escape(fact.date)}</time>" if fact.date else when
        rows.append(
            f'<li id="{site.addresses.fact_ids[fact.id]}"{state}>{when}'
            f"<div><p>{text}</p>{_about(site, fact, on, here)}</div></li>"
        )
    return Markup(f'<ol class="tp-timeline">{"".join(rows)}</ol>')


def end_link(site: Site, end: End, here: Container[str] = ()) -> str:
    """`here` holds the facts on the page itself, to which a link does not leave the page."""
    if end.kind == "note":
        return site.note_links[end.name]
    words = shortened(site.view.facts[end.name].text, 48) if end.kind == "fact" else end.name
    is_here = end.kind == "fact" and end.name in here
    url = f"#{site.addresses.fact_ids[end.name]}" if is_here else ROOT + site.addresses.node(*end)
    return f'<a href="{url}">{escape(words)}</a>'


def _relation(site: Site, related: Related) -> str:
    arrow, way = ("←", "relation_in") if related.incoming else ("→", "relation_out")
    return (
        f'<span class="tp-badge">{escape(related.type)}</span> '
        f'<span role="img" aria-label="{site.words[way]}">{arrow}</span>'
    )


def _about(site: Site, fact: Fact, on: End | None, here: Container[str]) -> str:
    words, parts = site.words, []
    if fact.subject and on != (subject := End("subject", fact.subject)):
        parts.append(end_link(site, subject))
    if fact.source and on != End("note", fact.source):
        parts.append(f"{words['source']} {site.note_links[fact.source]}")
    others = [
        *((words["superseded_by"], End("fact", name)) for name in fact.superseded_by),
        *((words["fact_supersedes"], End("fact", name)) for name in fact.supersedes),
        *((_relation(site, r), r.other) for r in site.related.get(End("fact", fact.id), ())),
    ]
    parts += [f"{how} {end_link(site, end, here)}" for how, end in others[:_BESIDE_A_FACT]]
    if len(others) > _BESIDE_A_FACT:
        parts.append(counted(words, "n_more", len(others) - _BESIDE_A_FACT))
    html = "".join(f"<span>{part}</span> " for part in parts) + tag_links(site, fact.tags)
    return f'<p class="tp-byline">{html}</p>' if html else ""
