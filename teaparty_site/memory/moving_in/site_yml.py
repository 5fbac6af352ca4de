"""The text of the `site.yml` that `init --site-only` writes."""

from collections.abc import Sequence

from teaparty_site.memory.moving_in.old_site import OldSite
from teaparty_site.starter import scalar

_COMMENTS = {
    "top": (
        "The settings of this site. This file is never published.",
        "本站的设置。此文件不会被发布。",
    ),
    "public": (
        "A note is public if its header says `publish: true`, or a rule here covers it.\n"
        "# A rule behind `#` is off. `teaparty init --site-only --publish` turns it on.",
        "笔记头写有 `publish: true`，或被这里的规则覆盖的笔记才会公开。\n"
        "# 以 `#` 开头的规则未启用；运行 `teaparty init --site-only --publish` 即可启用。",
    ),
    "seats": (
        "Two sites are built: the public one, and your own with every note.",
        "会生成两个站点：公开站点，以及包含全部笔记的私人站点。",
    ),
    "exclude": ("Files that are not read at all.", "完全不读取的文件。"),
    "deny": (
        "These had a password on the old site, so they are never public.",
        "这些笔记在旧站点上有密码，因此永不公开。",
    ),
    "old_addresses": ("The old site's addresses redirect here.", "旧站点的地址会跳转到新地址。"),
    "theme": ("Every site shows these, the public one too.", "每个站点都会显示，包括公开站点。"),
    "order": ("These come first in the navigation.", "这些条目在导航中排在前面。"),
}


def opening_rules(site: OldSite, is_on: bool) -> str:
    """The lines that make notes public, as settings or as comments."""
    lines = [f"publish_key: {site.publish_key}"] if site.publish_key else []
    if site.folders:
        lines.append("folders:")
        for path, is_public in site.folders.items():
            rule = "visibility: public" if is_public else "publish: false"
            lines.append(f"  {scalar(path)}: {{{rule}}}")
        if site.folders.get("."):
            lines.append("  .teaparty: {visibility: private}")
    return "".join(f"{'' if is_on else '# '}{line}\n" for line in lines)


def site_yml(site: OldSite, owner: str, own_home: str, denied: Sequence[str]) -> str:
    """With its opening rules as comments."""

    def part(comment: str, text: str) -> str:
        return f"# {_COMMENTS[comment][site.language == 'zh']}\n{text}" if text else ""

    def pairs(indent: str, **values: str) -> str:
        return "".join(f"{indent}{key}: {scalar(text)}\n" for key, text in values.items() if text)

    def block(key: str, text: str) -> str:
        return f"{key}:\n{text}" if text else ""

    def items(texts: Sequence[str], form: str = "{}") -> str:
        return "".join(f"  - {form.format(scalar(text))}\n" for text in dict.fromkeys(texts))

    top = pairs("", name=site.name, language=site.language)
    top += "strict_line_breaks: true\n" if site.strict_line_breaks else ""
    seats = f"owner: {scalar(owner)}\nseats:\n"
    seats += block("  public", pairs("    ", home=site.home, url=site.url))
    seats += (
        block(f"  {scalar(owner)}", pairs("    ", home=own_home)) or f"  {scalar(owner)}: {{}}\n"
    )
    parts = [
        part("top", top),
        part("public", opening_rules(site, is_on=False)),
        part("exclude", block("exclude", items(site.exclude))),
        part("deny", block("deny", items(denied, "{{path: {}, seats: [public]}}"))),
        part("seats", seats),
        part("old_addresses", pairs("", old_addresses=site.addresses)),
        part("theme", block("theme", pairs("  ", logo=site.logo, favicon=site.favicon))),
        part("order", block("order", items(site.order))),
    ]
    return "\n".join(filter(None, parts))
