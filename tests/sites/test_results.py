"""The results of queries on a page."""

import re

import pytest
from support import SITE_YML, THREE_SEATS, note, only, public

from teaparty_site.base import limits
from teaparty_site.preview.sites import Sites

OPEN = THREE_SEATS + 'properties: "*"\n'


def fence(language, code):
    return f"```{language}\n{code}\n```\n"


def base(view="type: table", formula="1"):
    views = f"views:\n  - {{name: Teas, order: [file.name, price, formula.f], {view}}}"
    return f'filters: file.inFolder("t")\nformulas:\n  f: |-\n    {formula}\n{views}'


def tea(header, body=""):
    return note(f"visibility: public\n{header}", body)


def shown(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def test_each_seat_gets_its_own_rows_and_sums_and_rows_make_no_backlinks(town):
    page = public(fence("base", base("type: table, summaries: {price: Sum}")))
    files = {SITE_YML: OPEN, "a.md": page, "t/Green.md": tea("price: 3")}
    without = town(files).site("public")
    workspace = town(files | {"t/Black.md": note("price: 40")})
    assert workspace.site("public") == without
    assert shown(without.body("a.md")).endswith("Green 3 1 Sum 3")
    own = workspace.site("k")
    assert shown(own.body("a.md")).endswith("Black 40 1 Green 3 1 Sum 43")
    assert not own.edges


def test_an_embedded_base_shows_the_named_view_for_the_embedding_note(town):
    views = "views:\n- {type: table, name: All}\n- {type: list, name: Mine, filters: maker == this}"
    files = {"Teas.base": views, "Li.md": "![[Teas.base#Mine]]", "Wu.md": "![[Teas.base#Mine]]"}
    site = town(files | {"Green.md": note('maker: "[[Li]]"')}).site("k")
    assert shown(site.body("Li.md")).endswith("Mine 1 result Green")
    assert shown(site.body("Wu.md")).endswith("Mine No results.")
    assert "<p><div" not in site.body("Li.md")
    assert re.findall('data-layout="(.*?)"', site.body("Teas.base")) == ["table", "list"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('"<b>*a*</b>"', "&lt;b&gt;*a*&lt;/b&gt;"),
        ("""html("<b onclick='x()' class='tp-header'>*a*</b><script>x()</script>")""", "<b>*a*</b>"),
        ("""html("<a href='javascript:x()'>a</a>")""", "a"),
        ('"https://tea.example/a"', '<a class="tp-external" href="https://tea.example/a" rel="noreferrer">https://tea.example/a</a>'),
        ('link("Green", "<i>")', '<a class="tp-link" href="../t/green/">&lt;i&gt;</a>'),
        ('"a[0](b)"', "a[0](b)"),
        ('link("Nowhere")', '<span class="tp-unresolved">Nowhere</span>'),
        ('image("javascript:x()")', ""),
        ('"a\ufdd8\ufdd70\ufdd1"', "a0"),
    ],
)  # fmt: skip
def test_a_value_stays_text(town, formula, expected):
    files = {"a.md": fence("base", base(formula=formula)), "t/Green.md": ""}
    cells = re.findall("<td[^>]*>(.*?)</td>", town(files).site("k").body("a.md"))
    assert cells[-1] == expected


@pytest.mark.parametrize("links", ["", "unresolved_links: redact\n"])
def test_a_hidden_target_in_a_cell_looks_like_a_missing_one(town, links):
    queries = fence("dataview", 'TABLE maker, remark FROM "t"') + fence("dataview", "TASK")
    files = {SITE_YML: OPEN + links, "a.md": public(queries)}
    files["t/Green.md"] = tea(
        'maker: "[[Zhou]]"', "remark:: **ask** [[Zhou]] ![[Zhou]]\n\n- [ ] pay [[Zhou]]"
    )
    missing = town(files).site("public")
    workspace = town(files | {"Zhou.md": only("k", "Unpaid.")})
    assert workspace.site("public") == missing
    assert ("Zhou" in missing.body("a.md")) == (not links)
    own = workspace.site("k").body("a.md")
    assert own.count('href="../zhou/"') == 4 and "<strong>ask</strong>" in own


def test_cards_have_covers(town):
    files = {"a.md": fence("base", base("type: cards, image: note.cover")), "p.gif": b"GIF89a"}
    files |= {"t/A.md": note('cover: "https://tea.example/a.png"'), "t/B.md": note('cover: "#0a0"')}
    html = town(files | {"t/C.md": note('cover: "[[gone.png]]"')}).site("k").body("a.md")
    assert re.findall('<div class="tp-result__cover"(.*?)</div>', html) == [
        '><img src="https://tea.example/a.png" alt="" loading="lazy">',
        ' style="background:#0a0">',
        ">",
    ]


def test_a_calendar_puts_a_day_under_its_weekday(town):
    files = {"a.md": fence("dataview", "CALENDAR due"), "Pick.md": note("due: 2024-02-29")}
    html = town(files).site("k").body("a.md")
    days = [shown(day) for day in re.findall("<li.*?</li>", html)]
    assert "February 2024" in html and days[days.index("29 Pick") % 7] == "Thu"


def test_an_inline_query_stands_in_its_sentence(town):
    html = town({"a.md": note("cups: 2", "Pour `= this.cups * 2` cups.")}).site("k").body("a.md")
    assert html == '<p>Pour <span class="tp-value">4</span> cups.</p>'


def test_what_cannot_run_is_a_placeholder(town):
    text = fence("dataviewjs", "dv.span('<b>')") + fence("dataview", "TABLE (") + "After."
    html = town({"a.md": text}).site("k").body("a.md")
    assert html.count('class="tp-not-shown"') == 2 and "does not run scripts" in html
    assert "<b>" not in html and html.endswith("<p>After.</p>")


def test_a_result_says_how_many_rows_it_leaves_out(town, monkeypatch):
    monkeypatch.setattr(limits, "RESULT_ROWS", 2)
    files = {f"t/{name}.md": "" for name in "BCDEF"} | {"a.md": fence("dataview", 'LIST FROM "t"')}
    html = town(files).site("k").body("a.md")
    assert shown(html) == "5 results B C 3 more do not fit on this page."


def test_a_preview_shows_an_edit_to_another_note(town):
    workspace = town({"a.md": fence("dataview", 'LIST leaf FROM "t"'), "t/B.md": "leaf:: sencha"})
    sites = Sites(workspace.root)
    assert b"sencha" in sites.answer("k", "/a/").body
    workspace.write({"t/B.md": "leaf:: matcha powder"})
    sites.reload()
    assert b"matcha powder" in sites.answer("k", "/a/").body
