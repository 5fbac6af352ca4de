"""Pages, links, policy and what agents read all come from one tree, and so they agree."""

import gc
import re

import pytest
from support import THREE_SEATS, note, only, shared

from teaparty_site.base.memory import collector_paused
from teaparty_site.notes import literals, parse, parser
from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.document import Dialect, Fence, Source
from teaparty_site.notes.render import document_of
from teaparty_site.notes.tables import read_tables
from teaparty_site.workspace.notes import read_note

FORMULA = '<span class="tp-math tp-math--display">{}</span>'


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("$$\na\n- b\n$$", f"<p>{FORMULA.format('a' + chr(10) + '- b')}</p>"),
        ("$$a\n=\n\n# b\n> c$$\nafter", FORMULA.format("a\n=\n\n# b\n&gt; c") + "<br />\nafter"),
        ("> $$\n> a\n>\n> + b\n> $$", FORMULA.format("a\n\n+ b") + "</p>\n</blockquote>"),
        ("1. so $$\n   a\n   - b\n   $$\n2. c", "so " + FORMULA.format("a\n- b") + "</li>\n<li>c"),
        ("```\n$$\n```\n\n- a\n\n```\n$$\n```", "<li>a</li>"),
        ("- x\n\n      $$\n      a\n\n      $$", "<code>$$\na\n\n$$\n</code>"),
        ("costs $$\n\n- a\n\nor $$", "<li>a</li>"),
        ("> [!quote] ## Title", '<p class="tp-callout__title">Title</p>'),
        ("> [!side note]\n> a", 'data-callout="side-note"><p class="tp-callout__title">Side note'),
        ("> [!faq|wide] a\n> ---\n> b", 'data-callout-type="faq" data-callout-metadata="wide"'),
        ("+ a\n!!! tip\n    b\n+ c", "</ul>\n<div"),
        ("- a\n\n<!-- -->\n\n- b", "</ul>\n\n<ul>"),
        ('<div class="cols">\n\n**a**', "<div>\n<p><strong>a</strong></p>\n</div>"),
        ("`[[` and `]]`", "<code>[[</code> and <code>]]</code>"),
        ("<code>[[a]] #b</code>", "<code>[[a]] #b</code>"),
        ("a <svg>\n\nhidden [[x]]\n\n</svg> b", "<p>a </p>\n<p></p>"),
    ],
)
def test_it_is_drawn_as_meant(town, text, html):
    workspace = town({"a.md": text})
    assert html in workspace.site("k").body("a.md")
    assert workspace.findings() == []


@pytest.mark.parametrize(
    ("block", "shown"),
    [
        ("```\ncode\n```\n^c", "<code>code"),
        ("```\ncode\n```\n\n^c", "<code>code"),
        ("$$\n- code\n$$\n\n^c", "- code</span>"),
        ("| code |\n|-|\n| b |\n^c", "<td>b</td>\n</tr>\n</tbody>"),
        ("> [!tip]\n> code\n\n^c", "tp-callout"),
        ("- Intro\n  - code[^n] ^c\n- Intro\n\n[^n]: foot", "foot"),
    ],
)
def test_a_block_name_stands_for_the_block_above_it(town, block, shown):
    body = town({"K.md": f"Intro.\n\n{block}", "a.md": "![[K#^c]]"}).site("k").body("a.md")
    assert shown in body and "Intro" not in body


@pytest.mark.parametrize(
    ("target", "fragment", "lands"),
    [
        ('<a name="spot"></a>', "spot", "spot"),
        ('<p id="Spot">a</p>', "Spot", "Spot"),
        ('<h2 id="spot">Heat</h2>', "spot", "spot"),
        ("## Uses [[Clay|red clay]]", "Uses Clay red clay", "uses-red-clay"),
        ("## Uses [[Clay|red clay]]", "Uses red clay", "uses-red-clay"),
        ("## Firing ^f1", "Firing f1", "firing"),
        ("## The `kiln` log", "The `kiln` log", "the-kiln-log"),
        ("## Heat[^1]\n\n[^1]: a", "heat1", "heat"),
        ("## Name {#own}", "own", "own"),
        ("## Name {#own}", "name-own", "own"),
        ("## Name {#own}\n## Own", "Name", "name-own"),
    ],
)
def test_a_link_lands(town, target, fragment, lands):
    workspace = town({"K.md": target, "Clay.md": "", "a.md": f"[[K#{fragment}]]"})
    site = workspace.site("k")
    assert f'href="../k/#{lands}"' in site.body("a.md")
    assert site.body("K.md").count(f' id="{lands}"') == 1
    assert workspace.findings() == []


