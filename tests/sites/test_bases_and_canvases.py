"""Who gets a `.base` or `.canvas` file, and what of it."""

import json
import subprocess

import pytest
from support import THREE_SEATS, only, public, shared

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.yaml import read_yaml, without_comments
from teaparty_site.memory.read import read
from teaparty_site.workspace.load import Reader

BASE = "views:\n  - type: table\n    name: All\n"
EVERYONE = {"k", "work_k", "home", "public"}


def canvas(*cards, arrows=(), **more):
    """A card is a text, or a file's path if it ends in one. An arrow is (from, to, label)."""
    nodes = [
        {"id": f"c{n}", "x": 300 * n, "y": 0, "width": 250, "height": 100}
        | (
            {"type": "file", "file": card}
            if card.endswith((".md", ".png", ".base", ".canvas"))
            else {"type": "text", "text": card}
        )
        for n, card in enumerate(cards)
    ]
    edges = [
        {"id": f"e{n}", "fromNode": f"c{start}", "toNode": f"c{end}", "label": label}
        for n, (start, end, label) in enumerate(arrows)
    ]
    rows = [",\n".join(map(json.dumps, items)) for items in (nodes, edges)]
    rest = "".join(f', "{key}": {json.dumps(value)}' for key, value in more.items())
    return f'{{"nodes": [\n{rows[0]}\n], "edges": [\n{rows[1]}\n]{rest}}}'


@pytest.mark.parametrize(
    ("linking", "readers"),
    [
        (public("nothing"), {"k"}),
        (public("![[My books.base#All]]"), EVERYONE),
        (public("[all](My%20books.base)"), EVERYONE),
        (shared("[[my books.base]]"), EVERYONE - {"public"}),
        (public("`[[My books.base]]` %% [[My books.base]] %%"), {"k"}),
        (public("> [!private|home]\n> ![[My books.base]]"), {"k", "home"}),
        ('---\nvisibility: public\nshelf: "[[My books.base]]"\n---\n', {"k"}),
    ],
)
def test_a_base_goes_to_its_owners_and_to_whoever_reads_a_link_to_it(town, linking, readers):
    assert town({"a.md": linking, "My books.base": BASE}).readers("My books.base") == readers


def test_reading_a_folder_is_not_enough_and_a_link_obeys_scopes_and_denies(town):
    policy = THREE_SEATS + "folders: {open: {visibility: public}}\n"
    policy += "deny: [{path: open/no.base, seats: [home]}]\n"
    files = {f"{name}.base": BASE for name in ("open/idle", "open/no", "seats/home/own")}
    made = town(files | {"a.md": public("[[no.base]] [[own.base]]")}, policy=policy)
    assert made.readers("open/idle.base") == {"k"}
    assert made.readers("open/no.base") == {"k", "work_k"}
    assert made.readers("seats/home/own.base") == {"home"}


def test_a_canvas_brings_what_its_readable_cards_use(town):
    made = town(
        {
            "a.md": public("[[one.canvas]]"),
            "one.canvas": canvas("two.canvas", "> [!private]\n> [[own.base]]"),
            "two.canvas": canvas("one.canvas", "```\nopen", "far.base", "p.png"),
            **{"far.base": BASE, "own.base": BASE, "p.png": b"p"},
        }
    )
    assert set(made.view("public").notes) == {"a.md", "one.canvas", "two.canvas", "far.base"}
    assert made.views().attachment_readers("p.png") == EVERYONE


def test_cards_and_labels_are_cut_like_notes_even_if_listed_as_attachments(town):
    cards = "> [!private]\n> resign\n\npicnic %% grudge %%", "<!-- unclosed", "teapot"
    arrows = [(0, 2, "then %% spite %%"), (2, 0, "> [!private]\n> elope")]
    files = {"a.md": public("![[b.canvas]] [[c.base]]"), "b.canvas": canvas(*cards, arrows=arrows)}
    files["c.base"] = f"# envy\n{BASE}"
    made = town(files, policy=THREE_SEATS + "attachments: [canvas, base]\n")
    theirs, own = made.site("public").text, made.site("k").text
    assert "picnic" in theirs and "teapot" in theirs
    assert all(word in own and word not in theirs for word in ("resign", "elope"))
    assert not any(word in own + theirs for word in ("grudge", "spite", "unclosed", "envy"))
    assert made.run("verify").exit_code == 0


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("b.canvas", canvas("fine", "see [!private] resign")),
        ("b.canvas", canvas("> [!private|hoem]\n> resign")),
        ("b.canvas", canvas("---\nvisibility: private\n---\nresign")),
        ("b.canvas", canvas("resign", metadata={"frontmatter": {"publish": False}})),
        ("b.base", f"visibility: private\n{BASE}"),
    ],
)
def test_doubt_withholds_the_file(town, path, text):
    made = town({"a.md": public(f"[[{path}]]"), path: text})
    assert made.readers(path) == set()
    assert {found.path for found in made.findings("unclear-access")} == {path}


