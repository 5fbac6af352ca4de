"""Shield what Obsidian reads differently from CommonMark, so that the parser passes it through.

Masks are Unicode noncharacters. None adds or removes a line.
"""

import re
from html import escape
from sys import intern

from teaparty_site.notes.document import SLOT, Ref, slot
from teaparty_site.notes.sanitize import is_markup

LESS_THAN, TILDE, NO_TAG = "\ufdd3", "\ufdd4", "\ufdd5"

_RESERVED = re.compile("[\ufdd0-\ufdef\x00]")
_FORGED = re.compile("&#0*649[7-9][0-9];?|&#0*6500[0-7];?|&#[xX]0*[fF][dD][dDeE][0-9a-fA-F];?")
# The parser looks for the end of each inline footnote anew, which is quadratic if there is none.
_ENDLESS_FOOTNOTE = re.compile(r"\^(?=\[)(?!\[(?:[^\[\]\\]|\\[^\[]|\[[^\[\]]*+\])*+\])")
# Single brackets may stand in pairs inside; one that is missing must not swallow the next link.
WIKILINK = re.compile(
    r"\[\[(?P<target>(?:[^\[\]\n|`]|\[[^\[\]\n|`]*+\])++)"
    r"(?:\|(?P<label>(?:[^\[\]\n`]|`[^`\[\]\n]*+`|\[[^\[\]\n`]*+\])*+))?\]\]"
    r"(?!\((?:https?:|[^\s()]+\.md)[^\s()]*\))"
)
_TAG_LIKE = re.compile(r"<(?<!\]\(<)(?<!\]: <)(?<!\\<)/?([A-Za-z][A-Za-z0-9-]*+)(?=[\s/>])")
_CLOSING_TAG = re.compile(r"</([A-Za-z][A-Za-z0-9]*)\s*>")
_LONE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")
_SIZE = re.compile(r"(?:^|\|)\s*([0-9]{1,4}(?:x[0-9]{1,4})?)\s*$")


class Masked:
    """A text made ready for the parser, with the wikilinks that were taken out of it."""

    def __init__(self, text: str) -> None:
        self.refs: list[Ref] = []
        self._typed: list[str] = []
        text = _RESERVED.sub("", text)
        if "&#" in text:  # after the line above, which may join the halves of a reference
            text = _FORGED.sub("\ufffd", text)
        if "[[" in text:
            text = self._take_wikilinks(text)
        if "^[" in text:
            text = _ENDLESS_FOOTNOTE.sub("^" + NO_TAG, text)
        self.has_html = False
        if "<" in text:
            text = self._mask_angle_brackets(text)
        if "~" in text:  # `3~5天，7~9天` is two ranges, not struck-out text
            text = _LONE_TILDE.sub(TILDE, text)
        self.text = text.replace("\\#", "\\#" + NO_TAG)

    def _take_wikilinks(self, text: str) -> str:
        parts, position, line = [], 0, 1
        for found in WIKILINK.finditer(text):
            start = found.start()
            before = text[start - 1 : start] if start else ""
            target, _, anchor = found["target"].removesuffix("\\").partition("#")
            if before == "\\" or not (target.strip() or anchor.strip()):
                continue
            embed = before == "!" and text[max(start - 2, 0) : start] != "\\!"
            start -= embed
            line += text.count("\n", position, start)
            label, size = (found["label"] or "").replace("\\|", "|").strip(), ""
            if embed:
                label, size = split_size(label)
            parts += [text[position:start], slot(len(self.refs))]
            target = intern(target.strip())  # many links share a few targets
            ref = Ref("embed" if embed else "link", target, anchor.strip(), label, line, "", size)
            self.refs.append(ref)
            self._typed.append(text[start : found.end()])
            position = found.end()
        return "".join([*parts, text[position:]])

    def _mask_angle_brackets(self, text: str) -> str:
        closed = {name.lower() for name in _CLOSING_TAG.findall(text)}

        def mask(found: re.Match[str]) -> str:
            if is_markup(found[1].lower(), closed):
                return found[0]
            return LESS_THAN + found[0][1:]  # `List<String>` is prose

        text = _TAG_LIKE.sub(mask, text)
        self.has_html = "<" in text
        return text

    def as_typed(self, html: str) -> str:
        """Put wikilinks back where they turned out to stand in code or math."""
        return unmask(SLOT.sub(lambda found: escape(self._typed[int(found[1])], False), html))


def unmask(html: str) -> str:
    return html.replace(LESS_THAN, "&lt;").replace(TILDE, "~").replace(NO_TAG, "")


def unmask_url(url: str) -> str:
    """Undo masks that the parser has percent-encoded."""
    if "%EF%B7%9" in url:
        url = url.replace("%EF%B7%93", "%3C").replace("%EF%B7%94", "~").replace("%EF%B7%95", "")
        url = re.sub("%EF%B7%90[0-9]+%EF%B7%91", "", url)
    return unmask(url)


def split_size(label: str) -> tuple[str, str]:
    """`cup|80` is the label "cup" and the size "80"."""
    if found := _SIZE.search(label):
        return label[: found.start()].strip(), found[1]
    return label, ""
