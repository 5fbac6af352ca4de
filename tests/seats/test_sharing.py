import json
import subprocess

import pytest
from support import SITE_YML, THREE_SEATS, Town, jsonl, note, only, public, run, shared

from teaparty_site.access.share import plan_share
from teaparty_site.access.share_plan import carry_out
from teaparty_site.base.errors import TeaPartyError

FACTS = "vault/facts.jsonl"
OPEN = THREE_SEATS + "folders: {diary: {visibility: shared}, projects: {visibility: shared}}\n"


def commit(folder):
    git = ["git", "-C", folder, "-c", "user.name=k", "-c", "user.email=k@example.org"]
    for args in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]):
        subprocess.run([*git, *args], check=True, capture_output=True)


def widenings(w):
    changes = json.loads(w.run("access", "diff", "--json").stdout)["changes"]
    return {(c["seat"], c["kind"], c.get("id", c["path"])) for c in changes if c["widens"]}


def share(w, to, *more, path="a.md", seat="k"):
    return w.run("access", "share", path, "--to", to, "--seat", seat, *more)


def test_the_table_counts_what_each_seat_reads(town):
    w = town({"x/a.md": public("![[p.png]]"), "x/b.md": "", "seats/home/c.md": "", "p.png": ""})
    folders = json.loads(w.run("access", "list", "--json").stdout)["folders"]
    assert {f["path"]: f["readers"] for f in folders} == {
        "seats/home": {"home": 1, "k": 0, "work_k": 0, "public": 0},
        "x": {"home": 1, "k": 2, "work_k": 1, "public": 1},
    }
    listed = w.run("access", "list", "--seat", "public").stdout
    assert listed.split() == ["note", "x/a.md", "attachment", "p.png"]


def test_a_diff_names_all_that_opens_and_none_of_its_words(town):
    body = "![[p.png]]\n\n> [!private|home]\n> walnut"
    facts = jsonl({"id": "f-1", "text": "walnut", "source": "a.md"})
    links = jsonl({"from": "a.md", "to": "f-1", "type": "walnut"})
    w = town({"a.md": body, "p.png": "", FACTS: facts, "vault/links.jsonl": links})
    commit(w.root)
    assert w.run("access", "diff", "--fail-on-widen").exit_code == 0
    w.write({"a.md": note("access: {read: [home]}", body)})
    index = (w.root / ".git/index").read_bytes()
    assert {kind for _, kind, _ in widenings(w)} == {
        "note",
        "callout",
        "attachment",
        "fact",
        "link",
    }
    for form in ([], ["--json"], ["--markdown"]):
        result = w.run("access", "diff", "--fail-on-widen", *form)
        assert result.exit_code == 1 and "f-1" in result.stdout and "walnut" not in result.stdout
    assert (w.root / ".git/index").read_bytes() == index


@pytest.mark.parametrize(
    ("body", "seats"),
    [
        ("walnut", {"home", "work_k"}),
        ("> [!private|home]\n> walnut", {"home"}),
        ("> [!private]\n> almond", set()),
    ],
)
def test_opening_a_callout_widens_and_rewording_it_does_not(town, body, seats):
    w = town({"a.md": shared("> [!private]\n> walnut")})
    commit(w.root)
    w.write({"a.md": shared(body)})
    assert widenings(w) == {(seat, "callout", "a.md") for seat in seats}


def test_a_seats_own_new_note_is_no_widening_but_one_moved_to_it_is(town):
    w = town({"a.md": "walnut"})
    commit(w.root)
    w.write({"seats/home/new.md": "mine"})
    assert not widenings(w)
    (w.root / "a.md").rename(w.root / "seats/home/a.md")
    assert widenings(w) == {("home", "note", "seats/home/a.md")}


def test_a_note_that_is_only_a_header_moves_like_any_other(town):
    w = town({"a.md": "---\nvisibility: shared\nrating: 7\n---\n"})
    commit(w.root)
    (w.root / "a.md").rename(w.root / "b.md")
    assert not widenings(w)
    w.write({"b.md": "---\nvisibility: shared\nsalary: 90\n---\n"})
    assert ("home", "note", "b.md") in widenings(w)


def test_files_without_history_are_judged_by_the_old_policy(tmp_path):
    projects = "projects: [../../Amber, ../Jade]\n"
    Town(tmp_path, {"Amber/m.md": "", "repo/Jade/j.md": ""}, policy=None)
    files = {".gitignore": "diary/", "diary/d.md": "", "a.md": shared()}
    w = Town(tmp_path / "repo/notes", files, THREE_SEATS + projects)
    commit(tmp_path / "repo")
    assert w.run("access", "diff").stdout.startswith("Nobody gains")
    (tmp_path / "repo/Jade/j.md").write_text(only("home"))
    assert widenings(w) == {("home", "note", "projects/Jade/j.md")}
    w.write({SITE_YML: OPEN + projects})
    opened = {path for seat, _, path in widenings(w) if seat == "work_k"}
    assert opened == {"diary/d.md", "projects/Amber/m.md"}


