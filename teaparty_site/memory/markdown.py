"""A note's Markdown as a seat is given it."""

from teaparty_site.graph.links import Links
from teaparty_site.notes.document import REDACTED, Ref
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
