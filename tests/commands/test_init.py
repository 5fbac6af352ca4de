import json

import pytest
from support import SITE_YML, Town, files_in, run

SEATS = ("--seat", "k", "--seat", "work_k", "--seat", "家里")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("seats", [(), SEATS])
def test_a_new_workspace_is_clean_and_builds_with_projects(tmp_path, language, seats):
    root = tmp_path / "new" / "town"
    made = json.loads(run("init", root, "--language", language, *seats, "--json").stdout)
    town, owner = Town(root, {}, policy=None), ("--seat", made["owner"])
    assert town.findings() == []
    for seat in made["seats"]:
        assert town.run("remember", f"{seat} likes tea", "--seat", seat).exit_code == 0
    more = (["--read", "work_k"], ["--owner", "家里"]) if seats else ([], [])
    for name, options in zip(("amber", "night-market-2026", "灯谜"), ([], *more), strict=True):
        assert town.run("project", "new", name, *options, *owner).exit_code == 0
        assert town.findings() == []
    assert town.run("protocol", "sync", *owner).exit_code == 0
    assert town.findings() == []
    assert "projects/amber/map.md" in town.site(made["owner"]).text
    assert not town.view("public").notes


def test_the_protocol_is_shared_but_identity_is_not(town):
    made = town({}, policy=None)
    made.run("init", *SEATS, "--name", 'Tea: "$5" #1')
    assert made.readers(".teaparty/protocol/core.md") == {"k", "work_k", "家里"}
    assert made.readers(".teaparty/protocol/identity.md") == {"k"}
    assert made.view("k").settings.name == 'Tea: "$5" #1'
    made.write({"bazaar/tip.md": "tip"})
    assert made.readers("bazaar/tip.md") == {"k", "work_k", "家里"}


def test_adopting_overwrites_nothing_and_widens_nothing(town):
    own = {"Bazaar/tip.md": "mine", ".teaparty/protocol/core.md": "mine", "a.md": "mine"}
    made = town(own | {".gitignore": "*.log\r\ntmp"}, policy=None)
    assert "not shared" in made.run("init", *SEATS).output
    for path in own:
        assert (made.root / path).read_text() == "mine"
        assert made.readers(path) == {"k"}
    assert (
        made.root / ".gitignore"
    ).read_bytes() == b"*.log\r\ntmp\r\nseats/*/.teaparty/checkpoints/\r\nsite/\r\n"
    before = files_in(made.root)
    assert "Nothing changed" in made.run("init").output
    assert files_in(made.root) == before


@pytest.mark.parametrize(("seats", "owner"), [(["ann"], "ann"), (["ann", "bo"], "owner")])
def test_no_seat_that_was_there_gains_a_note(town, seats, owner):
    made = town({"a.md": "a"} | {f"seats/{s}/diary.md": s for s in seats}, policy=None)
    assert made.run("init").exit_code == 0
    assert made.readers("a.md") == {owner}
    assert made.readers("seats/ann/diary.md") == {"ann"}


def test_a_policy_that_is_there_is_kept(town):
    made = town({}, policy="language: zh\nowner: k\nseats: [k, home]\n")
    before = (made.root / SITE_YML).read_bytes()
    assert "--seat guest was not applied" in made.run("init", "--seat", "guest").output
    assert (made.root / SITE_YML).read_bytes() == before
    assert sorted(p.name for p in (made.root / "seats").iterdir()) == ["home", "k"]
    assert "偏好" in (made.root / "seats/k/profile.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("seat", ["public", "../up", "", "a:b"])
def test_a_bad_seat_makes_nothing(tmp_path, seat):
    assert run("init", tmp_path / "new", "--seat", seat).exit_code == 2
    assert not (tmp_path / "new").exists()


def test_nothing_is_written_through_a_link(town, tmp_path):
    made, elsewhere = town({}, policy=None), tmp_path / "elsewhere"
    elsewhere.mkdir()
    (made.root / "vault").symlink_to(elsewhere)
    assert "vault/facts.jsonl was not made" in made.run("init").output
    assert not files_in(elsewhere)