def test_a_heading_is_listed_without_its_footnote_and_its_id():
    document = document_of("## Heat[^1]\n## Name {#own}\n## a<br>b\n\n[^1]: a", Dialect())
    assert [heading.text for heading in document.headings] == ["Heat", "Name", "a b"]
    assert all(f'{name}"' in document.html for name in document.ids)
    assert "{" not in document.html and set(document.ids) == {"heat1", "name-own", "ab"}


def test_an_ad_fence_is_a_callout_whose_links_comments_and_private_passages_count(town):
    text = "````ad-note\ntitle: **Kiln**\ncollapse: open\nSee [[b]] %% zq %%\n\n> [!private]\n> pay\n````"
    workspace = town({"a.md": shared(text + "\n```ad-private\nbonus\n```"), "b.md": shared()})
    mine, theirs = workspace.site("k"), workspace.site("home")
    assert re.search(r"<details [^>]* open><summary[^>]*><strong>Kiln", theirs.body("a.md"))
    assert ("a.md", "b.md", "link") in theirs.edges and "zq" not in mine.text
    for word in ("pay", "bonus"):
        assert word in mine.body("a.md") and word not in theirs.body("a.md")


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("#2024-01 #1984 #-", ["2024-01"]),
        ("#हिन्दी, #น้ำชา", ["हिन्दी", "น้ำชา"]),
        ("[#a](b) `c`#d", []),
    ],
)
def test_tags(text, tags):
    assert document_of(text, Dialect()).tags == tags


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_long_journal_of_comments_with_backticks_is_whole_and_parsed_a_few_times(
    monkeypatch, gap
):
    parses = []
    monkeypatch.setattr(parse, "library_tree", lambda t: parses.append(1) or parser.library_tree(t))
    days = (f"Day {n} {'tea ' * 170} %% zq ` %% `%% kept`" for n in range(365))
    source, problems = cut_comments(Source(gap.join(days)))
    assert not problems and "zq" not in source.text and source.text.count("%% kept") == 365
    assert len(parses) == 2


EXAMPLE = "- ````md\n  ```yaml\n  {}\n  ```\n  ````\n"


@pytest.mark.parametrize("own", ["", "```yaml\nproject: {owner_seats: [k]}\n```\n"])
def test_a_quoted_example_is_no_policy(town, own):
    protocol = own + EXAMPLE.format("access: {read: [home]}")
    workspace = town({"projects/a/.teaparty/protocol.md": protocol, "projects/a/map.md": "a"})
    assert workspace.readers("projects/a/map.md") == {"k"} and workspace.findings() == []
    workspace.write({"projects/a/.teaparty/protocol.md": "```yaml\naccess: {read: [home]}\n```"})
    assert workspace.readers("projects/a/map.md") == {"home"}


def test_a_policy_inside_a_list_withholds_the_project_and_says_why(town):
    protocol = "- ```yaml\n  access: {read: [home]}\n  ```"
    workspace = town({"projects/a/.teaparty/protocol.md": protocol, "projects/a/map.md": "a"})
    assert workspace.readers("projects/a/map.md") == set()
    assert [finding.line for finding in workspace.findings("unclear-access")] == [2]


def test_a_quoted_example_binds_no_seat(town, monkeypatch):
    binding = "bindings: [{{principal: p, device: d, seat: {}}}]"
    text = EXAMPLE.format(binding.format("k")) + f"\n```yaml\n{binding.format('home')}\n```"
    monkeypatch.setenv("TEAPARTY_PRINCIPAL", "p")
    monkeypatch.setenv("TEAPARTY_DEVICE", "d")
    assert town({".teaparty/protocol/identity.md": text}).run("whoami").stdout.startswith("home")


@pytest.mark.parametrize(
    "text",
    [
        note('visibility: shared\ntitle: "See [[Quokka [draft] list]]"'),
        shared("$a`b$ [[Quokka [draft] list]] $c`d$"),
        shared("[see [[Quokka [draft] list]]](https://e.org) ![ [[Quokka [draft] list]] ](https://e.org/a.png)"),
        shared("| a |\n|-|\n| \\| `b` [c](<Quokka [draft] list.md>) |"),
        shared("- [c]: <Quokka [draft] list.md>\n\n[c]"),
    ],
)  # fmt: skip
def test_a_name_is_redacted_everywhere(town, text):
    files = {"a.md": text, "Quokka [draft] list.md": only("k", "resign")}
    workspace = town(files, policy=THREE_SEATS + "unresolved_links: redact")
    assert "Quokka" in workspace.site("k").text
    assert "Quokka" not in workspace.site("home").text
    assert "Quokka" not in workspace.run("grep", ".", "--seat", "home").output