def test_an_unusable_old_policy_hides_no_widening(town):
    w = town({"a|`b.md": public()}, policy="seats: [")
    commit(w.root)
    w.write({SITE_YML: THREE_SEATS})
    result = w.run("access", "diff", "--markdown", "--fail-on-widen")
    assert result.exit_code == 1 and "unusable" in result.stdout
    assert "| `public` | gains | note | `` a\\|`b.md `` |" in result.stdout


@pytest.mark.parametrize("ref", ["--all", "nowhere", "^HEAD"])
def test_a_ref_is_a_commit_or_an_error(town, ref):
    w = town({})
    commit(w.root)
    result = run("access", "diff", "-w", w.root, "--", ref)
    assert result.exit_code == 2 and "no commit is called" in result.stderr


@pytest.mark.parametrize(
    ("before", "to", "after"),
    [
        ("title: 茶 # c", "home", "access: {read: [home]}\ntitle: 茶 # c"),
        ("Visibility: private # c", "public", "Visibility: public # c"),
        ("private: yes", "public", "visibility: public\nprivate: false"),
        ("access.read: work_k", "home", "access.read: [work_k, home]"),
        ("access: {read: [Work_K]}", "home", "access: {read: [Work_K, home]}"),
        ("access:\n  write: k", "home", "access:\n  read: [home]\n  write: k"),
        ("access:\n\tread:\n\t- work_k # c", "home", "access:\n\tread:\n\t- work_k # c\n\t- home"),
        ("access:\n  read: [home] # c\nx: 1", "public", "visibility: public\n# c\nx: 1"),
        ("access: {read: [home], write: k}", "public", "visibility: public\naccess: {write: k}"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_sharing_changes_only_the_access_lines(town, before, to, after, encoding):
    def saved(header):
        return note(header, "每周五发布").replace("\n", "\r\n").encode(encoding)

    w = town({"a.md": saved(before)})
    assert share(w, to).exit_code == 0 and (w.root / "a.md").read_bytes() == saved(before)
    share(w, to, "--yes")
    assert (w.root / "a.md").read_bytes() == saved(after)
    assert to in w.readers("a.md")


def test_a_new_header_keeps_the_folders_readers_and_mixed_line_ends(town):
    policy = THREE_SEATS + "folders: {x: {access: {read: [work_k]}}}"
    w = town({"x/a.md": "one\r\ntwo\nthree"}, policy=policy)
    share(w, "home", "--yes", path="x/a.md")
    assert w.readers("x/a.md") == {"k", "work_k", "home"}
    assert (w.root / "x/a.md").read_bytes().endswith(b"---\r\none\r\ntwo\nthree")


@pytest.mark.parametrize(
    ("path", "header", "to", "seat", "says"),
    [
        ("a.md", "draft: true", "public", "k", "keeps it from public"),
        ("health/a.md", "x: 1", "home", "k", "deny"),
        ("a.md", "visibility: shared", "public", "home", "may not share"),
        ("a.md", "owner: work_k", "home", "k", "take the note from k"),
        ("a.md", "owner: work_k", "public", "k", "who owns it"),
        ("a.md", "title: [", "home", "k", "cannot be edited"),
    ],
)
def test_a_share_that_would_miss_its_aim_is_refused(town, path, header, to, seat, says):
    w = town({path: note(header)}, policy=THREE_SEATS + "deny: [{path: health/, seats: [home]}]")
    result = share(w, to, "--yes", path=path, seat=seat)
    assert result.exit_code == 1 and says in result.stderr
    assert (w.root / path).read_text() == note(header)


def test_a_hidden_note_is_answered_as_a_missing_one(town):
    w = town({"a.md": only("home")})
    hidden, missing = share(w, "public"), share(town({}), "public")
    assert (hidden.exit_code, hidden.output) == (2, missing.output)
    assert share(w, "public", seat="home").exit_code == 0


def test_the_preview_shows_only_what_the_acting_seat_reads(town):
    header = "access: {read: [work_k], share: [k, work_k]}"
    body = "![[p.png]]\n\n> [!private|home]\n> walnut"
    facts = jsonl({"id": "f-1", "text": "tea", "source": "a.md"})
    w = town({"a.md": note(header, body), "p.png": "", FACTS: facts})

    def kinds(seat):
        return [
            g["kind"] for g in json.loads(share(w, "home", "--json", seat=seat).stdout)["gains"]
        ]

    assert kinds("k") == ["note", "callout", "attachment", "fact"]
    assert kinds("work_k") == ["note", "attachment", "fact"]


def test_a_stale_share_writes_nothing(town):
    w = town({"a.md": "old"})
    plan = plan_share(w.views().workspace, "k", "a.md", "home")
    w.write({"a.md": "new"})
    with pytest.raises(TeaPartyError, match="changed meanwhile"):
        carry_out(plan)
    assert (w.root / "a.md").read_text() == "new"
