"""What seats and runs share changes no site, and these tests notice when a guard on it is gone."""

import json
import os
from pathlib import Path

import pytest
from changes import CHANGES, START, build_follows, expected, serve_follows
from guards import GUARDS, remove

FOLLOWS = {"build": build_follows, "serve": serve_follows}


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    """Seats share the most in one process, and always in the same order."""
    monkeypatch.setenv("TEAPARTY_JOBS", "1")


def test_the_workspace_has_something_to_leak():
    for word in ("Merger", "salary", "rumour"):
        assert word in expected("nothing")["k"][0].text
        assert word not in expected("nothing")["work_k"][0].text


@pytest.mark.parametrize(("command", "change"), sorted({guard[:2] for guard in GUARDS.values()}))
def test_each_seat_gets_what_it_would_get_alone_and_afresh(town, command, change):
    FOLLOWS[command](town(START), change)


def test_workers_that_share_segments_change_nothing(town, monkeypatch):
    monkeypatch.setenv("TEAPARTY_JOBS", "3")
    build_follows(town(START), "many facts")


@pytest.mark.parametrize("name", GUARDS)
def test_the_loss_of_a_guard_is_caught(town, monkeypatch, name):
    guard = GUARDS[name]
    expected("nothing"), expected(guard.change)  # while the code is whole
    remove(guard, monkeypatch)
    # Some faults stop sooner, on looking up a note that the seat does not have.
    with pytest.raises((AssertionError, KeyError), match=r"of \w+ differs|^'\S+\.md'$"):
        FOLLOWS[guard.command](town(START), guard.change)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("search entries are not shared under redact", "-/search/"),
        ("a note's memo is not shared under redact", ""),
    ],
)
def test_verify_sees_a_leak_from_one_seat_to_the_next(town, monkeypatch, name, file):
    workspace = town(START)
    assert workspace.run("verify", "--seat", "work_k").exit_code == 0
    remove(GUARDS[name], monkeypatch)
    result = workspace.run("verify", "--seat", "work_k", "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)[0]["differs"].startswith(file)


def test_verify_sees_a_cache_that_is_out_of_date(town, monkeypatch):
    workspace = town(START)
    remove(GUARDS["a parsed file's key covers the shown properties"], monkeypatch)
    assert workspace.run("verify", "--seat", "work_k").exit_code == 0
    workspace.write(CHANGES["property hidden"])
    assert workspace.run("verify", "--seat", "work_k").exit_code == 1


def test_verifying_again_leaves_no_more_in_the_cache(town):
    workspace, cache, kept = town(START), Path(os.environ["TEAPARTY_CACHE"]), []
    for _ in range(2):
        assert workspace.run("verify").exit_code == 0
        kept.append(set(cache.rglob("*")))
    assert kept[0] == kept[1]
    assert not [*cache.rglob("*.html")]
