"""Dataview's language: query types, sources, data commands and expressions."""

import pytest
from support import THREE_SEATS, Town, note, only, shared

from teaparty_site.graph.links import Links
from teaparty_site.query.results import Failure
from teaparty_site.query.run import run_dataview, run_inline
from teaparty_site.query.values import Link, text_of
from teaparty_site.query.vault import Vault

CHORES = """# Kitchen
- [ ] wash up
    - [x] cups
    - [ ] pots [urgent:: true]
    - use hot water
- [x] buy milk #shop
"""
NOTES = {
    "home.md": note("best: '[[assam]]'\nwhere: porch\nshelf: {top: 3}", "[[assam]] [[mate]]"),
    "teas/assam.md": note(
        "tags: [tea/black]\nprice: 4\nkind: leaf\nbought: 2026-01-10\nwith: [milk, sugar]",
        "Brew Time:: 4 minutes\n评分:: 5\n[🍵:: hot]\n[[home]]",
    ),
    "teas/green/sencha.md": note("tags: [tea/green]\nprice: 9\nkind: leaf\nbought: 2025-11-05"),
    "teas.md": note("created: 2026-01-01", "[[nowhere]]"),
    "mate.md": note("tags: [草药]\nprice: 4\nkind: herb\nwith: []", "[[assam]]"),
    "chores.md": CHORES,
}


def vault_of(folder, files, seat="k", policy=THREE_SEATS):
    return Vault(Links(Town(folder, files, policy).view(seat)))


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    return vault_of(tmp_path_factory.mktemp("teas"), NOTES)


def result_of(vault, query):
    result = run_dataview(vault, query, "home.md")
    assert not isinstance(result, Failure), result
    return result


def rows_of(vault, query):
    rows = result_of(vault, query).groups[0].rows
    return "; ".join(" | ".join(map(text_of, row.cells)) for row in rows)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("LIST", "chores; home; mate; teas; assam; sencha"),
        ("LIST FROM #tea", "assam; sencha"),
        ("list from #Tea/green or #草药", "mate; sencha"),
        ("LIST FROM #te", ""),
        ('LIST FROM "teas"', "assam; sencha"),
        ('LIST FROM "teas.md"', "teas"),
        ('LIST FROM "teas/assam"', "assam"),
        ('LIST FROM #tea and -"teas/green"', "assam"),
        ("LIST FROM !#tea/black AND (#tea OR #草药)", "mate; sencha"),
        ("LIST FROM [[assam]]", "home; mate"),
        ("LIST FROM [[]]", "assam"),
        ("LIST FROM [[#]]", "assam"),
        ("LIST FROM [[nowhere]]", "teas"),
        ("LIST FROM outgoing([[home]])", "mate; assam"),
        ("LIST price FROM #tea", "assam | 4; sencha | 9"),
        ("LIST WITHOUT ID price FROM #tea", "4; 9"),
        ("LIST WITHOUT ID FROM #tea", "assam; sencha"),
        ("LIST // all\nWHERE price // priced\nWHERE price < 5", "mate; assam"),
        ("LIST WHERE price SORT price DESC, file.name ASCENDING", "sencha; assam; mate"),
        ("LIST WHERE price LIMIT 2 SORT file.name", "assam; mate"),
        ("LIST WHERE file = this.file", "home"),
        ("LIST WHERE contains(file.outlinks, this.file.link)", "assam"),
        ("LIST WHERE date(2026-01-03) - file.ctime <= dur(3 days)", "teas"),
        ("LIST WHERE bought.year = 2025", "sencha"),
        ("LIST WHERE kind GROUP BY kind", "herb; leaf"),
        ("LIST rows.file.link WHERE kind GROUP BY kind", "herb | mate; leaf | assam, sencha"),
        ('LIST WITHOUT ID length(rows) + " " + key FROM #tea GROUP BY kind', "2 leaf"),
        ("TABLE sum(rows.price) WHERE price GROUP BY (price > 5) AS dear WHERE !dear", "false | 8"),
        ("TABLE length(rows) WHERE kind GROUP BY kind GROUP BY true", "true | 2"),
        ("TABLE with WHERE price FLATTEN with", "assam | milk; assam | sugar; sencha | "),
        ("TABLE T.text FLATTEN file.tasks AS T WHERE T.urgent", "chores | pots [urgent:: true]"),
        ("TABLE brew-time, 评分, 🍵 FROM #tea/black", "assam | 4 minutes | 5 | hot"),
        ("TABLE sort(with)[0], desc, from-date FROM #tea/black", "assam | milk |  | "),
        ("CALENDAR bought GROUP BY kind", "2025-11-05 | sencha; 2026-01-10 | assam"),
    ],
)
def test_a_query_gives_its_rows(vault, query, rows):
    assert rows_of(vault, query) == rows


def test_a_column_is_named_as_typed_or_by_as(vault):
    query = 'TABLE (price + 1) * 2, kind AS 种类, file.folder as "Kept in"'
    assert result_of(vault, query).columns == ["File", "(price + 1) * 2", "种类", "Kept in"]
    assert result_of(vault, "TABLE rows.price GROUP BY kind").columns == ["kind", "rows.price"]


def outline(rows):
    return [(row.cells[0], row.cells[1].split()[0], *outline(row.children)) for row in rows]