def test_a_card_for_a_hidden_note_is_one_for_a_missing_note(town):
    files = {
        "a.md": public("[[x/b.canvas]]"),
        "x/a.md": public("a namesake"),
        "c.md": public(),
        "x/b.canvas": canvas("a.md", "c.md", "h.md", arrows=[(0, 1, "feeds"), (1, 2, "")]),
    }
    more = town(files | {"h.md": only("k", "resign")})
    assert more.site("public") == town(files).site("public")
    assert ("a.md", "c.md", "feeds") in more.site("public").edges
    assert ("c.md", "h.md", "related") in more.site("k").edges


def test_an_owner_cannot_tell_that_a_hidden_note_links_its_base(town):
    policy, files = THREE_SEATS + "folders: {open: {visibility: shared}}\n", {"open/b.base": BASE}
    more = town(files | {"seats/home/a.md": "[[b.base]]"}, policy=policy)
    less = town(files | {"seats/home/a.md": "none"}, policy=policy)
    assert more.readers("open/b.base") == {"k", "home"}
    assert more.site("k") == less.site("k")
    assert "tp-readers" not in more.site("k").page("open/b.base")


def test_yaml_comments_are_cut_and_nothing_else():
    text = (
        "# one\n书: '茶 # kept' # two\nb: | # three\n  # kept\n # four\nc: [x#y, # five\n z] # six"
    )
    lines = without_comments(text)
    assert lines == [
        (2, "书: '茶 # kept'"),
        (3, "b: |"),
        (4, "  # kept"),
        (6, "c: [x#y,"),
        (7, " z]"),
    ]
    assert read_yaml("\n".join(line for _, line in lines)).get("b") == "# kept\n"


def test_no_note_or_folder_loses_its_address(town):
    notes = dict.fromkeys(("Books.md", "books base.md", "my shelf/a.md"), "text")
    others = dict.fromkeys(("Books.base", "books!.base", "my-shelf/a.base"), BASE)
    before, after = town(notes).site("k"), town(notes | others).site("k")
    assert [*map(after.url, notes)] == [*map(before.url, notes)]
    assert after.url("Books.base") == "books.base/"
    assert len({*map(after.url, notes | others)}) == 6


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("b.canvas", '{"nodes": [\n{"text": "resign"', 2),
        ("b.canvas", "[]", 1),
        ("b.canvas", '{"nodes": [7,\n{"id": "a", "x": NaN}], "edges": [{"id": "a"}]}', 2),
        ("b.base", "# resign\nviews: [\n", 2),
    ],
)
def test_a_malformed_file_is_a_warning(town, path, text, line):
    made = town({"a.md": public(f"![[{path}]]"), path: text})
    assert (path, line, "warn") in {(f.path, f.line, f.level) for f in made.findings("bad-file")}
    assert "resign" not in made.site("public").text
    assert made.run("verify").exit_code == 0


def test_checks_and_agents_look_into_a_canvas(town):
    cards = "picnic [[nowhere]]", "key ghp_" + "a1B2c3D4e5F6" * 3, "> [!private]\n> resign"
    made = town({"a.md": shared("[[b.canvas]] [[c.base#All]]"), "b.canvas": canvas(*cards)})
    made.write({"c.base": f"{BASE}# envy\n"})
    found = {(f.path, f.line, f.code) for f in made.findings() if f.code != "not-shown"}
    assert found == {("b.canvas", 2, "broken-link"), ("b.canvas", 3, "secret")}
    lines = str(read(made.views().seen_by("home"), "b.canvas").lines)
    assert "picnic" in lines and "resign" not in lines
    assert "b.canvas" in made.run("recall", "picnic", "--seat", "home").output
    assert "b.canvas" in made.run("grep", "resign", "--seat", "k").output
    assert "c.base" in made.run("grep", "table", "--seat", "home").output
    assert "c.base" not in made.run("grep", "envy", "--seat", "k").output


def test_access_diff_and_check_site_see_what_a_canvas_opens(town, tmp_path):
    files = {"a.md": public("[[b.canvas]]"), "c.base": BASE, "d.base": BASE}
    made = town(files | {"b.canvas": canvas("c.base", "> [!private]\n> resign [[d.base]]")})
    git = ["git", "-C", made.root, "-c", "user.name=k", "-c", "user.email=k@example.org"]
    for command in (["init"], ["add", "."], ["commit", "-m", "first"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    made.run("build", "-o", tmp_path / "site")
    assert made.run("check", "--site", tmp_path / "site", "--seat", "public").exit_code == 0
    page = tmp_path / "site/public/b.canvas/index.html"
    page.write_text(page.read_text() + "resign")
    assert "site-leak" in made.run("check", "--site", tmp_path / "site", "--seat", "public").output
    made.write({"b.canvas": canvas("c.base", "resign [[d.base]]")})
    gained = made.run("access", "diff", "HEAD").output
    assert "b.canvas:3" in gained and "d.base" in gained and "c.base" not in gained


def test_an_edit_to_prose_gives_and_takes_a_base(town):
    made = town({"a.md": public("none"), "b.base": BASE})
    reader, views = Reader(made.root), None
    for body, is_given in (("none", False), ("[[b.base]]", True), ("no longer", False)):
        made.write({"a.md": public(body)})
        views = WorkspaceViews(reader.load(), views)
        assert ("b.base" in views.seen_by("public").view.notes) == is_given
