"""Who may read a note: every rule of the policy."""

import json
import unicodedata

import pytest
from support import THREE_SEATS, note, only, public, shared

SEATS = {"k", "work_k", "home"}
EVERYONE = SEATS | {"public"}
OPEN = THREE_SEATS + "folders: {open: {visibility: public}}\n"


@pytest.mark.parametrize(
    ("header", "readers"),
    [
        ("title: x", {"k"}),
        ("visibility: public", EVERYONE),
        ("publish: true", EVERYONE),
        ('Publish: "True"', EVERYONE),
        ("publish: yes", EVERYONE),
        ("VISIBILITY: Shared", SEATS),
        ("visibility: restricted\naccess: {read: [home]}", {"k", "home"}),
        ("access:\n  read: Work_K", {"k", "work_k"}),
        ("access:\n\tread: work_k", {"k", "work_k"}),
        ("access.read: work_k, home", SEATS),
        ("visibility: private\nowner: work_k", {"work_k"}),
        ("private: true\nowner: work_k", {"k"}),
        ("owner: Somebody Else", {"k"}),
        ("visibility: public\ndraft: true", SEATS),
        ("visibility: public\npublished: false", SEATS),
        ("publish: true\npublished: 2026-01-02\npublisher: X\naccessed: today", EVERYONE),
        ("visibility: public\ndraft:\nprivate: false", EVERYONE),
        ("base: &b {visibility: shared}\n<<: *b", SEATS),
    ],
)
def test_a_header_names_its_readers(town, header, readers):
    workspace = town({"a.md": note(header)})
    assert workspace.readers("a.md") == readers
    assert workspace.findings() == []


@pytest.mark.parametrize(
    ("header", "readers"),
    [
        ("visibility: shared\naccess: {read: [home]}", {"k", "home"}),
        ("publish: true\nprivate: true", {"k"}),
    ],
)
def test_a_header_at_odds_with_itself_takes_the_narrowest_reading(town, header, readers):
    workspace = town({"a.md": note(header)})
    assert workspace.readers("a.md") == readers
    assert [(f.code, f.level) for f in workspace.findings()] == [("mixed-access", "warn")]


DOUBTFUL = [
    note("visibility: privte"),
    note("visibility：private"),
    note("title: x\nvisibility：private"),
    note("title: x\n  visibility：private"),
    note("visibility:private"),
    note("visibility:"),
    note("visiblity: private"),
    note("privat: true"),
    note("acess: {read: [k]}"),
    note("access: {read: [wrok_k]}"),
    note("access: {reed: [k]}"),
    note("access: {read: [public]}"),
    note("access:\nread: [k]"),
    note("access: {read: [k]}\naccess.read: [home]"),
    note("private: maybe"),
    note("visibility: public\nVisibility: private"),
    note("title: Plan: two\nprivate: true"),
    note("title: Plan: two\npublished: false"),
    note("visibility: private\nowner: nobody"),
    "---\nvisibility: private\nno end",
    note("title: x") + note("visibility: private"),
    "---\ntitle: x\n---\nvisibility: private\n---\n",
    "<!-- generated -->\n" + note("visibility: private"),
    "+++\ndraft = maybe\n+++\n",
    "+++\nprivate = true\nprivate = false\n+++\n",
    "+++\n[extra]\nmood = 1\nprivate = true\n+++\n",
    "+++\n[access]\nread = [k]\n+++\n",
    "+++\nprivate = true\nno end",
    "---\nprivate = true\n---\n",
    "text\n\n[!private] alarm",
    "> a quotation\n> [!private]\n> alarm",
    "> [!private|nobody]\n> alarm",
    "> [！private]\n> alarm",
    "!!! private\n    alarm",
]


@pytest.mark.parametrize("text", DOUBTFUL)
def test_in_doubt_nobody_reads(town, text):
    workspace = town({"open/a.md": text, "open/b.md": "fine"}, policy=OPEN)
    assert workspace.readers("open/a.md") == set()
    assert workspace.readers("open/b.md") == EVERYONE
    assert {f.path for f in workspace.findings("unclear-access")} == {"open/a.md"}


def test_the_only_seat_still_reads_what_is_in_doubt(town):
    workspace = town({"a.md": note("publish: true\nvisibility: privte")}, policy=None)
    assert workspace.readers("a.md") == {"owner"}


