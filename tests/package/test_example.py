"""The example workspace builds cleanly, and each seat gets its own part of it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TOWN = Path(__file__).resolve().parents[2] / "examples" / "town"
EVERYONE = {"k", "work_k", "home_shared", "public"}
SEATS = EVERYONE - {"public"}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("town")


@pytest.fixture(scope="module")
def teaparty(scratch):
    def run(*arguments):
        done = subprocess.run(
            [Path(sys.executable).with_name("teaparty"), *arguments, "-w", TOWN],
            env=os.environ | {"TEAPARTY_CACHE": str(scratch / "cache")},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr if arguments[0] == "build" else json.loads(done.stdout)

    return run


@pytest.fixture(scope="module")
def report(teaparty, scratch):
    return teaparty("build", "--strict", "-o", scratch / "site")


@pytest.fixture(scope="module")
def sites(report, scratch):
    """Every byte of each seat's site."""
    return {
        seat: b"\n".join(
            path.read_bytes() for path in (scratch / "site" / seat).rglob("*") if path.is_file()
        )
        for seat in EVERYONE
    }


def test_the_example_builds_with_no_findings(report):
    assert all(seat in report for seat in EVERYONE)
    assert "error[" not in report
    assert "warn" not in report


@pytest.mark.parametrize(
    ("words", "readers"),
    [
        pytest.param("cart ruts", EVERYONE, id="public folder"),
        pytest.param("粘米粉", EVERYONE, id="public header in a restricted folder"),
        pytest.param("one stub, one sweet", SEATS, id="shared folder"),
        pytest.param("grilled rice cakes", SEATS, id="draft in a public folder"),
        pytest.param("one recorder writes", {"k", "work_k"}, id="project"),
        pytest.param("评书", {"k", "home_shared"}, id="restricted folder"),
        pytest.param("后年想退休", {"k"}, id="private header"),
        pytest.param("铁蛋白", {"k"}, id="deny, on a note and on its fact"),
        pytest.param("Quiet hours", {"work_k"}, id="a seat's folder is closed to the owner"),
        pytest.param("老丛水仙", {"k"}, id="private callout"),
        pytest.param("At the desk", {"k", "work_k"}, id="private callout that names a seat"),
        pytest.param("From May the last ferry", EVERYONE, id="public fact"),
        pytest.param("nine regular users", {"k", "work_k"}, id="fact that follows its source"),
        pytest.param("blue tea tin", {"k"}, id="fact with no statement"),
        pytest.param("A table by the window", EVERYONE, id="canvas that a public note embeds"),
        pytest.param("顺路买豆腐", {"k", "home_shared"}, id="private callout on a canvas"),
        pytest.param("外公传下来", set(), id="comment"),
    ],
)
def test_words_reach_their_readers_and_no_others(sites, words, readers):
    source = b"".join(path.read_bytes() for path in TOWN.rglob("*") if path.is_file())
    assert words.encode() in source
    assert {seat for seat, site in sites.items() if words.encode() in site} == readers


def test_recall_finds_the_birthday_present_for_k_but_not_on_the_family_tablet(teaparty):
    def found(seat):
        return {hit["path"] for hit in teaparty("recall", "望远镜", "--seat", seat, "--json")}

    assert "family/生日惊喜.md" in found("k")
    assert found("home_shared") == set()


def test_the_base_and_the_query_differ_from_seat_to_seat(teaparty, report, scratch):
    def rows(seat):
        return str(teaparty("query", "Notes.base", "--seat", seat, "--json")["rows"])

    def desk(seat):
        return (scratch / "site" / seat / "garden/on-my-desk/index.html").read_text()

    assert {seat for seat in EVERYONE if "盘下茶馆" in rows(seat)} == {"k"}
    assert {seat for seat in EVERYONE if "盘下茶馆" in desk(seat)} == {"k"}
    assert {seat for seat in EVERYONE if "night-market" in desk(seat)} == SEATS


def test_access_show_names_the_readers_of_a_project(teaparty):
    shown = teaparty("access", "show", "projects/amber/map.md", "--json")
    assert set(shown["readers"]) == {"k", "work_k"}
