"""`check` says what a site loses."""

from collections import Counter

import pytest
from support import THREE_SEATS, note, public

from teaparty_site.checks import hidden_properties
from teaparty_site.query import run

BASE = "filters: file.hasLink(this.file)\nviews:\n  - {type: table, name: All}\n"


def fence(language, code):
    return f"```{language}\n{code}\n```\n"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (fence("dataviewjs", "dv.list([])"), 4, "scripts are never run"),
        ("Tea.\n\nSo `$= dv.current()`.", 6, "scripts are never run"),
        (fence("dataview", "LIST\nFROM #tea\nWHERE )"), 7, "this query is not shown"),
        (fence("base", "views:\n  - {type: orrery, name: Sky}"), None, "orrery"),
        ("Tea.\n\n![[b.base#None]]", 6, "b.base#None"),
        (fence("tasks", "not done"), 4, "`tasks` block"),
        ("- a\n\n  ~~~query\n  tag:#tea\n  ~~~", 6, "`query` block"),
    ],
)
def test_each_loss_is_reported_once_with_its_line_and_reason(town, text, line, words):
    [found] = town({"a.md": public(text), "b.base": BASE}).findings("not-shown")
    assert (found.path, found.line, found.level) == ("a.md", line or found.line, "warn")
    assert words in found.message


def test_code_and_queries_that_run_are_not_reported(town):
    text = fence("python", "1") + fence("dataview", "LIST") + "````md\n```tasks\n```\n````\n"
    assert town({"a.md": public(text + "![[b.base#All]]"), "b.base": BASE}).findings() == []


def test_a_query_that_is_empty_for_want_of_a_property_names_it_and_the_seats(town):
    files = {
        "Uji.md": note("publish: true\nprice: 3\ncolour: green"),
        "Wuyi.md": note("roast: dark"),
        "a.md": public(fence("dataview", "TABLE colour WHERE price")),
        "none.md": public(fence("dataview", "LIST WHERE price > 100")),
        "hidden note.md": public(fence("dataview", "LIST WHERE roast")),
    }
    [found] = town(files).findings("hidden-property")
    assert (found.path, found.line) == ("a.md", 4)
    assert found.message.startswith("for home, work_k, public,")
    assert found.message.endswith("`price`")
    assert (
        town(files, policy=THREE_SEATS + "properties: [price, roast]\n").findings("hidden-property")
        == []
    )


def test_a_link_in_an_unseen_property_is_named_too(town):
    files = {"Uji.md": note("publish: true\nshop: '[[a]]'"), "a.md": public("![[b.base]]")}
    [found] = town(files | {"b.base": BASE}).findings("hidden-property")
    assert found.path == "b.base" and "`shop`" in found.message


@pytest.mark.parametrize("options", [[], ["--strict"]])
def test_a_build_runs_each_query_once_for_each_seat(town, monkeypatch, options):
    runs, answers = Counter(), run._answers

    def counted(vault, fence, this, view_name):
        runs[vault.view.seat, fence.code, this] += 1
        return answers(vault, fence, this, view_name)

    monkeypatch.setattr(run, "_answers", counted)
    monkeypatch.setenv("TEAPARTY_JOBS", "1")
    files = {"a.md": public(fence("dataview", "LIST )") + "![[b.base]]"), "b.base": BASE}
    assert "not-shown" in town(files).run("build", "--no-index", *options).output
    assert set(runs.values()) == {1}


def test_a_strict_build_refuses_if_a_loss_counts_as_an_error(town):
    policy = THREE_SEATS + "checks: {not-shown: error}\n"
    lossy = town({"a.md": public(fence("dataview", "LIST )"))}, policy=policy)
    assert lossy.run("build", "--strict").exit_code == 1
    assert not (lossy.root / "site").exists()


def test_a_build_reports_the_queries_of_the_seats_it_builds_and_check_of_all(town):
    files = {"a.md": note("visibility: private\nowner: home", fence("dataview", "LIST )"))}
    run = town(files).run
    assert "not-shown" not in run("build", "--no-index", "--seat", "public").output
    assert "not-shown" in run("build", "--no-index", "--seat", "home").output
    assert "not-shown" not in run("build", "--no-index", "--seat", "public").output
    assert "not-shown" in run("check").output
    assert "not-shown" in run("build", "--no-index", "--seat", "public", "--strict").output


def test_a_function_is_not_tried_as_the_property_of_its_name(town, monkeypatch):
    tried = []
    monkeypatch.setattr(
        hidden_properties, "run_fence", lambda _, f, *rest: tried.append(f.code) or []
    )
    queries = fence("dataview", "LIST WHERE round(1) = 2") + fence("dataview", "LIST WHERE round")
    town({"Uji.md": note("publish: true\nround: 2"), "a.md": public(queries)}).findings()
    assert {code.strip() for code in tried} == {"LIST WHERE round"}