def test_a_finding_gives_the_line_and_the_nearest_seat(town):
    [finding] = town({"a.md": note("title: x\naccess:\n  read: [wrok_k]")}).findings()
    assert (finding.line, finding.level) == (4, "error")
    assert "work_k" in finding.help


def test_another_broken_header_is_only_dropped(town):
    workspace = town({"open/a.md": note("title: Plan: phase two", "the body")}, policy=OPEN)
    assert [f.code for f in workspace.findings()] == ["bad-header"]
    assert workspace.site("public").body("open/a.md") == "<p>the body</p>"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_how_a_note_was_saved_changes_nothing(town, encoding, newline):
    text = "\n\n" + only("work_k", "年终奖金的安排")
    workspace = town({"open/a.md": text.replace("\n", newline).encode(encoding)}, policy=OPEN)
    assert workspace.readers("open/a.md") == {"work_k"}
    assert workspace.view("work_k").notes["open/a.md"].source.text == "年终奖金的安排\n"


def test_a_seats_folder_is_its_own_and_closed_to_the_owner(town):
    files = {"seats/k/a.md": "", "Seats/K2/a.md": "", "Seats/K2/b.md": note("private: true")}
    workspace = town(files, policy="owner: k")
    assert workspace.readers("seats/k/a.md") == {"k"}
    assert workspace.readers("Seats/K2/a.md") == workspace.readers("Seats/K2/b.md") == {"K2"}


def test_the_nearest_statement_wins(town):
    policy = THREE_SEATS + (
        "folders:\n  a: {visibility: public}\n  a/b/: {access: {read: [home]}}\n"
        "  a/c: {draft: true}\n  seats/home: {access: {read: [k]}}\n"
    )
    paths = ["a/x.md", "a/b/x.md", "a/bb/x.md", "a/c/x.md", "seats/home/x.md"]
    files = dict.fromkeys(paths, "") | {"a/b/y.md": shared(), "a/z.md": note("Draft: yes")}
    files["seats/home/y.md"] = note("visibility: private")
    workspace = town(files, policy=policy)
    assert {path: workspace.readers(path) for path in files} == {
        "a/x.md": EVERYONE,
        "a/b/x.md": {"k", "home"},
        "a/bb/x.md": EVERYONE,
        "a/c/x.md": SEATS,
        "a/b/y.md": SEATS,
        "a/z.md": SEATS,
        "seats/home/x.md": {"home", "k"},
        "seats/home/y.md": {"home"},
    }


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("Private/", "x/private/a.md"),
        ("**/health/**", "a/Health/b/c.md"),
        ("Café.md", unicodedata.normalize("NFD", "Café.md")),
        ("./日记/", "日记/a.md"),
    ],
)
def test_a_deny_is_final_and_closes_to_public_too(town, pattern, path):
    policy = THREE_SEATS + f"deny: [{{path: '{pattern}', seats: [home]}}]"
    workspace = town({path: public(), "other.md": public()}, policy=policy)
    assert workspace.readers(unicodedata.normalize("NFC", path)) == {"k", "work_k"}
    assert workspace.readers("other.md") == EVERYONE


PROTOCOL = "projects/p/.teaparty/protocol.md"
BLOCKS = "project: {id: amber, owner_seats: [work_k]}\naccess: {read: [home], deploy: [work_k]}"


@pytest.mark.parametrize("text", [note(BLOCKS), f"# P\n\n```yaml\n{BLOCKS}\n```\n"])
def test_a_project_is_restricted_to_its_seats(town, text):
    files = {PROTOCOL: text, "projects/p/a.md": "", "projects/p/b.md": note("private: true")}
    workspace = town(files)
    assert workspace.readers("projects/p/a.md") == workspace.readers(PROTOCOL) == {"work_k", "home"}
    assert workspace.readers("projects/p/b.md") == {"work_k"}
    assert [project.id for project in workspace.view("home").projects] == ["amber"]
    assert workspace.view("k").projects == ()


