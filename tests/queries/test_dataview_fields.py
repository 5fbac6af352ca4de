"""Inline fields, list items and implicit fields, and how a page draws the first."""

from datetime import date, datetime

import pytest
from support import THREE_SEATS, note, only, shared

from teaparty_site.graph.links import Links
from teaparty_site.notes.document import Dialect, Fence
from teaparty_site.notes.render import document_of
from teaparty_site.query.dataview.fields import page
from teaparty_site.query.values import Duration, Link
from teaparty_site.query.vault import Vault


def row(town, seat="k", path="a.md"):
    vault = Vault(Links(town.view(seat)))
    return page(vault, vault.files[path])


def test_inline_values_have_types(town):
    expected = {
        "oolong, green": "oolong, green",
        "-80": -80,
        "2.4": 2.4,
        "true": True,
        "": None,
        "2031-04": date(2031, 4, 1),
        "2031-04-18T04:19:35.000+06:30": datetime(2031, 4, 18, 4, 19, 35),
        "2031-04-17 18:00": "2031-04-17 18:00",
        "2031-04-18T04:19[Asia/Tokyo]": datetime(2031, 4, 18, 4, 19),
        "2031-02-30": "2031-02-30",
        "6hr7min": Duration(0, 22_020),
        "2 years, 1 day": Duration(24, 86_400),
        "3 cups": "3 cups",
        "1, 2, 3": [1, 2, 3],
        '"a, b", "c"': ["a, b", "c"],
        "[[b|Bee]], [[none]]": [Link("b.md"), Link("none", False)],
        "see [[b]] and **more** `x`": "see [[b]] and **more** `x`",
        "https://example.com/a_b": "https://example.com/a_b",
    }
    body = "\n".join(f"key{n}:: {text}" for n, text in enumerate(expected))
    fields = row(town({"a.md": body, "b.md": ""}))
    assert {text: fields[f"key{n}"] for n, text in enumerate(expected)} == expected


def test_fields_are_found_in_prose_and_never_in_code(town):
    body = (
        "**Brew Time**:: 4\n茶叶:: 龙井\n\nA [mood:: calm (very)] day (with:: [[b]]) [🍵:: 2]\n\n"
        "> buy:: milk\n\n- buy:: lemon\n\n`[code:: 1]` (std::vector)\n\n```\nfenced:: 1\n```\n"
    )
    fields = dict(row(town({"a.md": body, "b.md": ""})))
    del fields["file"]
    assert fields == {
        **{"Brew Time": 4, "brew-time": 4, "茶叶": "龙井", "mood": "calm (very)"},
        **{"with": Link("b.md"), "🍵": 2, "buy": ["milk", "lemon"]},
    }


def test_tasks_have_their_fields(town):
    body = (
        "## Shop\n- [x] tea #errand [[b]] ✅2031-08-22 ^t1\n  - [-] tin [cost:: 3]\n"
        "    for it\n- plain\n- [ ] milk 🗓️ 2031-08-29\n"
    )
    fields = row(town({"a.md": body, "b.md": ""}))
    tea, tin, plain, milk = fields["file"]["lists"]
    assert fields["file"]["tasks"] == [tea, tin, milk]
    assert (tea["text"], tea["tags"]) == ("tea #errand [[b]] ✅2031-08-22", ["#errand"])
    assert (tea["completed"], tea["fullyCompleted"], tea["children"]) == (True, False, [tin])
    assert (tea["completion"], milk["due"]) == (date(2031, 8, 22), date(2031, 8, 29))
    assert (tea["link"].anchor, tin["link"].anchor) == ("^t1", "Shop")
    assert (tin["checked"], tin["completed"], tin["lineCount"]) == (True, False, 2)
    assert (tin["parent"], tea["outlinks"]) == (tea["line"], [Link("b.md")])
    assert (fields["cost"], tin["cost"], milk["cost"]) == (3, 3, None)
    assert (plain["task"], plain["annotated"]) == (False, False)


