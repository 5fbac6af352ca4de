"""Obsidian's and MkDocs' additions to Markdown, and raw HTML."""

import re

import pytest
from support import THREE_SEATS

from teaparty_site.notes.document import Dialect
from teaparty_site.notes.render import document_of

FILES = {"p.png": b"p", "s.mp3": b"s", "v.mp4": b"v", "d.pdf": b"d", "b.md": "", "x.canvas": "{}"}


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("> [!TIP] Hot\n> water", r'data-callout="tip"><p class="tp-callout__title">Hot</p>\s*<p>water'),
        ("> [!faq]- Why\n> > [!bug]+\n> > in", r"<details [^>]*\"question\">.*<details [^>]* open>.*in</p>\s*</details>\s*</details>"),
        ('!!! warning "Mind"\n\n    the **gap**\n\nafter', r'"warning">.*Mind.*<strong>gap</strong></p>\s*</div>\s*<p>after'),
        ("??? note\n    !!! tip\n        in", r'<details [^>]*"note">.*"tip">.*in'),
        ("```\n!!! note\n```", r"<code>!!! note"),
        ("==重点==在此", "<mark>重点</mark>"),
        ("a[^1] b^[inline]\n\n[^1]: foot", r'href="#fn-1".*id="fn-1">\s*<p>foot.*inline'),
        ("- [x] done\n- [ ] open", r'checked="".* done.*<input type="checkbox" disabled="" /> open'),
        ("```python\nimport a\n```", r'<span class="kn">import'),
        ("$$\na<b\n$$", r'tp-math--display">a&lt;b<'),
        ("```mermaid\nA-->B\n%% note\n```", r'tp-mermaid"><code>A--&gt;B\n%% note'),
        ("![[p.png|80x40]] ![cup|60](p.png)", r'width="80" height="40".*alt="cup" width="60"'),
        ("![[s.mp3]] ![[v.mp4]]", r"<audio controls[^>]*s\.mp3.*<video controls[^>]*v\.mp4"),
        ("![[d.pdf#page=3]]", r'<iframe src="[^"]*d\.pdf#page=3"'),
        ('<video controls src="v.mp4"></video>', r'<video[^>]* src="\.\./-/files/\w+-v\.mp4"'),
        ("#茶/绿茶", r'href="\.\./-/tags/茶/绿茶/"'),
        ("one\ntwo", "one<br />\ntwo"),
        ("[[x.canvas]]", "x.canvas"),
        ('<u style="color:red;position:fixed">x</u>', '<u style="color:red">x</u>'),
    ],
)  # fmt: skip
def test_it_renders_with_no_finding(town, text, pattern):
    workspace = town(FILES | {"a.md": text})
    assert re.search(pattern, workspace.site("k").body("a.md"), re.DOTALL)
    assert workspace.findings() == []


def test_line_breaks_can_be_strict(town):
    workspace = town({"a.md": "one\ntwo"}, policy=THREE_SEATS + "strict_line_breaks: true")
    assert workspace.site("k").body("a.md") == "<p>one\ntwo</p>"


def test_a_typed_relation_is_an_edge(town):
    site = town(
        {"a.md": "- depends_on [[b]]\n- ask Lin about [[b]]\n\nup:: [[b]]", "b.md": ""}
    ).site("k")
    assert {kind for _, _, kind in site.edges} == {"link", "depends_on", "up"}


@pytest.mark.parametrize(
    "attack",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "[x](javascript:alert(1)) <a href=' java\tscript:alert(1)'>x</a>",
        "[x](data:text/html,alert(1)) ![x](data:image/svg+xml,alert(1))",
        "<svg onload=alert(1)></svg> <iframe srcdoc='alert(1)'></iframe>",
        '<b title="[[b]]" onclick="alert(1)">x</b> <style>p{content:"alert"}</style>',
    ],
)
def test_raw_html_keeps_nothing_that_runs(town, attack):
    body = town(FILES | {"a.md": f"kept\n\n{attack}"}).site("k").body("a.md")
    assert "kept" in body and "alert" not in body


def test_an_svg_keeps_only_what_is_known_to_draw(town):
    text = '<text xml:space="preserve">a  <tspan dx="1">b</tspan><tspan>c</tspan></text>'
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:e="urn:editor" content="4412" e:id="4412">'
        f"<metadata>4412</metadata><novel>4412</novel><e:g>4412</e:g>{text}</svg>"
    )
    site = town({"a.md": "![[x.svg]]", "x.svg": svg}).site("k")
    [published] = (data for path, data in site.items() if path.endswith("x.svg"))
    assert published.decode() == f'<svg xmlns="http://www.w3.org/2000/svg">{text}</svg>'


def test_an_svg_keeps_its_drawing_and_loses_its_scripts(town):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"><script>alert(1)</script>'
        '<a href="javascript:alert(1)"><circle r="4"/><set attributeName="href" to="alert"/></a></svg>'
    )
    site = town({"a.md": "![[x.svg]]", "x.svg": svg}).site("k")
    [published] = (data for path, data in site.items() if path.endswith("x.svg"))
    assert b'<circle r="4"' in published and b"alert" not in published


@pytest.mark.parametrize(
    "text",
    ["hot<br>tea", "| hot<br/>tea |\n|-|", "hot<div>tea</div>", "<ul><li>h<b>o</b>t<li>tea</ul>"],
)
def test_words_that_html_sets_apart_are_apart_in_the_searched_text(text):
    assert document_of(text, Dialect()).text == "hot\ntea"
