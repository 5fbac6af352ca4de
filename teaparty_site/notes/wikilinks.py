"""What `[[target#anchor|label]]` says, wherever it is typed."""

import re
from sys import intern

from teaparty_site.notes.document import Ref

# Single brackets and backticks may stand in pairs inside. A lone one must not swallow a link.
_PAIRED = r"\[[^\[\]\n`{0}]*+\]|`[^`\[\]\n{0}]*+`"
WIKILINK = re.compile(
    rf"\[\[(?P<target>(?:[^\[\]\n|`]++|{_PAIRED.format('|')})++)"
    rf"(?:\|(?P<label>(?:[^\[\]\n`]++|{_PAIRED.format('')})*+))?\]\]"
    r"(?!\((?:https?:|[^\s()]+\.md)[^\s()]*\))"  # `[[1]](address)` is an ordinary link
)
_SIZE = re.compile(r"(?:^|\|)\s*([0-9]{1,4}(?:x[0-9]{1,4})?)\s*$")


def wikilink(found: re.Match[str], embed: bool, line: int = 1) -> Ref | None:
    """The ref of a match of `WIKILINK`, unless it names nothing."""
    target, _, anchor = found["target"].removesuffix("\\").partition("#")
    target, anchor = intern(target.strip()), anchor.strip()  # many links share a few targets
    if not (target or anchor):
        return None
    label, size = (found["label"] or "").replace("\\|", "|").strip(), ""
    if embed:
        label, size = split_size(label)
    return Ref("embed" if embed else "link", target, anchor, label, line, "", size)


def split_size(label: str) -> tuple[str, str]:
    """`cup|80` is the label "cup" and the size "80"."""
    if found := _SIZE.search(label):
        return label[: found.start()].strip(), found[1]
    return label, ""
