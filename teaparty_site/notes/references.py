"""Turn the links, images and tags in parsed HTML into slots."""

import re
from html import escape, unescape
from urllib.parse import unquote

from teaparty_site.base import limits
from teaparty_site.notes.document import SLOT, SLOT_CLOSE, SLOT_OPEN, Ref, slot
from teaparty_site.notes.masks import split_size, unmask, unmask_url
from teaparty_site.notes.sanitize import SCHEMES

TAGS = re.compile(r"<[^<>]*>")
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_IMAGE = re.compile(r"<img\b([^>]*)>")
_LINK = re.compile(r"<a\b([^>]*)>((?:[^<]++|<(?!/?a\b))*+)</a>")
_STRAY_LINK = re.compile(r'<a\b(?! class="tp-| href="#fn)[^>]*>')
_PLAYER_SOURCE = re.compile(r'(<(?:audio|video|source)\b[^>]*?) src="([^"]*)"')
_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):|//")
_DATA_IMAGE = re.compile(r"data:image/(?:png|gif|jpeg|webp|avif)[;,]")
_AFTER_URL = re.compile(f"[，。；：！？、（）【】「」《》“”{SLOT_OPEN}]")
_TAG_LETTER = "[\\w/\\-\u2600-\u27bf\U0001f000-\U0001faff\ufe0f\u200d]"
_HASHTAG = re.compile(
    rf"<a\b(?:[^<]++|<(?!/?a\b))*+</a>|<[^<>]*>|#(?<![^\s>，。；：、（]#)({_TAG_LETTER}+)"
)
_ANY_HASHTAG = re.compile(rf"#(?<![^\s>，。；：、（]#){_TAG_LETTER}")
_BULLETED = re.compile(
    rf"<li>\s*(?:<p>)?([a-z][a-z0-9_-]*+) +{SLOT_OPEN}([0-9]+){SLOT_CLOSE}(?=\s*<[/uo]| +[(（])"
)
_FIELD = re.compile(
    rf"[>\n]([^\W\d][\w-]{{0,40}}+):: *((?:{SLOT_OPEN}[0-9]+{SLOT_CLOSE}[ ,，、]*)+)"
)


class References:
    """The refs of one text. It starts with the wikilinks, and gains the rest."""

    def __init__(self, wikilinks: list[Ref]) -> None:
        self.refs = wikilinks

    def take_links(self, html: str) -> str:
        if "<img" in html:
            html = _IMAGE.sub(self._image, html)
        if "<a" in html:
            html = _STRAY_LINK.sub("<a>", _LINK.sub(self._link, html))
        if "<source" in html or "<video" in html or "<audio" in html:
            html = _PLAYER_SOURCE.sub(self._player_source, html)
        return html

    def take_tags(self, html: str) -> str:
        return _HASHTAG.sub(self._tag, html) if _ANY_HASHTAG.search(html) else html

    def read_relations(self, html: str) -> None:
        stated = _BULLETED.findall(html)
        for relation, slots in _FIELD.findall(html) if "::" in html else ():
            stated += [(relation, number) for number in SLOT.findall(slots)]
        for relation, number in stated:
            self.refs[int(number)] = self.refs[int(number)]._replace(relation=relation)

    def _add(self, ref: Ref) -> str:
        self.refs.append(ref)
        return slot(len(self.refs) - 1)

    def _flat(self, html: str) -> str:
        """No link inside a link: a wikilink in a label is only its label."""

        def flatten(found: re.Match[str]) -> str:
            ref = self.refs[int(found[1])]
            return found[0] if ref.kind == "embed" else escape(ref.words)

        return SLOT.sub(flatten, html)

    def _words(self, html: str) -> str:
        plain = unescape(unmask(TAGS.sub("", html)))
        return SLOT.sub(lambda found: self.refs[int(found[1])].label, plain).strip()

    def _image(self, found: re.Match[str]) -> str:
        given = dict(_ATTRIBUTE.findall(found[1]))
        url = unescape(unmask_url(given.get("src", ""))).strip()
        label, size = split_size(self._words(given.get("alt", "")))
        size = size or split_size(given.get("width", ""))[1]
        if not _SCHEME.match(url):
            target, anchor = _split(url)
            ref = Ref("embed", target, anchor, label, _line(given), size=size)
            return self._add(ref) if target else escape(label)
        if not (url.lower().startswith(("http:", "https:", "//")) or _DATA_IMAGE.match(url)):
            return escape(label)
        return image(url, label, size)

    def _link(self, found: re.Match[str]) -> str:
        if "footnote-backref" in found[1] or ' id="fnref' in found[1]:
            return _footnote_link(found)
        given, label = dict(_ATTRIBUTE.findall(found[1])), found[2]
        url = unescape(unmask_url(given.get("href", ""))).strip()
        scheme = _SCHEME.match(url)
        if not scheme:
            target, anchor = _split(url)
            if not (target or anchor):
                return label
            label = unmask(self._flat(label))
            words = self._words(label)
            return self._add(Ref("link", target, anchor, words, _line(given), label_html=label))
        if (scheme[1] or "https").lower() not in SCHEMES:
            return label
        rest = ""
        # A bare address ends at Chinese punctuation, which GFM would take into it.
        if label.startswith("http") and "<" not in label and (end := _AFTER_URL.search(label)):
            bare = unescape(unmask(label[: end.start()]))
            if unquote(url).startswith(unquote(bare)):
                url, label, rest = bare, label[: end.start()], label[end.start() :]
        title = f' title="{escape(self._words(given["title"]))}"' if "title" in given else ""
        opening = f'<a class="tp-external" href="{escape(url)}"{title} rel="noreferrer">'
        return f"{opening}{self._flat(label)}</a>{rest}"

    def _player_source(self, found: re.Match[str]) -> str:
        url = unescape(unmask_url(found[2]))
        if _SCHEME.match(url):
            return found[0] if url.lower().startswith(("http:", "https:", "//")) else found[1]
        return found[1] + self._add(Ref("source", _split(url)[0]))

    def _tag(self, found: re.Match[str]) -> str:
        name = (found[1] or "").rstrip("/")
        if not name.strip("0123456789/-_") or name[0] == "/" or len(name) > limits.TAG_CHARACTERS:
            return found[0]
        return self._add(Ref("tag", name)) + found[1][len(name) :]


def image(url: str, label: str, size: str) -> str:
    width, _, height = size.partition("x")
    sized = (f' width="{width}"' if width else "") + (f' height="{height}"' if height else "")
    return f'<img src="{escape(url)}" alt="{escape(label)}"{sized} loading="lazy">'


def _footnote_link(found: re.Match[str]) -> str:
    given = dict(_ATTRIBUTE.findall(found[1]))
    if not given.get("href", "").startswith("#fn"):
        return found[2]
    kept = [name for name in ("href", "id", "class", "aria-label") if name in given]
    return "<a" + "".join(f' {name}="{given[name]}"' for name in kept) + f">{found[2]}</a>"


def _split(url: str) -> tuple[str, str]:
    path, _, fragment = url.partition("#")
    return _decoded(path), _decoded(fragment)


def _decoded(part: str) -> str:
    return re.sub("[\ufdd0-\ufdef\x00]", "", unquote(part)).strip()


def _line(attributes: dict[str, str]) -> int:
    line = attributes.get("data-sourcepos", "").partition(":")[0]
    return max(int(line), 1) if line.isdecimal() and len(line) < 10 else 1
