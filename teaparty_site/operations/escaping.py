"""Put a user's words into a note so that they stay words."""

import re

from teaparty_site.base.secrets import scrub

_INVISIBLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufeff]+")
_KEPT = re.compile(r"(`[^`]+`(?!`)|(?<!!)\[\[[^\[\]`<\\]+\]\]|https?://[\w./?=&#%~+:@-]*[\w/])")
HIDING = re.compile(r"%%|<!--|-->|[\[［【] ?[!！]|!!!|\?\?\?")
# Entities where a backslash would not do: comments and markers are found before Markdown is read.
_AS_ENTITY = re.compile(
    r"%(?=%)|(?<=%)%|<|(?<=--)>|(?:(?<=[\[［【])|(?<=[\[［【] ))[!！]|(?<=!)!|(?<=\?)\?"
    r"|!(?=\[)|&(?=#?\w+;)|[`$^]|=(?==)"
)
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
            pieces[place] = _AS_ENTITY.sub(lambda found: f"&#{ord(found[0])};", escaped)
    return _OPENS_A_BLOCK.sub(lambda m: f"{m[1] or ''}\\{m[2] or m[0]}", "".join(pieces))
