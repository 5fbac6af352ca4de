"""The settings of Obsidian Publish, and of Obsidian's Digital Garden plugin."""

from collections.abc import Mapping
from pathlib import Path

from teaparty_site.base.data import Table, as_flag
from teaparty_site.base.names import NotePath
from teaparty_site.memory.moving_in.old_site import OldSite, read_json, text_of, texts_of

Headers = Mapping[NotePath, Table]
_FAVICONS = ("favicon.ico", "favicon-32x32.png", "favicon-32.png")


def marked(headers: Headers, key: str) -> list[NotePath]:
    return [path for path, header in headers.items() if as_flag(header.get(key))]


def from_publish(root: Path, headers: Headers) -> OldSite | None:
    options = read_json(root / "site-options.json")
    choice = read_json(root / ".obsidian/publish.json")
    if not (options or choice.get("siteId") or choice.get("included") or choice.get("excluded")):
        return None
    site = OldSite(
        tool="Obsidian Publish",
        addresses="publish",
        name=text_of(options.get("siteName")),
        home=text_of(options.get("indexFile")),
        logo=text_of(options.get("logo")),
        favicon=next((name for name in _FAVICONS if (root / name).is_file()), ""),
        order=texts_of(options.get("navigationOrdering")),
        strict_line_breaks=options.get("strictLineBreaks") is True,
    )
    included = texts_of(choice.get("included"))
    if options or included or not marked(headers, "publish"):
        site.folders = {path.strip("/") or ".": True for path in included or ["."]}
        site.folders |= {path.strip("/") or ".": False for path in texts_of(choice.get("excluded"))}
    site.notices.append(
        "Publish keeps its list of published notes, and any password, on its server; "
        "compare the notes above with your old site"
    )
    if options.get("navigationHiddenItems"):
        site.notices.append("notes that Publish hid from its navigation are listed in ours")
    site.notices += [
        f"{name} is written for Publish's pages, and is not used"
        for name in ("publish.css", "publish.js")
        if (root / name).is_file()
    ]
    return site


def from_digital_garden(root: Path, headers: Headers) -> OldSite | None:
    options = read_json(root / ".obsidian/plugins/digitalgarden/data.json")
    if not (options or marked(headers, "dg-publish")):
        return None
    site = OldSite(
        tool="Digital Garden",
        addresses="digital-garden",
        name=text_of(options.get("siteName")),
        language=text_of(options.get("mainLanguage")),
        url=text_of(options.get("gardenBaseUrl")),
        home=next(iter(marked(headers, "dg-home")), ""),
        logo=text_of(options.get("logoPath")),
        favicon=text_of(options.get("faviconPath")),
        order=[*marked(headers, "dg-pinned")],
        publish_key="dg-publish",
    )
    if options.get("pathRewriteRules") or options.get("slugifyEnabled") is False:
        site.notices.append(
            "the plugin's path rules or slug setting gave notes other addresses than its usual "
            "ones; list those under `redirects:`"
        )
    if options.get("customFilters"):
        site.notices.append(
            "the plugin's custom filters are not applied: text that they removed would be published"
        )
    return site