def test_the_implicit_fields_of_a_file(town):
    path = "log/20310102 tea.md"
    files = {path: note("created: 2030-05-06\nSteep: 3 min", "#tea/green [[b]] [[b]]")}
    made = town(files | {"b.md": "[[20310102 tea]]", "c.md": "Date:: 2031-07-08"})
    fields = row(made, path=path)
    file = fields["file"]
    assert fields["steep"] == Duration(0, 180)
    assert (file["name"], file["folder"], file["ext"]) == ("20310102 tea", "log", "md")
    assert (file["day"], file["cday"]) == (date(2031, 1, 2), date(2030, 5, 6))
    assert (file["tags"], file["etags"]) == (["#tea", "#tea/green"], ["#tea/green"])
    assert file["inlinks"] == file["outlinks"] == [Link("b.md")]
    bare = row(made, path="b.md")["file"]
    assert "day" not in bare and bare["mtime"] is None
    assert row(made, path="c.md")["file"]["day"] == date(2031, 7, 8)


def test_what_a_seat_may_not_see_changes_no_field(town):
    def made(header, hidden):
        body = f"a:: 1\n\n> [!private]\n> {hidden}\n\n- [ ] seen"
        return town({"a.md": note(f"visibility: shared\n{header}", body)})

    def fields(workspace, seat):
        found = row(workspace, seat)
        return {**found, "file": dict(found["file"])}

    short, long = made("pay: 1", "x"), made("pay: 2\ndate: 1", "b:: 2\n> - [ ] resign")
    assert fields(short, "home") == fields(long, "home")
    assert (fields(long, "k")["b"], fields(long, "k")["pay"]) == (2, 2)


def test_a_redacted_link_is_named_in_no_field(town):
    body = "# On [[Merger]]\n- [ ] read [[Merger]] [why:: for [[Merger]]] [up:: [[Merger]]]"
    files = {"a.md": shared(body), "Merger.md": only("k")}
    made = town(files, policy=THREE_SEATS + "unresolved_links: redact\n")
    assert "Merger" not in repr(row(made, "home")["file"]["tasks"])
    assert "read [[Merger]]" in row(made)["file"]["tasks"][0]["text"]


def test_bracketed_fields_are_drawn():
    document = document_of("A [mood:: *calm* <3]\nday (by:: me) [not] `[a:: b]`", Dialect())
    assert document.text == "A mood: calm <3\nday me [not] [a:: b]"
    assert '-key">mood</span> <span class="tp-field-value"><em>calm</em> &lt;3<' in document.html
    assert document.html.count('"tp-field"') == 2 and ">by" not in document.html


@pytest.mark.parametrize(
    ("code", "fence"),
    [
        ("= this.cups + 1", ("dataview-inline", "this.cups + 1")),
        ("=this.cups", ("dataview-inline", "this.cups")),
        ("$= dv.current()", ("dataviewjs-inline", "dv.current()")),
        *[(code, None) for code in ("=", "==", "= =", "=SUM(A1)", "= SUM(B:B)", "= A1 * 2", "$=")],
    ],
)
def test_an_inline_query_waits_and_other_code_stays(code, fence):
    document = document_of(f"Tea\nis `{code}` now", Dialect())
    assert document.fences == ((Fence(*fence, 2),) if fence else ())
    assert (code in document.opening) == (fence is None)


def test_a_query_is_not_among_the_words_of_its_note():
    document = document_of("# `= this.file.name`\n```dataview\nLIST\n```\nTea", Dialect())
    assert (document.title, len(document.fences), document.html.count("<h1 ")) == ("", 2, 1)
    assert "LIST" not in document.text and "this" not in document.text


def test_code_that_is_no_expression_stays_code_but_a_mistyped_query_is_reported(town):
    made = town({"a.md": "cups:: 20\n\n`= this.cups + 1` `= a <b> & {`\n\n`= this.cups +`"})
    text = made.site("k").text
    assert ">21</span>" in text and "<code>= a &lt;b&gt; &amp; {</code>" in text
    assert [finding.line for finding in made.findings("not-shown")] == [5]
