"""A note's Markdown as a seat is given it."""

from teaparty_site.graph.links import Links
from teaparty_site.notes.document import REDACTED, Ref
from teaparty_site.notes.properties import value_text
from teaparty_site.notes.typed_links import TypedLink, with_links_replaced
from teaparty_site.view import Note


def markdown_of(links: Links, note: Note) -> str:
    """As typed; but under `redact`, no link names what the seat cannot find. No line moves."""
    text = note.source.text
    if not note.dialect.redact:
        return text

    def redacted(link: TypedLink) -> str:
        if links.find(note.path, Ref("link", link.target)):
            return link.typed
        return (link.label or REDACTED) + "\n" * link.typed.count("\n")

    return with_links_replaced(text, redacted)


def property_lines(links: Links, note: Note, with_shown: bool = True) -> list[str]:
    """What the seat sees of a note's header, as `name: value` lines with links in brackets.

    Without `with_shown`, its title, aliases, tags, description and dates are left out.
    """

    def spell(ref: Ref) -> str:
        if note.dialect.redact and not links.find(note.path, ref):
            return ref.label or REDACTED
        anchor, label = ref.anchor and f"#{ref.anchor}", ref.label and f"|{ref.label}"
        return f"[[{ref.target}{anchor}{label}]]"

    shown = note.shown
    named = (
        ("title", shown.title),
        ("aliases", ", ".join(shown.aliases)),
        ("tags", ", ".join(shown.tags)),
        ("description", shown.description),
        ("created", "" if shown.created in note.path else shown.created),  # from the file's name
        ("updated", shown.updated),
    )
    others = [(found.name, value_text(found.value, spell)) for found in note.other_properties]
    values = [*named, *others] if with_shown else others
    return [" ".join(f"{name}: {value}".split()) for name, value in values if value]


def tidy_lines(links: Links, note: Note) -> list[tuple[int, str]]:
    """A note's lines, numbered within its source, with no blank one to spare outside code."""
    # A run of blank lines would show where a hidden passage was cut.
    lines: list[tuple[int, str]] = []
    code = note.tree.code_lines()
    for number, text in enumerate(markdown_of(links, note).rstrip().split("\n"), 1):
        if number in code or text.strip():
            lines.append((number, text))
        elif lines and lines[-1][1]:
            lines.append((number, ""))
    return lines