def test_a_task_brings_its_children_and_is_shown_once(vault):
    washing = (" ", "wash", ("x", "cups"), (" ", "pots"), (None, "use"))
    for query, tasks in {
        "TASK": [washing, ("x", "buy")],
        "TASK WHERE !completed": [washing],
        "TASK WHERE urgent": [(" ", "pots")],
        'TASK WHERE contains(tags, "#shop") AND file.name = "chores"': [("x", "buy")],
    }.items():
        assert outline(result_of(vault, query).groups[0].rows) == tasks


def test_tasks_are_grouped(vault):
    result = result_of(vault, "TASK WHERE completed GROUP BY file.link")
    assert result.grouped_by == "file.link"
    assert [(group.label, len(group.rows)) for group in result.groups] == [(Link("chores.md"), 2)]


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("1 + 2 * 3 - -4 / 8", "7.5"),
        ("-7 % 4", "-3"),
        ("1 / 0", ""),
        ("missing + 1", ""),
        ('"ab" * 2 + 1', "abab1"),
        (r'"a \"b\" \d // c"', r'a "b" \d // c'),
        ("[[1, 2],[3, 4]][1][0]", "3"),
        ("([1] + [2])[5]", ""),
        ('{ a: 1, "b c": 2 }["b c"]', "2"),
        ("map([1, 2], (x) => map([10], (y) => x + y))", "11, 12"),
        ("true or true and false", "false"),
        ('!0 & !"" & ![] & !{} & !null & !dur(0 s)', "true"),
        ("null <= date(2020-01-01)", "true"),
        ('"a" = "A"', "false"),
        ("this.file.name + this.shelf.top", "home3"),
        ('row["where"]', "porch"),
        ("[[assam]].price + best.price", "8"),
        ("[[assam|other words]] = best", "true"),
        ("[[]].file.name", "home"),
        ("[[nowhere]].file.name", ""),
        ('"see " + best', "see [[teas/assam.md|assam]]"),
        ("date(2026-01-31) + dur(1 month)", "2026-02-28"),
        ("date(2026-01-01T20:17) - dur(1 s, 2 m 3h)", "2026-01-01 17:14:59"),
        ("[[assam]].bought - [[sencha]].bought", "2 months, 5 days"),
        ("([[assam]].bought - [[sencha]].bought).days", "66"),
        ("date(2026-03-01) - date(2026-02-01) < dur(29 days)", "true"),
        ("2 * dur(3 h) / 4 - dur(30 min)", "1 hour"),
        ("date(tomorrow) - date(yesterday)", "2 days"),
        ("date(start-of-week).weekday + date(soy).month", "2"),
        ("date(2026-03-18).weekyear", "12"),
    ],
)
def test_an_inline_query_gives_its_value(vault, expression, text):
    assert text_of(run_inline(vault, expression, "home.md").groups[0].rows[0].cells[0]) == text


@pytest.mark.parametrize(
    ("query", "words", "line"),
    [
        ("SELECT price", "start with TABLE", 1),
        ("", "start with TABLE", 1),
        ("LIST\nWHERE price >", "ends too soon", 2),
        ("TABLE price，kind", "plain commas", 1),
        ("LIST\nWHERE price\nFROM #tea", "FROM once", 3),
        ("LIST\n\nWHERE lenght(with)", "length", 3),
        ('LIST\nLIMIT "few"', "needs a number", 2),
        ("CALENDAR price", "is not a date", 0),
        ("LIST " + "!" * 5000 + "1", "nested too deeply", 0),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_explained(vault, query, words, line):
    failure = run_dataview(vault, query, "home.md")
    assert words in failure.problem + failure.remedy
    assert failure.line == line


def test_a_row_with_an_error_is_left_out(vault):
    assert rows_of(vault, "LIST WITHOUT ID x * 2 FROM #草药 FLATTEN [1, {}, 3] AS x") == "2; 6"
    assert "cannot take" in run_dataview(vault, "LIST [1] * 2", "home.md").problem


@pytest.mark.parametrize(
    "query",
    [
        "LIST" + " FLATTEN [1, 2, 3, 4, 5, 6, 7, 8, 9] AS n" * 12,
        'LIST "tea" * 99999999999',
        'LIST FLATTEN "tea" AS a' + " FLATTEN a + a AS a" * 60,
        "LIST a" + " FLATTEN list([a, a]) AS a" * 60,
    ],
    ids=["rows", "repeated text", "doubled text", "nested lists"],
)
def test_a_runaway_query_ends_at_the_limit_on_work(vault, query):
    assert "steps" in run_dataview(vault, query, "home.md").problem


def test_a_hidden_note_changes_no_result(tmp_path):
    files = {"home.md": shared("cost:: 1\n[[gift]]")}
    more = files | {"gift.md": only("k", "cost:: 50\n[[home]]\n- [ ] wrap it")}
    without, hidden = (vault_of(tmp_path / str(len(f)), f, "home") for f in (files, more))
    total = "LIST WITHOUT ID sum(rows.cost) GROUP BY true"
    for query in total, "TASK", "LIST [[gift]].cost", "LIST FROM [[]]", "LIST FROM [[gift]]":
        assert result_of(hidden, query) == result_of(without, query)
    assert rows_of(hidden, total) == "1"
    assert rows_of(vault_of(tmp_path / "owner", more), total) == "51"
