"""Put a user's words into a note so that they stay words."""

import re
from html import unescape

from teaparty_site.base.secrets import scrub
from teaparty_site.notes.inline import plain_words

_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufeff]+")
_KEPT = re.compile(r"(`[^`]+`(?!`)|(?<!!)\[\[[^\[\]`<\\]+\]\]|https?://[\w./?=&#%~+:@-]*[\w/])")
HIDING = re.compile(r"%%|<!--|-->|[\[［【] ?[!！]|!!!|\?\?\?")
# Entities where a backslash would not do: comments and markers are found before Markdown is read.
_AS_ENTITY = re.compile(
    r"%(?=%)|(?<=%)%|<|(?<=--)>|(?:(?<=[\[［【])|(?<=[\[［【] ))[!！]|(?<=!)!|(?<=\?)\?"
    r"|!(?=\[)|&(?=#?\w+;)|[`$^]|=(?==)"
)
_OPENS_IN_A_CELL = re.compile(r"%(?=%)|<(?=[A-Za-z!/?])|[\[［【](?=\s*[!！])")
_AS_ESCAPE = re.compile(r"[\\*~]|(?<![^\W_])_|_(?![^\W_])|#$")
_OPENS_A_BLOCK = re.compile(r"^(?:[#>+|-]|\[(?!\[))|^([0-9]+)([.)])(?= |$)")


def one_line(text: str) -> str:
    return _INVISIBLE.sub(" ", scrub(text.encode(errors="replace").decode())).strip()


def as_text(line: str) -> str:
    """Markdown that reads as `line`. Links and code work; nothing opens a block or hides one."""
    pieces = _KEPT.split(line)
    for place, piece in enumerate(pieces):
        if not place % 2 or HIDING.search(piece):
            escaped = _AS_ESCAPE.sub(r"\\\g<0>", piece)
            pieces[place] = _AS_ENTITY.sub(_entity, escaped)
    return _OPENS_A_BLOCK.sub(lambda m: f"{m[1] or ''}\\{m[2] or m[0]}", "".join(pieces))


def as_cell(text: str) -> str:
    """Text that stays in its cell, even for a reader that splits at an escaped bar.

    Other tools read globs and paths from cells, so only what could hide text is escaped.
    """
    plain = _INVISIBLE.sub(" ", text.encode(errors="replace").decode()).strip().rstrip("\\")
    return _OPENS_IN_A_CELL.sub(_entity, plain.replace("|", "｜"))


def cell_words(cell: str, redact: bool) -> str:
    """What a reader sees in a cell."""
    return unescape(plain_words(cell, redact))


def as_label(name: str) -> str:
    """For between a link's square brackets."""
    return re.sub(r"[\\`*_\[\]<>&%$#=~|^!]", r"\\\g<0>", _printable(name))


def as_code(name: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", name)), default=0) + 1)
    pad = " " if "`" in name else ""
    return f"{ticks}{pad}{_printable(name)}{pad}{ticks}"


def _printable(name: str) -> str:
    return "".join(c if c.isprintable() else " " for c in name)


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"
