"""Generated Markdown: marked with a digest, so that a hand edit shows."""

import json
import re
from collections.abc import Callable, Mapping
from urllib.parse import quote

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import digest
from teaparty_site.notes.header import raw_header, with_header
from teaparty_site.notes.typed_links import TypedLink, with_links_replaced

_BLOCK = re.compile(
    r"^<!-- teaparty:begin (\w+) -->[ \t]*\n(.*?)^<!-- teaparty:end -->[ \t]*$\n?", re.M | re.S
)
_MARKER = re.compile(r"^<!-- teaparty:(?:begin|end)\b.*\n?", re.M)
_STAMP = re.compile(r"^<!-- teaparty:generated (\w+) .*-->[ \t]*$\n?", re.M)
_KEY = re.compile(r"""^["']?(\w[\w.-]*)["']?[ \t]*:""", re.M)
_NEUTRAL_KEYS = ("name", "description")


class HandWrittenError(TeaPartyError):
    """Going on would lose what a person wrote."""


def fingerprint(text: str) -> str:
    """A digest that ignores the blank lines and trailing spaces which editors tidy away."""
    return digest("\n".join(filter(None, map(str.rstrip, text.split("\n")))), 12)


def split(text: str) -> tuple[dict[str, str], str]:
    """Each header key's lines as typed, and the body. Providers accept headers that YAML won't."""
    header = raw_header(text)
    if not header or header.is_toml or not (keys := list(_KEY.finditer(header.lines))):
        return {}, text
    starts = [0, *(key.start() for key in keys[1:]), len(header.lines)]
    lines: dict[str, str] = {}
    for key, start, end in zip(keys, starts, starts[1:], strict=False):
        lines[key[1].lower()] = lines.get(key[1].lower(), "") + header.lines[start:end]
    return lines, header.body


def joined(header: str, body: str) -> str:
    body = body.strip("\n") + "\n"
    return with_header(header, f"\n{body}") if header else body


def key_line(key: str, value: str) -> str:
    plain = re.fullmatch(r"[a-z][a-z0-9-]*", value)
    return f"{key}: {value if plain else json.dumps(value, ensure_ascii=False)}\n"


def rebased(text: str, move: Callable[[str], str]) -> str:
    """`move` applied to each relative link outside code."""

    def replace(link: TypedLink) -> str:
        if link.kind not in ("inline", "defined") or link.target[:1] in ("", "/"):
            return link.typed
        moved = re.sub(r"[\s()<>%#]", lambda odd: quote(odd[0]), move(link.target))
        _, mark, anchor = link.address.strip("<>").partition("#")
        label, colon, rest = (
            link.typed.partition("]:") if link.kind == "defined" else ("", "", link.typed)
        )
        return (
            label + colon + rest.replace(link.address, moved + mark + anchor.replace(" ", "%20"), 1)
        )

    return with_links_replaced(text, replace)


def with_block(text: str | None, block: str, force: bool) -> str:
    """`block` between our markers, beside whatever else the file says."""
    marked = f"<!-- teaparty:begin {fingerprint(block)} -->\n\n{block}\n<!-- teaparty:end -->\n"
    text = text or ""
    found = _BLOCK.search(text)
    if len(_MARKER.findall(text)) != (2 if found else 0):
        if not force:
            raise HandWrittenError("the markers of its generated block are damaged")
        text, found = _MARKER.sub("", _BLOCK.sub("", text)), None
    if not found:
        return text.removesuffix("\n") + "\n\n" + marked if text.strip() else marked
    if fingerprint(found[2]) != found[1] and not force:
        raise HandWrittenError("its generated block was edited by hand")
    if fingerprint(found[2]) == found[1] == fingerprint(block):
        return text
    return text[: found.start()] + marked + text[found.end() :]


def is_generated(text: str) -> bool:
    return bool(_STAMP.search(text))


def is_untouched(text: str) -> bool:
    """Whether the file is generated and unedited, apart from the provider's own header keys."""
    keys, body = split(text)
    stamp = _STAMP.search(body)
    ours = "".join(keys.get(key, "") for key in _NEUTRAL_KEYS) + _STAMP.sub("", body)
    return stamp is not None and stamp[1] == fingerprint(ours)


def say_the_same(one: str, other: str) -> bool:
    """Whether two texts have the same description and body. Other header keys are ignored."""
    parts = split(one), split(other)
    return len({fingerprint(keys.get("description", "") + body) for keys, body in parts}) == 1


def own_keys(text: str) -> str:
    """The header lines that belong to the provider: tools, model and the like."""
    return "".join(lines for key, lines in split(text)[0].items() if key not in _NEUTRAL_KEYS)


def generated(before: str | None, keys: Mapping[str, str], body: str, source: str) -> str:
    header = "".join(key_line(key, keys[key]) for key in _NEUTRAL_KEYS if keys.get(key))
    stamp = (
        f"<!-- teaparty:generated {fingerprint(header + body)} "
        f"by `teaparty protocol sync`. Edit {source} instead. -->"
    )
    text = joined(header + own_keys(before or ""), f"{stamp}\n\n{body}")
    return before if before and fingerprint(before) == fingerprint(text) else text
