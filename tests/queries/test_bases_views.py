"""A base's views select, sort, group and summarise the files of one seat."""

from datetime import date

import pytest
import yaml
from support import Town, note

from teaparty_site.graph.links import Links
from teaparty_site.query.bases import selection
from teaparty_site.query.run import run_base
from teaparty_site.query.values import Duration, Image, Link, text_of
from teaparty_site.query.vault import Vault

SHARED = "visibility: shared\ntags: [tea]\n"
FILES = {
    "Tea 2.md": note(SHARED + 'price: 2\nkind: green\nby: "[[Mei]]"\nday: 2026-01-01\nsold: true\ncover: "#aabbcc"'),
    "Tea 10.md": note(SHARED + 'price: 10\nkind: black\nby: ["[[Mei]]", "[[Bo]]"]\nday: 2026-01-04\nsold: false\ncover: https://a.example/t.png'),
    "Tea 3.md": note("tags: [tea]\nprice: 6\nkind: green\nby: Mei and Bo", "[[Bo]] [[Gone]]"),
    "Tea 4.md": note(SHARED),
    "Mei.md": note('visibility: shared\nlikes: ["[[Bo]]"]\nprice: "2"', "[[Tea 4]]"),
    "Bo.md": note("visibility: shared\nkind: green", "[[Bo]]"),
}  # fmt: skip


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    policy = "owner: k\nseats: {k: {}, work_k: {}, home: {properties: [price]}}\n"
    return Town(tmp_path_factory.mktemp("bases"), FILES, policy)


@pytest.fixture(scope="module")
def vault(town):
    return Vault(Links(town.view("k")))


def teas(vault, **view):
    base = {"filters": 'file.hasTag("tea")', "summaries": {"Twice": "values.sum() * 2"}}
    [result] = run_base(vault, yaml.dump(base | {"views": [view]}), "Mei.md")
    return result


def names(result):
    return [text_of(row.cells[0]) for group in result.groups for row in group.rows]


def test_rows_are_in_natural_order_and_empty_values_come_last(vault):
    assert names(teas(vault)) == ["Tea 2", "Tea 3", "Tea 4", "Tea 10"]
    rising = [{"property": "price", "direction": "ASC"}]
    assert names(teas(vault, sort=rising)) == ["Tea 2", "Tea 3", "Tea 10", "Tea 4"]
    two = [{"column": "note.kind", "direction": "DESC"}, {"property": "price", "direction": "DESC"}]
    assert names(teas(vault, sort=two, limit=3)) == ["Tea 3", "Tea 2", "Tea 10"]


def test_not_means_none_of_its_filters(vault):
    filters = {"or": ["price == 2", {"not": ["price > 8", 'kind == "green"']}]}
    assert names(teas(vault, filters=filters)) == ["Tea 2", "Tea 4"]


def test_each_group_has_its_summary(vault):
    group = {"property": "kind", "direction": "DESC"}
    result = teas(vault, order=["price"], groupBy=group, summaries={"note.price": "Sum"})
    found = [(group.label, group.summaries[0][1]) for group in result.groups]
    assert found == [("green", 8), ("black", 10), (None, 0)]
    assert (result.grouped_by, result.summaries) == ("kind", {0: ("Sum", 18)})


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("price", {"Average": 6, "Min": 2, "Max": 10, "Range": 8, "Median": 6, "Twice": 36}),
        ("price", {"Stddev": pytest.approx(3.266, abs=0.001), "Empty": 1, "Filled": 3}),
        ("day", {"Earliest": date(2026, 1, 1), "Latest": date(2026, 1, 4), "Range": Duration(0, 259_200)}),
        ("sold", {"Checked": 1, "Unchecked": 1}),
        ("kind", {"Unique": 2, "Average": None}),
    ],
)  # fmt: skip
def test_summaries(vault, column, expected):
    for name, value in expected.items():
        assert teas(vault, order=[column], summaries={column: name}).summaries[0] == (name, value)


def test_cards_have_covers(vault):
    rows = teas(vault, type="cards", image="note.cover").groups[0].rows
    assert [row.image for row in rows] == ["#aabbcc", None, None, Image("https://a.example/t.png")]
    assert rows[0].cells == [Link("Tea 2.md")]


def test_one_bad_view_leaves_the_others(vault):
    base = """formulas:
  a: formula.b
  b: formula.a
properties:
  price: {displayName: Cost}
display: {note.kind: Sort}
views:
  - {type: map, name: Where, order: [note.price, kind, file.name]}
  - {type: kanban, name: Board}
  - {type: list, name: Loop, order: [formula.a]}
"""
    where, board, loop = run_base(vault, base, "Mei.md")
    assert (where.kind, where.columns) == ("table", ["Cost", "Sort", "Name"])
    assert (board.name, board.line, "kanban" in board.problem) == ("Board", 9, True)
    assert (loop.line, "refers to itself" in loop.problem) == (3, True)
    assert run_base(vault, base, "Mei.md", "where") == [where]
    assert "`Where`" in run_base(vault, base, "Mei.md", "Were")[0].remedy


@pytest.mark.parametrize("base", ["views: [", "just words", "filters:\n  and:\n    - !sold\n"])
def test_unreadable_yaml_is_a_failure_with_a_line(vault, base):
    [failure] = run_base(vault, base, "Mei.md")
    assert failure.line and failure.remedy


def test_each_seat_sums_what_it_sees(town):
    def total(seat):
        result = teas(Vault(Links(town.view(seat))), order=["price"], summaries={"price": "Sum"})
        return len(names(result)), result.summaries[0][1]

    assert [total(seat) for seat in ("k", "home", "work_k")] == [(4, 18), (3, 12), (3, 0)]


@pytest.mark.parametrize(
    "condition",
    [
        "list(by).contains(this)",
        "by.contains(this)",
        "by.contains(this.file.name)",
        "list(by).containsAny(this.likes)",
        "by == this",
        "this.price == price",
        "kind == this.kind && price > 1",
        "file.hasLink(this.file) || this.file.hasLink(file)",
        "file.hasLink(this.file.links[1])",
        "file.links.contains(this.file)",
        "this.file.links.filter(file.links.contains(value)).unique().length > 0",
        "this.price && !file.hasLink(this)",
    ],
)
def test_narrowing_finds_the_rows_that_trying_every_file_finds(vault, condition):
    def rows(condition):
        base = yaml.dump({"filters": condition})
        return [names(run_base(vault, base, this)[0]) for this in FILES]

    assert rows(condition) == rows(f"if({condition}, true)")
    assert any(rows(condition))


def test_a_further_embed_tries_only_its_own_rows(vault, monkeypatch):
    base = "filters: {and: ['file.hasTag(\"tea\")', 'list(by).contains(this)']}"
    assert names(run_base(vault, base, "Mei.md")[0]) == ["Tea 2", "Tea 10"]
    tried, make = [], selection.BaseRow
    monkeypatch.setattr(
        selection, "BaseRow", lambda f, *rest: tried.append(f.path) or make(f, *rest)
    )
    assert names(run_base(vault, base, "Bo.md")[0]) == ["Tea 10"]
    assert tried == ["Tea 10.md"]
