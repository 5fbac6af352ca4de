"""What `![](https://…)` shows when the address is not that of a picture that a site may load."""

import re
from html import escape
from typing import NamedTuple

from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import ending_of
from teaparty_site.notes import markup


class _Service(NamedTuple):
    name: str
    address: str  # a pattern for what follows `//`; its group is the video's id
    player: str = ""  # without one, the card is a plain link


_SERVICES = (
    _Service(
        "YouTube",
        r"(?:youtu\.be/|youtube(?:-nocookie)?\.com/(?:watch\?(?:[^#]*&)?v=|embed/|shorts/|live/))"
        r"(?!videoseries)([A-Za-z0-9_-]{11})",
        "https://www.youtube-nocookie.com/embed/{id}?autoplay=1&start={start}",
    ),
    _Service(
        "Vimeo",
        r"(?:player\.)?vimeo\.com/(?:video/)?([0-9]+)/?(?:$|#|\?(?!.*\bh=))",
        "https://player.vimeo.com/video/{id}?autoplay=1&dnt=1#t={start}s",
    ),
    _Service(
        "Bilibili",
        r"(?:player\.)?bilibili\.com/(?:video/|player\.html\?(?:[^#]*&)?bvid=)(BV[A-Za-z0-9]+)",
        "https://player.bilibili.com/player.html?bvid={id}&t={start}",
    ),
    _Service("YouTube", r"youtube\.com/"),
    _Service("Vimeo", r"(?:player\.)?vimeo\.com/"),
    _Service("X", r"(?:twitter|x)\.com/\w+/status/"),
)
PLAYER_ORIGINS = tuple("/".join(s.player.split("/")[:3]) for s in _SERVICES if s.player)
_BEFORE_THE_HOST = r"(?i:https?:)?//(?:www\.|m\.|mobile\.|music\.)?"
_START = re.compile(r"[?&#](?:t|start)=(?:([0-9]{1,3})h)?(?:([0-9]{1,4})m)?([0-9]{1,6})?")


def web_embed(url: str, label: str, size: str, in_link: bool) -> str:
    """A picture, a player, a card or a link. Only a picture is fetched before a click."""
    kind = MEDIA.get(ending_of(re.split("[?#]", url)[0]))
    card = "" if url.startswith("data:") else _card(url, label)
    insecure = url[:5].lower() == "http:"  # which a site's content policy refuses to load
    if not (card or insecure or kind in ("audio", "video", "pdf")):
        return markup.image(markup.encoded(url), label, size)
    words = escape(label or url)
    if in_link:
        return words
    if kind in ("audio", "video") and not insecure:
        source = f'src="{markup.href(url)}" aria-label="{words}"'
        return f'<{kind} controls preload="none" {source}></{kind}>'
    return card or f"{markup.external_link(url)}{words}</a>"


def has_card(url: str) -> bool:
    return bool(_card(url, ""))


def _card(url: str, label: str) -> str:
    for service in _SERVICES:
        if not (found := re.match(_BEFORE_THE_HOST + service.address, url)):
            continue
        given = {"class": "tp-web-card", "href": markup.encoded(url), "rel": "noreferrer"}
        if service.player:
            given["data-player"] = service.player.format(id=found[1], start=_start(url))
        name, address = escape(label or service.name), escape(url.partition("//")[2])
        return f"<a{markup.attributes(given)}><b>{name}</b> <small>{address}</small></a>"
    return ""


def _start(url: str) -> int:
    """The second at which a video is to start: 90 for `t=1m30s`."""
    found = _START.search(url)
    hours, minutes, seconds = map(int, found.groups("0")) if found else (0, 0, 0)
    return hours * 3600 + minutes * 60 + seconds
