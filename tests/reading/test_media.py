"""Pictures, players, diagrams and embeds in a note's text."""

import re

import pytest
from support import note, public

from teaparty_site.notes.diagram_links import linked_nodes
from teaparty_site.notes.document import Dialect
from teaparty_site.notes.render import document_of

PLAYER = "https://www.youtube-nocookie.com/embed/abcdefghijk?autoplay=1&amp;start="


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("![](https://www.youtube.com/watch?v=abcdefghijk)", f'data-player="{PLAYER}0"'),
        ("![Tea](https://youtu.be/abcdefghijk?t=1m30s)", f'{PLAYER}90"><b>Tea</b>'),
        ('<iframe src="//www.youtube.com/embed/abcdefghijk"></iframe>', f"{PLAYER}0"),
        ("![](https://vimeo.com/123)", "player.vimeo.com/video/123"),
        ("![](https://www.bilibili.com/video/BV1xx/)", "player.html?bvid=BV1xx"),
        ("![](https://twitter.com/tea/status/1)", 'href="https://twitter.com/tea/status/1"'),
        ("![cup](http://example.com/a.png)", 'a.png" rel="noreferrer">cup</a>'),
        ("[![cup](http://example.com/a.png)](https://example.com)", '"noreferrer">cup</a></p>'),
        ("![](https://example.com/a.mp4) <b>x</b>", 'preload="none"'),
    ],
)
def test_what_is_no_loadable_picture_waits_for_a_click(typed, shown):
    html = document_of(typed, Dialect()).html
    assert shown in html
    assert not re.search("<img|<iframe", html)


@pytest.mark.parametrize(
    ("diagram", "targets"),
    [
        ("Tea --> Cup\nclass Tea,Cup internal-link;", ["Tea", "Cup"]),
        ("A[Green tea] --> B((绿茶))-->C\nclass A,B,Z internal-link", ["Green tea", "绿茶"]),
        ('A["Tea (hot)"]:::internal-link --> B', ["Tea (hot)"]),
        ('A["⨳ tea"]\nclass "⨳ tea" internal-link', ["⨳ tea"]),
        ("A --> B\nclass A other", []),
    ],
)
def test_a_node_with_the_class_names_a_note(diagram, targets):
    assert [ref.target for ref in linked_nodes(f"graph TD\n{diagram}", 1).values()] == targets


def test_a_diagram_links_only_to_what_its_reader_may_read(town):
    diagram = {"a.md": public("```mermaid\ngraph TD\nPlan\nclass Plan internal-link\n```")}
    without = town(diagram).site("public")
    both = town(diagram | {"x/Plan.md": "secret"})
    assert both.site("public") == without
    assert re.search('data-node="Plan"><a [^>]*x/plan/', both.site("k").body("a.md"))


def test_a_fragment_and_a_notes_classes_are_kept(town):
    header = "visibility: public\ncssclasses: [wide, 'a\"b', tp-preview, 'cards %% hush %%']"
    text = "![[a.png#icon]] ![[d.pdf#page=2&height=400]]"
    site = town({"a.md": note(header, text), "a.png": b"x", "d.pdf": b"x"}).site("public")
    page = site.page("a.md")
    assert 'class="tp-body wide cards"' in page
    assert 'a.png#icon"' in page
    assert 'd.pdf#page=2" title="d.pdf" style="height:400px"' in page


@pytest.mark.parametrize("embed", ["![[N#Water]]", "![[N#Water|Water]]", "![[Water#Water]]"])
def test_an_embedded_section_has_its_heading_once(town, embed):
    files = {"a.md": embed} | dict.fromkeys(("N.md", "Water.md"), "## Water\nBoil.")
    words = re.sub("<.*?>", " ", town(files).site("k").body("a.md")).split()
    assert words.count("Water") == words.count("Boil.") == 1


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("|Tea|Heat|Time|\n|-|-|-|\n|Green|80|2|\n|Black|95||", "Green: 80, 2; Black: 95"),
        ("|Tea|\n|-|\n|Green|\n\nProse.", "Prose."),
        ("<table><tr><td>a</td><td>b</td></tr></table>\n\nProse.", "Prose."),
    ],
)
def test_an_excerpt_prefers_prose_to_a_table(text, opening):
    assert document_of(text, Dialect()).opening == opening


def test_a_backlinks_sentence_leaves_out_an_icons_file_name(town):
    files = {"a.md": "Open the [[b]] ![[gear.png#icon]] now.", "b.md": "x", "gear.png": b"x"}
    assert "Open the <mark>b</mark> now." in town(files).site("k").page("b.md")


def test_verify_knows_that_every_reader_gets_a_notes_classes_and_language(town):
    header = "visibility: public\ncssclasses: [wide]\nlang: zh\ntranslation_of: b\nmood: hidden"
    workspace = town({"a.md": note(header, "x"), "b.md": public("y")})
    assert workspace.run("verify").exit_code == 0
