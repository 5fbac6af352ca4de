"""Properties have types, and exist only for the seats that see them."""

import datetime

import pytest
from support import THREE_SEATS, note, only

from teaparty_site.graph.links import Links
from teaparty_site.memory.read import read
from teaparty_site.notes.document import Ref
from teaparty_site.workspace.notes import read_note

FILM = 'publish: true\ntitle: Film\ndirector: "[[Scott]]"\ncover: "[[p.png]]"\nprice: zqprice'
FILES = {"a.md": note(FILM), "Scott.md": note("publish: true", "A man."), "p.png": b"POSTER"}
SEATS = "owner: k\nseats:\n  k:\n  work_k:\n  home: {properties: [price]}\n"


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("7", 7),
        ("-2.5", -2.5),
        ('"7"', "7"),
        ("007", "007"),
        ("True", True),
        ("no", "no"),
        ("", None),
        ("2023-09-14", datetime.date(2023, 9, 14)),
        ("2023-09-14T10:30:00+08:00", datetime.datetime(2023, 9, 14, 10, 30)),
        ("2023-02-30", "2023-02-30"),
        ("[[A]]", Ref("link", "A")),
        ("\n  - [[A, B]]\n  -", [Ref("link", "A, B")]),
        ('"[[A#H|b]]"', Ref("link", "A", "H", "b")),
        ('"[b](my%20a.md)"', Ref("link", "my a.md", "", "b")),
        ('"[[A]]、[[B]]"', [Ref("link", "A"), Ref("link", "B")]),
        ("{a: 1, b: [x]}", {"a": 1, "b": ["x"]}),
        ("tea %%secret%%", "tea"),
        ('[a, "b %% c", d, "e %% f", "<!-- g", "h --> i"]', ["a", "b", "f", "i"]),
    ],
)
def test_a_value_has_the_type_that_it_is_written_in(typed, value):
    (found,) = read_note("a.md", f"---\nx: {typed}\n---\n".encode(), (), False).properties
    assert found.value == value and type(found.value) is type(value)


@pytest.mark.parametrize(
    ("policy", "seat", "names"),
    [
        (SEATS, "k", "title director cover price"),
        (SEATS, "work_k", "title"),
        (SEATS, "home", "title price"),
        (SEATS + "properties: [Cover, publish]", "k", "title cover"),
        (SEATS + "properties: []", "k", "title"),
        (SEATS + 'properties: "*"', "public", "title director cover price"),
        (SEATS + 'properties: "*"', "home", "title price"),
        (SEATS + "hide_properties: [price, title]", "home", ""),
    ],
)
def test_who_sees_a_property(town, policy, seat, names):
    seen = town(FILES, policy=policy).view(seat).notes["a.md"].properties
    assert [found.name for found in seen] == names.split()


def test_an_unseen_property_changes_no_byte(town):
    workspace = town(FILES)
    bare = town(FILES | {"a.md": note("publish: true\ntitle: Film")})
    assert workspace.site("public").text == bare.site("public").text
    own = workspace.site("k")
    assert "zqprice" in own.page("a.md") and 'class="tp-cover"' in own.page("a.md")
    assert "POSTER" in own.text and "director: <mark>Scott</mark>" in own.page("Scott.md")
    assert "director" in workspace.run("graph", "export", "--seat", "k").stdout


def test_other_readers_get_only_the_day_of_a_dating_key(town):
    workspace = town({"a.md": note("publish: true\ndate: 2026-05-18 at the clinic")})
    assert workspace.view("public").notes["a.md"].properties[0].value == datetime.date(2026, 5, 18)
    assert "clinic" not in workspace.site("public").text
    assert "clinic" in workspace.site("k").page("a.md")
    assert workspace.run("verify").exit_code == 0


@pytest.mark.parametrize("command", ["recall", "grep"])
def test_a_property_is_found_by_those_who_see_it(town, command):
    workspace = town(FILES)
    assert "a.md" in workspace.run(command, "zqprice", "--seat", "k").stdout
    assert "a.md" not in workspace.run(command, "zqprice", "--seat", "home").stdout


def test_an_agent_reads_properties(town):
    workspace = town(FILES)
    assert "director: [[Scott]]" in read(Links(workspace.view("k")), "a.md").properties
    assert read(Links(workspace.view("home")), "a.md").properties == ["title: Film"]


def test_a_redacted_name_is_nowhere(town):
    files = {
        "a.md": note('publish: true\nx: "[[Zqco]]"\ny: with [[Zqco]]'),
        "Zqco.md": only("k", ""),
    }
    workspace = town(files, policy=THREE_SEATS + 'properties: "*"\nunresolved_links: redact')
    assert "zqco" not in workspace.site("public").text.lower()
    assert not workspace.run("grep", "Zqco", "--seat", "home").stdout
    assert workspace.site("k").page("a.md").count(">Zqco</a>") >= 2


def test_findings_follow_who_sees_the_property(town):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    header = f'publish: true\nx: "[[Own]]"\ny: "[[Gone]]"\nz: {token}'
    files = {"a.md": note(header), "Own.md": ""}
    quiet = town(files).run("check")
    assert quiet.exit_code == 0 and "a.md:4: warn[broken-property-link]" in quiet.output
    loud = town(files, policy=THREE_SEATS + 'properties: "*"').run("check").output
    assert "a.md:3: error[names-hidden-note]" in loud and "a.md:5: error[secret]" in loud


def test_a_property_may_repeat_its_own_note_but_not_a_hidden_one(town):
    words = " ".join(f"word{letter}" for letter in "abcdefghijklmnopqrstuvwxyz")
    header = f"publish: true\nsummary: {words}"
    assert "copied" not in town({"a.md": note(header, words)}).run("check").output
    workspace = town({"a.md": note(header), "b.md": words}, policy=THREE_SEATS + 'properties: "*"')
    assert "a.md:3: error[copied-passage]" in workspace.run("check").output


def test_verify_notices_a_leaked_property(town, monkeypatch):
    workspace = town(FILES)
    assert workspace.run("verify").exit_code == 0
    monkeypatch.setattr("teaparty_site.workspace.notes.is_listed", lambda key, keys: True)
    monkeypatch.setattr("teaparty_site.access.views.Config.keys_seen", lambda *_: ("other",))
    assert workspace.run("verify").exit_code == 1


def test_verify_keeps_the_key_that_marks_a_drawing(town):
    drawing = note("publish: true\nexcalidraw-plugin: parsed\nx: 1", "## Text Elements\nhi")
    assert town({"d.md": drawing, "d.png": b"PICTURE"}).run("verify").exit_code == 0