def test_tables_are_read_as_the_page_shows_them():
    table = "| lane | b |\n|-|-|\n| {} | [[x|y]] |\n"
    indented = "".join(f"    {line}\n" for line in table.format("code").splitlines())
    [found] = read_tables(f"```\n```text\n```\n\n{table.format('real')}\n{indented}")
    assert [row.cells for row in found.rows] == [("real", "[[x|y]]")]


def test_a_query_waits_for_its_reader():
    document = document_of("a\n\n> ```dataview\n> LIST\n> ```", Dialect())
    assert document.fences == (Fence("dataview", "LIST\n", 3),) and "LIST" not in document.html


def test_comments_beside_code_spans_are_cut_without_parsing(monkeypatch):
    monkeypatch.setattr(parse, "parse", None)
    text = "ID: `a` %% one %%\n\n%% two `b` %%\n`c`\n\n```\nd\n```"
    assert cut_comments(Source(text))[0].text == "ID: `a` \n\n`c`\n\n```\nd\n```"


@pytest.mark.parametrize("text", ["`a\nX\nb`", "~~~\n\nX", "`a X\n$$\n\n$$\nb`", "`\0``\n\nX"])
def test_code_is_found_across_lines(text):
    place = text.index("X"), text.index("X") + 1
    assert literals.in_code(text, [place]) == {place}


def test_indented_code_and_math_shield_nothing():
    assert literals.in_code("`a` $b$\n\n    c", [(2, 2), (6, 6), (14, 14)]) == {(2, 2)}


@pytest.mark.parametrize("depth", [300, 100_000])
def test_spans_that_nest_without_end_are_shown_as_their_words(depth):
    assert "tea" in document_of("*a " * depth + "tea" + "*" * depth, Dialect()).text


def test_parsing_leaves_none_of_the_librarys_nodes_behind():
    def nodes():
        gc.collect()
        return sum(type(one).__name__ == "AstNode" for one in gc.get_objects())

    before = nodes()
    document_of(
        "# a\n\n> - *b* http://c.d，e ![f](g)\n\n|h|\n|-|\n\ni <svg>`j` [k](l)</svg>", Dialect()
    )
    assert nodes() == before
    parser.library_tree("a")
    assert nodes() > before


def test_a_note_is_freed_without_the_collector():
    """A build pauses the collector, so a cycle here would keep every note's tree in memory."""
    data = (
        b"---\ntitle: A [[b]]\nup: '[c](d)'\n---\n# *e* [[f]]\n\n%% g %% `h`[^1]\n\n[^1]: i\n\n"
        b"> [!private]\n> <b>j</b> [k:: l]\n\n|m|\n|-|\n\n```python\nn\n```\n"
    )

    def read():
        return read_note("a.md", data, (), False).without((), Dialect()).document

    read()  # imports leave cycles of their own
    with collector_paused():
        gc.collect()
        assert "<b>j</b>" in read().html
        assert gc.collect() == 0
    assert gc.isenabled()


def test_only_an_address_on_the_web_is_percent_encoded(town):
    body = (
        town({"a.md": "![[茶.png]] ![](https://e.org/茶.png)", "茶.png": b"p"})
        .site("k")
        .body("a.md")
    )
    assert 'src="../-/files/' in body and 'src="https://e.org/%E8%8C%B6.png"' in body


@pytest.mark.parametrize(
    "text", ["> [!tip] a\n> b\n> ## H\n> tea", "- a\n  ## H\n- tea", "> [!tip] <h2>H</h2>\n> tea"]
)
def test_a_section_may_begin_inside_a_callout_or_a_list(town, text):
    assert "tea" in town({"K.md": text, "a.md": "![[K#H]]"}).site("k").body("a.md")


@pytest.mark.parametrize("tag", ["<div>", "</div>", "<table>"])
def test_raw_tags_do_not_move_the_end_of_a_callout(tag):
    html = document_of(f"> [!tip]\n> {tag}\n>\n> in\n\nout", Dialect()).html
    assert html.endswith("</div>\n<p>out</p>\n") and "<p>in</p>" in html
