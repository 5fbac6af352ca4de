"""A note's readable Markdown, a part of it, or a fact. Hidden and missing get one answer."""

from typing import NamedTuple

from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import NotePath, closest, digest, word
from teaparty_site.graph.links import Links
from teaparty_site.memory.markdown import property_lines, tidy_lines
from teaparty_site.view import Fact, Note


class Excerpt(NamedTuple):
    path: NotePath
    title: str
    lines: list[tuple[int, str]]  # each with its number in the file
    properties: list[str]  # `name: value` lines; none where only a part is asked for


def read(
    links: Links,
    name: str,
    section: str | None = None,
    first_line: int | None = None,
    last_line: int | None = None,
) -> Excerpt | Fact:
    """`name` is a note's path, else a fact's id, else whatever may stand in `[[…]]`."""
    if first_line and last_line and last_line < first_line:
        raise UsageError(f"the lines {first_line} to {last_line} run backwards\n  help: swap them")
    found, anchor = find(links, name.strip())
    if isinstance(found, Fact):
        return found
    start, end = _span(links, found, heading) if (heading := section or anchor) else (1, None)
    numbered = [(n, text) for n, text in tidy_lines(links, found) if start <= n <= (end or n)]
    in_file = [(found.source.line_in_file(number), text) for number, text in numbered]
    wanted = [(n, text) for n, text in in_file if (first_line or 1) <= n <= (last_line or n)]
    is_part = heading or (first_line or 1) > 1
    return Excerpt(found.path, found.title, wanted, [] if is_part else property_lines(links, found))


def version_of(links: Links, note: Note) -> str:
    """A digest of what `read` gives, less its line numbers, which a hidden passage moves."""
    lines = [text for _, text in tidy_lines(links, note)]
    return digest(repr((property_lines(links, note), lines)), 12)


def fact_line(fact: Fact) -> str:
    """A fact on one line, with what is needed to cite it."""
    about = [
        fact.id,
        fact.date,
        fact.subject and f"about {fact.subject}",
        fact.source and f"from {fact.source}",
        " ".join(f"#{tag}" for tag in fact.tags),
        ", ".join(fact.supersedes) and f"supersedes {', '.join(fact.supersedes)}",
        ", ".join(fact.superseded_by) and f"superseded by {', '.join(fact.superseded_by)}",
    ]
    return " ".join(f"{fact.text} ({'; '.join(filter(None, about))})".split())


def find(links: Links, name: str) -> tuple[Note | Fact, str]:
    """The note or fact, and the anchor that the name ends with."""
    view = links.view
    if exact := view.notes.get(NotePath(name)) or view.facts.get(name):
        return exact, ""
    if name.startswith(("[[", "![[")) and name.endswith("]]"):
        name = name.removeprefix("!")[2:-2].partition("|")[0]
    # A file's name may hold a `#`, so the whole name is tried first.
    for target, _, anchor in ((name, "", ""), name.partition("#")):
        found = target and links.lookup.find(target.strip().replace("\\", "/"), "", None)
        if found and (note := view.notes.get(NotePath(found.path))):
            return note, anchor
    near = closest(name, [*view.notes, *view.facts], cutoff=0.8)
    remedy = f"did you mean {quoted(near, 200)}?" if near else "find its path with `recall`"
    raise TeaPartyError(f"no note or fact is called {quoted(name, 200)}\n  help: {remedy}")


def _span(links: Links, note: Note, section: str) -> tuple[int, int | None]:
    """The first and last line of a `^block`, or of a heading with those under it."""
    typed, document = word(section.lstrip("# ")), note.document
    if typed.startswith("^") and typed[1:] in document.blocks:
        return document.blocks[typed[1:]]
    headings = document.headings
    names = [links.plain(note, heading.text) for heading in headings]
    for place, heading in enumerate(headings):
        if typed in (word(names[place]), word(heading.id)):
            after = (h.line - 1 for h in headings[place + 1 :] if h.level <= heading.level)
            return heading.line, next(after, None)
    known = "choose from " + ", ".join(map(quoted, names[:40])) if names else "read the whole note"
    raise TeaPartyError(f"{note.path} has no section {quoted(section)}\n  help: {known}")
