"""Small pieces of HTML that need nothing but their arguments."""

from collections.abc import Mapping
from html import escape
from urllib.parse import quote

from teaparty_site.notes.callouts import style_of
from teaparty_site.notes.document import ID_PREFIX
from teaparty_site.notes.tree import Node


def attributes(values: Mapping[str, str]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in values.items())


def encoded(url: str) -> str:
    return quote(url, safe="!#$%&'()*+,/:;=?@", errors="replace")


def href(url: str) -> str:
    return escape(encoded(url))


def external_link(url: str, title: str = "") -> str:
    """The opening tag."""
    titled = attributes({"title": title}) if title else ""
    return f'<a class="tp-external" href="{href(url)}"{titled} rel="noreferrer">'


def image(url: str, label: str, size: str) -> str:
    width, _, height = size.partition("x")
    sized = (f' width="{width}"' if width else "") + (f' height="{height}"' if height else "")
    return f'<img src="{escape(url)}" alt="{escape(label)}"{sized} loading="lazy">'


def checkbox(checked: bool) -> str:
    return '<input type="checkbox"' + ' checked=""' * checked + ' disabled="" />'


def callout_tags(callout: Node) -> tuple[str, str, str]:
    """What stands before a callout's title, between that and its body, and after the body."""
    name, fold = callout.text, callout.attributes["fold"]
    given = {"class": "tp-callout"}
    if style_of(name) != name:
        given["data-callout-type"] = name
    # A private callout's metadata is the names of its readers.
    if name != "private" and (metadata := callout.attributes.get("metadata")):
        given["data-callout-metadata"] = metadata
    given["data-callout"] = style_of(name)
    box, title = ("details", "summary") if fold else ("div", "p")
    opening = f"<{box}{attributes(given)}{' open' * (fold == '+')}>"
    return f'{opening}<{title} class="tp-callout__title">', f"</{title}>\n", f"</{box}>\n"


def footnote_id(name: str) -> str:
    return f"{ID_PREFIX}fn-{href(name)}"


def footnote_mark(name: str, number: int, use: int) -> str:
    """The raised number in the text. `use` counts the marks of one footnote, from 1."""
    link = f'<a href="#{footnote_id(name)}" id="{_mark_id(name, use)}">{number}</a>'
    return f'<sup class="footnote-ref">{link}</sup>'


def way_back(name: str, number: int, use: int) -> str:
    label, raised = f"Back to reference {number}", ""
    if use > 1:
        label, raised = f"{label}-{use}", f'<sup class="footnote-ref">{use}</sup>'
    given = f'href="#{_mark_id(name, use)}" class="footnote-backref" aria-label="{label}"'
    return f" <a {given}>↩{raised}</a>"


def _mark_id(name: str, use: int) -> str:
    return f"{ID_PREFIX}fnref-{href(name)}" + (f"-{use}" if use > 1 else "")
