"""`teaparty query`, and the date that queries get."""

import json

import pytest
from support import THREE_SEATS, files_in, note, public

from teaparty_site.build.rendering import Rendering
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.preview.sites import Sites

BASE = """filters: price > 0
views:
  - {type: table, name: All, order: [file.name, price], summaries: {price: Sum}}
  - {type: table, name: Dear, filters: price > 5, order: [price]}
"""
TEAS = {
    "Uji.md": note("publish: true\nprice: 3\nfrom: '[[Kyoto]]'\npicked: 2026-04-02", "- [ ] buy"),
    "Kyoto.md": public("![[Teas.base]]"),
    "Wuyi.md": note("price: 9"),
    "Teas.base": BASE,
}
POLICY = THREE_SEATS + 'properties: "*"\n'
DATED = {"a.md": public('Day `= dateformat(date(today), "yyyy/MM/dd")`.')}
MAY_20 = 1779235200


def ask(town, seat, *arguments):
    return json.loads(town.run("query", *arguments, "--seat", seat, "--json").stdout)


def test_each_seat_gets_its_own_rows_with_their_types(town):
    teas = town(TEAS, policy=POLICY)
    text = 'TABLE price, picked, row["from"] AS origin WHERE price SORT price'
    uji = ["[[Uji.md]]", 3, "2026-04-02", "[[Kyoto.md]]"]
    assert ask(teas, "k", text)["rows"] == [uji, ["[[Wuyi.md]]", 9, None, None]]
    assert ask(teas, "public", text) == {
        "columns": ["File", "price", "picked", "origin"],
        "rows": [uji],
    }
    assert "Wuyi" in teas.run("query", text, "--seat", "k").stdout
    assert ask(teas, "k", "TASK")["rows"] == [[" ", "buy", "[[Uji.md]]"]]
    assert ask(teas, "k", "= this.price * 2", "--this", "Wuyi")["rows"] == [[18]]


def test_a_base_gives_its_first_view_or_the_named_one(town):
    teas = town(TEAS, policy=POLICY)
    for seat, total in ("k", 12), ("public", 3):
        assert ask(teas, seat, "Teas.base")["summaries"][0]["value"] == total
    assert ask(teas, "k", "Teas.base", "--view", "Dear")["rows"] == [[9]]
    assert ask(teas, "public", "Teas.base#Dear")["rows"] == []
    assert teas.run("query", "Teas.base", "--view", "Cheap", "--seat", "k").exit_code == 1


@pytest.mark.parametrize("asked", [["Teas.base"], ["Taes.base"], ["= this", "--this", "Wuyi"]])
def test_a_hidden_base_or_note_is_like_a_missing_one(town, asked):
    teas = town(TEAS | {"Kyoto.md": public("No table.")}, policy=POLICY)
    assert teas.run("query", *asked, "--seat", "k").output != (
        hidden := teas.run("query", *asked, "--seat", "home").output
    )
    for path in ("Teas.base", "Wuyi.md"):
        (teas.root / path).unlink()
    missing = teas.run("query", *asked, "--seat", "home")
    assert (missing.exit_code, missing.output) == (1, hidden)


def test_a_query_that_cannot_be_read_says_why(town):
    result = town(TEAS).run("query", "TABLE price WHERE (", "--seat", "k")
    assert result.exit_code == 1 and "the query has no result" in result.stderr


def test_the_date_is_the_option_and_else_the_environments(town, monkeypatch):
    dated = town(DATED)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(MAY_20))
    assert ask(dated, "k", "= date(today)")["rows"] == [["2026-05-20"]]
    assert ask(dated, "k", "= date(today)", "--date", "2020-02-29")["rows"] == [["2020-02-29"]]
    assert dated.run("build", "--date", "2026-02-30").exit_code == 2
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "noon")
    assert "SOURCE_DATE_EPOCH is `noon`" in dated.run("build").stderr


def test_a_new_day_renders_only_the_sites_that_hold_a_query(town, tmp_path, monkeypatch):
    dated, out = (
        town({"a.md": note("title: A", '`= dateformat(date(today), "yyyy/MM/dd")`')}),
        tmp_path / "o",
    )
    rendered, start = [], Rendering.__init__

    def watched(rendering, output, sites):
        rendered.append([links.view.seat for links in sites])
        start(rendering, output, sites)

    monkeypatch.setattr(Rendering, "__init__", watched)
    for day in ("2026-05-20", "2026-05-20", "2026-05-21"):
        dated.run("build", "-o", out, "--no-index", "--date", day)
        assert day.replace("-", "/").encode() in files_in(out / "k")["a/index.html"]
    assert rendered == [["home", "k", "work_k", "public"], ["k"]]
    assert "stale-file" not in dated.run("check", "--site", out, "--seat", "k").output
    later = dated.run("check", "--site", out, "--seat", "k", "--date", "2026-05-22")
    assert "stale-file" in later.output
    assert dated.run("verify", "--seat", "k", "--date", "2001-01-01").exit_code == 0


def test_findings_are_not_kept_overnight(town):
    query = "```dataview\nLIST WHERE due = date(today)\n```"
    dated = town({"a.md": note("publish: true\ndue: 2026-05-21", query)})
    assert "hidden-property" not in dated.run("check", "--date", "2026-05-20").output
    assert "hidden-property" in dated.run("check", "--date", "2026-05-21").output


def test_a_preview_and_an_agent_follow_the_day(town, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(MAY_20))
    root = town(DATED).root
    sites, actor = Sites(root), ActingSeat(root, "k")
    assert b"2026/05/20" in sites.answer("k", "/a/").body
    assert actor.view().settings.today == "2026-05-20" and not sites.is_from_another_day()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(MAY_20 + 86_400))
    assert sites.is_from_another_day() and sites.reload()
    assert b"2026/05/21" in sites.answer("k", "/a/").body
    assert actor.view().settings.today == "2026-05-21"


def test_no_size_or_line_number_betrays_a_hidden_passage(town):
    def measured(hidden, seat):
        made = town({"a.md": public(f"Tea.\n\n{hidden}- [ ] buy\n  - [ ] pay")})
        return ask(made, seat, "TABLE file.size, file.tasks")["rows"]

    hidden = "> [!private]\n> Resign.\n\n%%\nSoon.\n%%\n\n"
    assert measured(hidden, "public") == measured("", "public")
    assert measured(hidden, "k") != measured("", "k")
