"""A cached read gives what a fresh one gives."""

import os

import pytest
from support import SITE_YML, THREE_SEATS, note

from teaparty_site.base import stamps
from teaparty_site.base.editing import edit_file
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.workspace import parsed_files
from teaparty_site.workspace.load import Reader


@pytest.fixture(autouse=True, params=["fresh files", "settled files"])
def age(request, monkeypatch):
    if request.param == "settled files":
        monkeypatch.setattr(stamps, "_TICK_NS", 0)


def test_equal_size_and_mtime_do_not_hide_an_edit(town):
    workspace = town({"a.md": note("visibility: public ")})
    running = ActingSeat(workspace.root, "home")
    assert "a.md" in running.view().notes
    file = workspace.root / "a.md"
    before = file.stat()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_text(note("visibility: private"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    running.refresh()
    assert not running.view().notes and not ActingSeat(workspace.root, "home").view().notes


def test_only_what_changed_is_parsed_again(town, monkeypatch):
    workspace = town({"a.md": note("x: 1", "one"), "b.md": "two"})
    assert Reader(workspace.root).load().notes["a.md"].properties == (("x", 1, 2, "x"),)
    parsed, honest = [], parsed_files.read_note
    monkeypatch.setattr(
        parsed_files, "read_note", lambda *given: parsed.append(given[0]) or honest(*given)
    )
    workspace.write({"b.md": "three", "c/d.md": "four"})
    assert len(Reader(workspace.root).load().notes) == 3 and parsed == ["b.md", "c/d.md"]
    workspace.write({SITE_YML: THREE_SEATS + "hide_properties: [x]"})
    assert Reader(workspace.root).load().notes["a.md"].properties == ()


def test_a_damaged_cache_is_rebuilt_and_a_deleted_note_leaves_it(town):
    workspace = town({"a.md": "oolong", "b.md": "4412"})
    reader = Reader(workspace.root)
    reader.load()

    def cached():
        return [file for file in reader.cache.rglob("*") if file.is_file()]

    assert any(b"4412" in file.read_bytes() for file in cached())
    for file in cached():
        file.write_bytes(file.read_bytes().replace(b"oolong", b"coffee"))
    (workspace.root / "b.md").unlink()
    assert Reader(workspace.root).load().notes["a.md"].source.text == "oolong"
    assert not any(b"4412" in file.read_bytes() for file in cached())


def test_an_edit_keeps_the_files_form_and_refuses_to_overwrite_an_editor(tmp_path):
    file = tmp_path / "a.md"
    file.write_bytes("绿茶的水温\r\n".encode("gb18030"))
    assert edit_file(file, lambda text: text + "八十度\n")
    assert file.read_bytes() == "绿茶的水温\r\n八十度\r\n".encode("gb18030")
    with pytest.raises(TeaPartyError, match="changed"):
        edit_file(file, lambda text: str(file.write_text("by hand")))
    assert file.read_text() == "by hand"


@pytest.mark.parametrize(
    "change",
    [
        {"a.md": "oolong"},
        {SITE_YML: THREE_SEATS + "deny: [a.md]"},
        {"x/.teaparty/protocol.md": "owner_seats: ["},
    ],
)
def test_recall_sees_every_kind_of_change_since_its_last_answer(town, change):
    workspace = town(
        dict.fromkeys(
            ["x/a.md" if "protocol" in str(change) else "a.md"],
            note("visibility: shared", "oolong"),
        )
    )
    running = ActingSeat(workspace.root, "home")
    assert running.index().search("oolong") and ActingSeat(workspace.root, "home").index().search(
        "oolong"
    )
    workspace.write(change)
    assert not ActingSeat(workspace.root, "home").index().search("oolong")
    running.refresh()
    assert not running.index().search("oolong")
