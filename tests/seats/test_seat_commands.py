import json
import os

import pytest
from support import files_in, jsonl, note, only, run

from teaparty_site.workspace.records import read_records
from teaparty_site.workspace.retractions import content_name

SITE = ".teaparty/site.yml"
SETTINGS = """# our readers
name: town
owner: k
seats:
  k: {}  # me
  ben: {title: ben, home: seats/ben/diary.md}
  mum: {}
groups: {family: [mum, ben]}
folders:
  home: {access: {read: [family]}}
deny:
  - {path: home/gift.md, seats: [ben]}
"""
WRONG = {"id": "f", "text": "wrong", "access": {"read": ["ben"]}}
DIGEST = content_name(read_records("f", json.dumps(WRONG).encode(), False)[0][0])
CARD = {"id": "a", "type": "text", "text": "> [!private|ben]\n> hi"}
FILES = {
    SITE: SETTINGS,
    "seats/ben/diary.md": note("owner: ben\nvisibility: private", "dear diary"),
    "home/gift.md": "a kite",
    "home/plan.md": "[[seats/ben/diary]] [[ben/diary]] [[c.canvas]]\n\n> [!private|mum, Ben]\n> hi",
    "home/c.canvas": json.dumps({"nodes": [CARD]}),
    "windows.md": b"---\r\ntitle: ben\r\naccess:\r\n  read:\r\n    - ben # him\r\n---\r\nben",
    "toml.md": '+++\n[access]\nread = ["ben"]\n+++\ntext',
    "projects/p/.teaparty/protocol.md": "```yaml\nproject: {id: p, owner_seats: [k, ben]}\n```\n",
    ".teaparty/protocol/identity.md": (
        "```yaml\nbindings:\n  - {principal: ben, device: pc, seat: ben}\n"
        "  - {principal: mum, device: pc, seat: mum}\n```\n"
    ),
    "vault/facts.jsonl": jsonl(
        WRONG, {"retracts": [DIGEST], "of": "f"}, {"text": "ben", "source": "seats/ben/diary.md"}
    ),
}


@pytest.fixture
def root(tmp_path):
    for path, text in FILES.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path


def answer(root, *args):
    result = run(*args, "-w", str(root), "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def reads(root, seat):
    return answer(root, "access", "list", "--seat", seat)


@pytest.mark.parametrize("args", [("add", "sue"), ("remove", "ben"), ("rename", "ben", "bo")])
def test_a_dry_run_writes_nothing(root, args):
    before = files_in(root)
    assert answer(root, "seat", *args)["edits"]
    assert files_in(root) == before


def test_a_newcomer_gets_what_its_group_has(root):
    plan = answer(root, "seat", "add", "sue", "--group", "family", "--yes")
    assert {change["seat"] for change in plan["changes"]} == {"sue"}
    assert [item["path"] for item in reads(root, "sue")] == [
        "home/c.canvas",
        "home/gift.md",
        "home/plan.md",
    ]
    assert "k: {}  # me" in (root / SITE).read_text()


def test_a_retired_seat_reads_nothing_and_can_come_back(root, monkeypatch):
    before = {seat: reads(root, seat) for seat in ("k", "mum", "ben")}
    assert answer(root, "seat", "remove", "ben", "--yes")["take_down"].endswith("--take-down ben")
    assert answer(root, "seat", "list")[-1] == {
        "seat": "ben",
        "owner": False,
        "retired": True,
        "groups": ["family"],
        "notes": 0,
    }
    assert (reads(root, "k"), reads(root, "mum")) == (before["k"], before["mum"])
    monkeypatch.setenv("TEAPARTY_PRINCIPAL", "mum")
    monkeypatch.setenv("TEAPARTY_DEVICE", "pc")
    assert answer(root, "whoami")["seat"] == "mum"
    assert "seats/ben/" in " ".join(answer(root, "seat", "add", "ben", "--yes")["remarks"])
    assert reads(root, "ben") == before["ben"]
    assert (root / SITE).read_text() == SETTINGS


def test_the_owner_stays(root):
    result = run("seat", "remove", "k", "--yes", "-w", str(root))
    assert result.exit_code == 1 and "owner" in result.output


def test_renaming_changes_names_and_nothing_else(root):
    before = files_in(root)
    answer(root, "seat", "rename", "ben", "小本", "--yes")
    assert (root / "windows.md").read_bytes() == FILES["windows.md"].replace(
        b"- ben", "- 小本".encode()
    )
    assert (root / "home/plan.md").read_text().count("小本") == 3
    assert (
        "principal: ben, device: pc, seat: 小本"
        in (root / ".teaparty/protocol/identity.md").read_text()
    )
    assert "pages_project: town-ben" in (root / SITE).read_text()
    assert {"kind": "note", "path": "seats/小本/diary.md"} in reads(root, "小本")
    answer(root, "seat", "rename", "小本", "ben", "--yes")
    after = files_in(root)
    assert {path for path in before | after if before.get(path) != after.get(path)} == {
        SITE,
        "home/plan.md",
    }


@pytest.mark.parametrize("seats", ["[k, ben, mum]", "k, ben, mum", "\n  - k\n  - ben:\n  - mum"])
def test_seats_may_be_listed_in_any_form(root, seats):
    (root / SITE).write_text(f"owner: k\nseats: {seats}\n")
    answer(root, "seat", "add", "sue", "--yes")
    answer(root, "seat", "rename", "ben", "bo", "--yes")
    assert [row["seat"] for row in answer(root, "seat", "list")] == ["bo", "k", "mum", "sue"]


def test_a_lone_reader_stays_the_owner(tmp_path):
    (tmp_path / "a.md").write_text("mine")
    answer(tmp_path, "seat", "add", "ann", "--yes")
    answer(tmp_path, "seat", "rename", "owner", "me", "--yes")
    assert (len(reads(tmp_path, "me")), reads(tmp_path, "ann")) == (1, [])


def test_a_rename_that_would_open_a_note_is_refused(root):
    (root / "old.md").write_text(only("bo", "for another Bo"))
    before = files_in(root)
    result = run("seat", "rename", "ben", "bo", "--yes", "-w", str(root))
    assert result.exit_code == 1 and "old.md: bo would newly read it" in result.output
    assert files_in(root) == before


@pytest.mark.parametrize("call,victim", [("replace", "toml.md"), ("rename", "seats/bo")])
def test_a_failure_half_way_changes_nothing(root, monkeypatch, call, victim):
    before, real, failures = files_in(root), getattr(os, call), [OSError(28, "No space left")]

    def failing(source, target):
        if target == root / victim and failures:
            raise failures.pop()
        real(source, target)

    monkeypatch.setattr(os, call, failing)
    result = run("seat", "rename", "ben", "bo", "--yes", "-w", str(root))
    assert result.exit_code == 1 and "nothing was changed" in result.output
    assert files_in(root) == before
