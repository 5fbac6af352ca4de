"""Sharing and unsharing with groups and folders."""

import json

import pytest
from support import SITE_YML, jsonl, note, public, shared

PEOPLE = """\
owner: k  # me
seats: [k, mum, dad, ben]
groups: {family: [mum, dad], Parents: [k, mum]}
"""
FAMILY_FOLDER = PEOPLE + "folders:\n  x/:  # ours\n    access: {read: [family]}\n"
SEATS = {"k", "mum", "dad", "ben"}


def change(w, verb, path, name, *more, seat="k"):
    flag = "--to" if verb == "share" else "--from"
    return w.run("access", verb, path, flag, name, "--seat", seat, *more)


def done(w, verb, path, name):
    result = change(w, verb, path, name, "--yes", "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def ben_joins_the_family(w):
    w.write({SITE_YML: (w.root / SITE_YML).read_text().replace("[mum, dad]", "[mum, dad, ben]")})


def test_a_newcomer_to_a_group_reads_a_note_that_was_shared_further(town):
    w = town({"x/a.md": "tea"}, policy=FAMILY_FOLDER.replace("ben]", "ben, ann]"))
    done(w, "share", "x/a.md", "ann")
    assert w.readers("x/a.md") == {"k", "mum", "dad", "ann"}
    ben_joins_the_family(w)
    assert "ben" in w.readers("x/a.md")


def test_a_group_is_written_although_its_members_read_already(town):
    w = town({"a.md": note("access: {read: [mum, dad]}")}, policy=PEOPLE)
    assert done(w, "share", "a.md", "FAMILY")["edit"][1] == "+access: {read: [mum, dad, family]}"
    assert not done(w, "share", "a.md", "family")["written"]


def test_commands_write_the_group(town):
    w = town({}, policy=PEOPLE)
    for command in (["remember", "tea"], ["project", "new", "jade"]):
        assert w.run(*command, "--read", "family", "--seat", "k").exit_code == 0
    fact = w.run("remember", "coffee", "--read", "family", "--seat", "k", "--json").stdout
    correction = ["cocoa", "--supersedes", json.loads(fact)["id"], "--same-audience"]
    assert w.run("remember", *correction, "--seat", "k").exit_code == 0
    ben_joins_the_family(w)
    listed = w.run("access", "list", "--seat", "ben").stdout
    assert listed.count("fact ") == 3 and "projects/jade/map.md" in listed


@pytest.mark.parametrize(
    ("path", "text", "name", "left"),
    [
        ("a.md", note("access: {read: [mum, ben]}"), "mum", {"k", "ben"}),
        ("a.md", note("access: {read: [mum, dad]}"), "family", {"k"}),
        ("a.md", note("access:\n  read:\n    - family"), "family", {"k"}),
        ("a.md", note("access: {read: [family]}"), "mum", {"k", "dad"}),
        ("a.md", note("access: {read: [family, mum]}"), "mum", {"k", "dad"}),
        ("a.md", note("access: {read: [family, mum]}"), "family", {"k", "mum"}),
        ("a.md", '+++\naccess = {read = ["family", "mum"]}\n+++\n', "mum", {"k", "dad"}),
        ("x/a.md", "no header", "dad", {"k", "mum"}),
        ("a.md", shared(), "family", {"k", "ben"}),
        ("a.md", shared(), "parents", {"k", "dad", "ben"}),
        ("a.md", public(), "ben", {"k", "mum", "dad"}),
        ("a.md", public(), "public", SEATS),
        ("a.md", note("publish: true"), "public", SEATS),
    ],
)
def test_unsharing_works_however_the_seat_reads(town, path, text, name, left):
    w = town({path: text}, policy=FAMILY_FOLDER)
    before = w.readers(path)
    assert "add --yes" in change(w, "unshare", path, name).stdout
    assert (w.root / path).read_text() == text
    assert set(done(w, "unshare", path, name)["losses"][0]["seats"]) == before - left
    assert w.readers(path) == left


@pytest.mark.parametrize("path", ["x/a.md", "x"])
def test_sharing_again_undoes_the_deny(town, path):
    w = town({"x/a.md": note("title: Tea")}, policy=FAMILY_FOLDER)
    done(w, "unshare", path, "mum")
    assert "mum" not in w.readers("x/a.md")
    done(w, "share", path, "mum")
    assert (w.root / SITE_YML).read_text() == FAMILY_FOLDER
    assert (w.root / "x/a.md").read_text() == note("title: Tea")


def test_lifting_a_deny_does_not_publish(town):
    w = town({"a.md": public()}, policy=PEOPLE)
    done(w, "unshare", "a.md", "mum")
    done(w, "share", "a.md", "mum")
    assert w.readers("a.md") == SEATS
    done(w, "share", "a.md", "public")
    assert (w.root / "a.md").read_text() == public()


def test_lifting_a_folders_deny_does_not_publish_a_note_in_it(town):
    w = town({"x/a.md": public()}, policy=FAMILY_FOLDER)
    done(w, "unshare", "x", "mum")
    done(w, "share", "x", "mum")
    assert w.readers("x/a.md") == SEATS


def test_a_folder_is_shared_in_site_yml_and_a_header_still_wins(town):
    facts = jsonl({"id": "f-1", "text": "tea", "source": "x/y/a.md"})
    files = {"x/y/a.md": "", "x/y/b.md": note("private: true"), "vault/facts.jsonl": facts}
    w = town(files, policy=FAMILY_FOLDER)
    answer = done(w, "share", "x/y", "ben")
    assert [row["name"] for row in answer["gains"]] == ["x/y/a.md", "f-1: tea"]
    assert [row["name"] for row in answer["exceptions"]] == ["x/y/b.md"]
    added = "  x/y: {access: {read: [family, ben]}}\n"
    assert (w.root / SITE_YML).read_text() == FAMILY_FOLDER + added


def test_unsharing_a_folder_reaches_the_notes_that_name_the_seat(town):
    w = town({"x/a.md": "", "x/b.md": shared()}, policy=FAMILY_FOLDER)
    done(w, "unshare", "x/", "family")
    assert (w.readers("x/a.md"), w.readers("x/b.md")) == ({"k"}, {"k", "ben"})


def test_a_projects_folder_is_shared_in_its_protocol(town):
    w = town({}, policy=PEOPLE)
    w.run("project", "new", "jade", "--seat", "k")
    assert done(w, "share", "projects/jade", "family")["file"].endswith("protocol.md")
    assert w.readers("projects/jade/map.md") == {"k", "mum", "dad"}
    done(w, "unshare", "projects/jade", "mum")
    assert w.readers("projects/jade/map.md") == {"k", "dad"}
    assert (w.root / SITE_YML).read_text() == PEOPLE


@pytest.mark.parametrize(
    ("path", "name", "seat", "says"),
    [
        ("x/a.md", "k", "k", "owns this note"),
        ("x/a.md", "dad", "mum", "may not share"),
        ("x", "dad", "mum", "may not share this folder"),
        ("x", "dad", "k", "notes in it that k may not share"),
    ],
)
def test_unsharing_needs_the_right_to_share_all_that_it_changes(town, path, name, seat, says):
    files = {"x/a.md": "", "x/b.md": note("owner: mum\naccess: {read: [dad]}")}
    w = town(files, policy=FAMILY_FOLDER)
    result = change(w, "unshare", path, name, "--yes", seat=seat)
    assert result.exit_code == 1 and says in result.stderr and "b.md" not in result.output
    assert (w.root / SITE_YML).read_text() == FAMILY_FOLDER and "dad" in w.readers("x/a.md")


def test_a_name_of_both_a_note_and_a_folder_closes_neither(town):
    w = town({"x/x.md": "", "x/a.md": ""}, policy=FAMILY_FOLDER)
    assert "give x/x.md or x/" in change(w, "unshare", "x", "mum", "--yes").stderr
    assert done(w, "share", "x", "ben")["path"] == "x/x.md"
