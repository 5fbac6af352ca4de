"""What crawlers see, the headers, and a user's theme."""

from xml.etree import ElementTree

import pytest
from support import THREE_SEATS, note

POLICY = "name: A & B\nowner: k\nseats: {k: {}, public: {url: 'https://example.org/n'}}"
FILES = {
    "绿茶.md": note("publish: true\ndate: 2026-05-18", "# 绿 <茶>\n八十度 & [[b]]"),
    "b.md": "x",
}
ADDRESS = "https://example.org/n/%E7%BB%BF%E8%8C%B6/"


def test_the_public_site_can_be_found_and_followed(town):
    site = town(FILES, policy=POLICY).site("public")
    assert ADDRESS in ElementTree.fromstring(site["sitemap.xml"]).itertext()
    [entry] = ElementTree.fromstring(site["feed.xml"]).findall("{*}entry")
    assert [entry.findtext(f"{{*}}{tag}") for tag in ("title", "id", "updated", "summary")] == [
        *("绿 <茶>", ADDRESS, "2026-05-18T00:00:00Z", "八十度 & b")
    ]
    assert f"]({ADDRESS}): 八十度" in site["llms.txt"].decode()
    assert f'<meta property="og:url" content="{ADDRESS}">' in site.page("绿茶.md")
    assert "noindex" not in site.page("绿茶.md") + site["_headers"].decode()


def test_a_private_site_turns_crawlers_away(town):
    site = town(FILES, policy=POLICY).site("k")
    assert not {"sitemap.xml", "feed.xml", "llms.txt"} & site.keys()
    assert all(b"noindex" in data for path, data in site.items() if path.endswith(".html"))
    headers = site["_headers"].decode()
    assert "noindex" in headers and "! Access-Control-Allow-Origin" in headers
    assert "unsafe" not in headers.partition("script-src")[2].partition(";")[0]


def test_libraries_ship_only_where_a_readable_note_needs_them(town):
    workspace = town({"a.md": "$x^2$"})
    assert "-/assets/math/main.js" in workspace.site("k")
    assert not any("math" in path or "mermaid" in path for path in workspace.site("home"))


def test_a_users_theme_applies(town):
    theme = "theme: {logo: brand/logo.png, palette: {primary: Deep Orange}, custom_dir: .teaparty/theme}"
    override = (
        '{% extends "base.html" %}{% block footer %}<p>Foot of {{ page.title }}</p>{% endblock %}'
    )
    files = {"a.md": "text", "brand/logo.png": b"LOGO", "my.css": "p{color:red}"}
    files[".teaparty/theme/main.html"] = override
    site = town(files, policy=f"{THREE_SEATS}{theme}\nextra_css: [my.css]").site("k")
    page = site.page("a.md")
    for content in (b"LOGO", b"p{color:red}"):
        assert f'"../{next(path for path in site if site[path] == content)}"' in page
    assert "<p>Foot of a</p>" in page and "deep-orange" in page
    assert "tp-seat" in page and "noindex" in page


@pytest.mark.parametrize(
    ("theme", "message"),
    [
        ("{logo: gone.png}", "has no `gone.png`"),
        ("{logo: ../out.png}", "has no"),
        ("{custom_dir: .}", "nothing but the theme"),
        ("{custom_dir: broken}", "main.html:1"),
    ],
)
def test_a_wrong_theme_is_one_message(town, theme, message):
    files = {"a.md": "", "../out.png": "x", "broken/main.html": "{% oops %}"}
    result = town(files, policy=f"{THREE_SEATS}theme: {theme}").run("build")
    assert result.exit_code == 2 and message in result.stderr