@pytest.mark.parametrize(
    "text",
    [
        "```yaml\nproject: {owner_seats: [wrok_k]}\n```",
        "```yaml\nproject: {owner_seat: [k]}\n```",
        "```yaml\naccess: {read: [k]\n```",
        "```yaml\naccess: {read: [k]}\n```\n```yaml\naccess: {read: [home]}\n```",
        "```\nproject:\n  owner_seats: [k]\n```",
        note("project: {owner_seats: [k]"),
    ],
)
def test_a_project_whose_policy_is_unclear_is_withheld_whole(town, text):
    workspace = town({PROTOCOL: text, "projects/p/a.md": public(), "projects/q/a.md": public()})
    assert workspace.readers("projects/p/a.md") == set()
    assert workspace.readers("projects/q/a.md") == EVERYONE
    assert {f.path for f in workspace.findings("unclear-access")} == {PROTOCOL}


def test_a_project_that_names_no_seat_makes_no_statement(town):
    files = {PROTOCOL: note("project: {id: p}"), "projects/p/a.md": ""}
    policy = THREE_SEATS + "folders: {projects: {visibility: shared}}"
    assert town(files, policy=policy).readers("projects/p/a.md") == SEATS


def test_an_outside_project_appears_under_its_id(town):
    files = {"../Amber/.teaparty/protocol.md": note(BLOCKS), "../Amber/map.md": "the map"}
    workspace = town(files, policy=THREE_SEATS + "projects: [../Amber]")
    assert "the map" in workspace.site("home").body("projects/amber/map.md")
    assert "the map" not in workspace.site("k").text


def test_access_show_names_readers_and_the_statement(town):
    workspace = town({"open/a.md": "x\n\n> [!private|home]\n> y"}, policy=OPEN)
    data = json.loads(workspace.run("access", "show", "open/a.md", "--json").stdout)
    assert set(data["readers"]) == EVERYONE
    assert (data["because"][0]["path"], data["because"][0]["line"]) == (".teaparty/site.yml", 3)
    assert data["passages"] == [{"line": 3, "readers": ["home", "k"]}]
    assert "visibility: public" in workspace.run("access", "show", "open").stdout
    missing = workspace.run("access", "show", "open/b.md")
    assert (missing.exit_code, "open/a.md" in missing.stderr) == (2, True)


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("---\ntitle: Plan: two\ntags:\n  - draft\n  - private\n---\n", 0),
        ("---\ntitle: a\n---\n\n---\n\nDraft one\n\n---\n", 0),
        ("---\n\nWe have no\naccess. Ask again.\n", 0),
        ("Wow!!! private rooms", 0),
        ("title:: a\npublic:: true\n\n- private:: true", 0),
        ("title:: a\nprivate:: true\n\n- b", 1),
        ("---\ntitle: Plan: two\n- private true\n---\n", 1),
        ("---\n\nvisibility private\n", 1),
        ("!!! private\n    rooms", 1),
    ],
)
def test_only_what_could_be_a_statement_puts_a_note_in_doubt(town, text, doubts):
    workspace = town({"a.md": text})
    assert len(workspace.findings("unclear-access")) == doubts
    assert workspace.readers("a.md") == (set() if doubts else {"k"})
    assert ("withheld" in workspace.run("check").stdout) == bool(doubts)


def test_access_show_explains_a_row_and_a_file_that_is_not_read(town):
    files = {"vault/links.jsonl": '\n{"from": "a", "to": "b", "private": true}', "old/a.md": ""}
    workspace = town(files, policy=THREE_SEATS + "exclude: [old/]")
    shown = workspace.run("access", "show", "vault/links.jsonl:2").stdout
    assert "(link)\n  readers: k\n" in shown
    assert "no site holds it" in workspace.run("access", "show", "old/a.md").stderr


def test_owners_outside_a_yaml_block_are_not_lost_beside_other_rights(town):
    rights = "```yaml\naccess: {write: [home]}\n```\n"
    owners = "project:\n  owner_seats: [home]\n```\n"
    for fence, readers in (("```\n", set()), ("```yaml\n", {"home"})):
        files = {"projects/a/.teaparty/protocol.md": rights + fence + owners, "projects/a/m.md": ""}
        assert town(files).readers("projects/a/m.md") == readers


def test_a_folders_entry_for_a_file_says_where_the_statement_belongs(town):
    workspace = town({"a.md": ""}, policy=THREE_SEATS + "folders: {a.md: {private: true}}")
    [finding] = workspace.findings("unused-rule")
    assert "its header" in finding.help
