"""Former addresses, and the files that send a reader on from them.

A redirect is made from a note of the view, so a hidden note leaves none.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from teaparty_site.base.names import SITE_YML, fold, folders_above
from teaparty_site.site.context import Site
from teaparty_site.site.old_addresses import SCHEMES
from teaparty_site.site.page import Files
from teaparty_site.site.permalinks import address_of, fits_any_disk, why_unusable

_ON_THE_WEB = re.compile(r"https?://\S+", re.IGNORECASE)
# Cloudflare takes 2,000 rules of 1,000 characters. `deploy` may add some for withdrawn pages.
_MOST_RULES, _RULE_CHARACTERS = 1900, 1000
_SENT_AS_TYPED = "/+,;=&@!$'()"  # what a browser does not escape in a path


class Claim(NamedTuple):
    address: str
    url: str  # in the site, or on the web
    file: str = ""  # the file that asks for it; "" if nobody is told when it cannot be granted
    key: str = ""


class Redirects(NamedTuple):
    urls: dict[str, str]  # by former address
    refused: list[tuple[Claim, str]]  # each with the reason


def redirects_of(site: Site) -> Redirects:
    """A page keeps its address. Of several claims to a free one, the first is granted."""
    found = Redirects({}, [])
    if not (claims := list(_claims(site))):
        return found
    notes = {url: path for path, url in site.addresses.notes.items()}
    pages = {url.rstrip("/"): url for url in (*site.addresses.folders.values(), *notes, "")}
    for claim in claims:
        if reason := why_unusable(claim.address):
            found.refused.append((claim, reason))
            continue
        held = pages.get(claim.address)
        if held is None:
            held = found.urls.setdefault(claim.address, claim.url)
        if held != claim.url:
            holder = notes.get(held) or f"{'' if _ON_THE_WEB.match(held) else '/'}{held}"
            found.refused.append((claim, f"already leads to `{holder}`"))
    return found


def target_url(site: Site, target: str) -> str | None:
    """Where an entry of `redirects:` leads. None if the view has no such note."""
    if _ON_THE_WEB.fullmatch(target):
        return target
    path, _, heading = target.removeprefix("[[").removesuffix("]]").partition("#")
    if not (note := site.memory.note(path)):
        return "" if path == "/" else None
    anchor = site.parts.anchor(note, heading) if heading else None
    return site.addresses.notes[note.path] + (anchor.fragment if anchor else "")


def _claims(site: Site) -> Iterator[Claim]:
    """In order of precedence: what was asked for by name comes before what is inferred."""
    addresses, hosting = site.addresses, site.view.settings.hosting
    notes = [(path, note.shown, addresses.notes[path]) for path, note in site.view.notes.items()]
    for typed, target in hosting.redirects:
        if (url := target_url(site, target)) is not None:
            yield from _spellings(Claim(address_of(typed), url, SITE_YML, "redirects"))
    for path, shown, url in notes:
        for typed in shown.redirect_from:
            yield from _spellings(Claim(address_of(typed), url, path, "redirect_from"))
    for path, shown, url in notes:
        if shown.permalink:
            yield Claim(addresses.by_path[path].rstrip("/"), url)
            yield from _spellings(Claim(address_of(shown.permalink), url))
    if scheme := SCHEMES.get(hosting.old_addresses):
        for path, _, url in notes:
            yield from (Claim(old, url) for old in scheme(path.removesuffix(".md")))
    for _, shown, url in notes:
        for alias in shown.aliases:
            if hosting.old_addresses == "quartz":
                yield Claim(SCHEMES["quartz"](_alias_address(alias))[0], url)
            elif "/" in alias or hosting.old_addresses == "publish":
                yield from _spellings(Claim(_alias_address(alias), url))
    if hosting.old_addresses == "quartz":
        tags = {f"tags/{key}": url for key, url in addresses.tags.items()}
        for name, url in (addresses.folders | tags).items():
            yield Claim(SCHEMES["quartz"](name)[0], url)


def _alias_address(alias: str) -> str:
    return address_of(alias).removesuffix(".md")


def _spellings(claim: Claim) -> Iterator[Claim]:
    """Obsidian Publish writes a space as `+`."""
    yield claim
    if " " in claim.address:
        yield Claim(claim.address.replace(" ", "+"), claim.url)


def redirect_files(site: Site, urls: Mapping[str, str], stubs: Mapping[str, str]) -> Files:
    for address, file in stubs.items():
        yield file, partial(_stub, site, file, urls[address])
    if urls:
        yield "_redirects", partial(_rules, urls)


def without_taken(urls: Mapping[str, str], files: Collection[str]) -> dict[str, str]:
    """Cloudflare lets a rule win over a file, so an address that a file answers gets none."""
    return {
        address: url
        for address, url in urls.items()
        if not any(address + ending in files for ending in ("", ".html", "/index.html"))
    }


def stub_file(address: str) -> str:
    return address if address.endswith((".html", ".htm")) else f"{address}/index.html"


def stub_files(urls: Mapping[str, str], files: Collection[str], any_case: bool) -> dict[str, str]:
    """The file of each address that can have one. `any_case`: the disk takes `A` for `a`."""
    if not urls:
        return {}
    key = fold if any_case else str
    taken = set(map(key, files))
    folders = {key(folder): folder for file in files for folder in folders_above(file)}
    stubs = {}
    for address in sorted(filter(fits_any_disk, urls)):
        file = stub_file(address)
        above = {key(folder): folder for folder in folders_above(file)}
        clashes = any(k in taken or folders.get(k, f) != f for k, f in above.items())
        if not (clashes or key(file) in taken or key(file) in folders):
            stubs[address] = file
            taken.add(key(file))
            folders |= above
    return stubs


def location(url: str, root: str) -> str:
    """A redirect's URL as a link, given the way to the site's root."""
    escaped = quote(url, safe=_SENT_AS_TYPED + ":?#%")
    return escaped if _ON_THE_WEB.match(url) else root + escaped


def _stub(site: Site, file: str, url: str) -> bytes:
    """The script keeps the fragment, which the refresh alone would lose."""
    settings, root = site.view.settings, "../" * file.count("/") or "./"
    link, words = escape(location(url, root)), escape(site.words["page_moved"])
    robots = "" if site.view.is_public else '<meta name="robots" content="noindex">'
    return (
        f'<!doctype html><html lang="{settings.language}"><meta charset="utf-8">{robots}'
        f"<title>{words}</title>"
        f'<link rel="canonical" href="{escape(location(url, settings.url or root))}">'
        f'<script src="{root}-/assets/core/moved.js" data-to="{link}"></script>'
        f'<meta http-equiv="refresh" content="0; url={link}">'
        f'<main><a href="{link}">{words}</a></main></html>\n'
    ).encode()


def _rules(urls: Mapping[str, str]) -> bytes:
    """What is past the limits is left to the stubs."""
    rules = (
        f"/{quote(address, safe=_SENT_AS_TYPED)}{slash} {location(url, '/')} 301\n"
        for slash in ("", "/")
        for address, url in urls.items()
    )
    return "".join([rule for rule in rules if len(rule) <= _RULE_CHARACTERS][:_MOST_RULES]).encode()
