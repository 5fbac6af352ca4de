import re

import pytest
from support import files_in, note, only, public

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.projects import map_is_stale

AMBER = "projects/amber"
MAP = f"{AMBER}/map.md"
PROTOCOL = {
    f"{AMBER}/.teaparty/protocol.md": note(
        "project: {owner_seats: [k]}\naccess: {read: [work_k]}\n"
        "context: {required: [plan.md, pay.md]}"
    )
}


def as_k(made, *args):
    return made.run("project", *args, "--seat", "k")


def test_a_new_project_has_its_readers_memory_and_adapters(town):
    made = town({"parties/ideas/Tea cards.md": "cards"})
    assert as_k(made, "new", "amber", "--read", "WORK_K", "--idea", "tea cards").exit_code == 0
    for file in ("map.md", "CLAUDE.md", "AGENTS.md", ".teaparty/memory/debugging.md"):
        assert made.readers(f"{AMBER}/{file}") == {"k", "work_k"}
    assert made.view("k").projects[0].source_idea == "parties/ideas/Tea cards.md"
    assert made.site("k").text.count(">In place<") == 6
    assert "Tea cards" not in made.site("work_k").text
    assert not map_is_stale(ActingSeat(made.root, "k"), AMBER)


@pytest.mark.parametrize(
    ("args", "status"),
    [
        (["../up", "--seat", "k"], 2),
        (["x", "--read", "public", "--seat", "k"], 2),
        (["x", "--idea", "nothing", "--seat", "k"], 1),
        (["AMBER", "--seat", "k"], 1),
        (["x", "--seat", "work_k"], 1),
    ],
)
def test_a_refused_project_leaves_no_file(town, args, status):
    made = town(PROTOCOL)
    before = files_in(made.root)
    assert made.run("project", "new", *args).exit_code == status
    assert files_in(made.root) == before


def test_a_folder_that_becomes_a_project_keeps_its_files(town):
    own = {MAP: "my map", f"{AMBER}/CLAUDE.md": "my rules"}
    made = town(own)
    assert "Folders with no protocol" in made.site("k").text
    assert "Hand-written" in made.site("k").text
    assert as_k(made, "new", "amber").exit_code == 0
    assert (made.root / MAP).read_text() == "my map"
    assert (made.root / AMBER / "CLAUDE.md").read_text().startswith("my rules\n")
    text = made.site("k").text
    assert "Hand-written" not in text
    assert "Folders with no protocol" not in text


def test_a_map_names_only_what_all_its_readers_read(town):
    files = {"plan.md": "plan", "pay.md": only("k"), "open.md": public(), "src/app.py": ""}
    made = town(PROTOCOL | {f"{AMBER}/{path}": text for path, text in files.items()})
    as_k(made, "map", "amber")
    text = (made.root / MAP).read_text()
    assert "(plan.md)" in text and "app.py" in text and "pay" not in text
    made.write({MAP: public(text)})
    assert map_is_stale(ActingSeat(made.root, "k"), AMBER)
    as_k(made, "map")
    assert re.findall("^ *- .*", (made.root / MAP).read_text(), re.M) == ["- [open](open.md)"]


def test_a_map_keeps_what_people_wrote(town):
    made = town(PROTOCOL | {MAP: "above\r\n"})
    as_k(made, "map", "amber")
    made.write({MAP: (made.root / MAP).read_bytes() + b"below\r\n", f"{AMBER}/new.md": ""})
    assert "refreshed" in as_k(made, "map", "amber").output
    data = (made.root / MAP).read_bytes()
    assert data.startswith(b"above\r\n") and data.endswith(b"below\r\n") and b"new.md" in data
    assert "up to date" in as_k(made, "map", "amber").output
    made.write({MAP: (broken := data.replace(b"map end", b"gone"))})
    assert f"{MAP}:3:" in as_k(made, "map", "amber").output
    assert (made.root / MAP).read_bytes() == broken


def test_a_map_links_notes_with_odd_names(town):
    paths = [f"{AMBER}/{name}.md" for name in ("a (b) [c]", "100%% 茶", "C# x", "`t` $1$")]
    made = town(PROTOCOL | dict.fromkeys(paths, "x"))
    as_k(made, "map", "amber")
    assert {(MAP, path, "link") for path in paths} <= made.site("k").edges


def test_only_a_writer_refreshes_a_map_and_a_hidden_project_is_missing(town):
    made = town(PROTOCOL)
    ask = ("project", "map", "amber", "--seat")
    assert "may not write" in made.run(*ask, "work_k").output
    assert made.run(*ask, "home").output == town({}).run(*ask, "home").output


def test_the_migration_status_counts_only_what_the_seat_reads(town):
    files = PROTOCOL | {f"{AMBER}/plan.md": "plan"}
    more = town(files | {f"{AMBER}/pay.md": only("k"), "projects/secret/a.md": "a"})
    assert more.site("work_k") == town(files).site("work_k")
    assert ">1 / 2<" in more.site("work_k").text
    assert ">1 / 2<" not in more.site("k").text
