import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import jsonl, note, only, shared

from teaparty_site import open_recall
from teaparty_site.base import stamps
from teaparty_site.base.disk import cache_folder
from teaparty_site.build.indexes import index_of
from teaparty_site.recall.index import Index
from teaparty_site.recall.query import parse
from teaparty_site.workspace.load import Reader

FILES = {
    "a.md": note("tags: [drink/hot]\ncreated: 2026-05-18", "Hi.\n\n## Brewing\n\nGreen tea. [[c]]"),
    "b.md": note("created: 2025-01-02", "Tea is green, and well-known. 每周五发布"),
    "c.md": "A kettle.",
    "projects/amber/桥头茶馆.md": "tea wine",
    "vault/facts.jsonl": jsonl(
        {"id": "old", "text": "ferry ferry at six"},
        {"id": "mid", "text": "the ferry leaves at seven", "supersedes": "old"},
        {"id": "new", "text": "the boat leaves at eight", "supersedes": "mid"},
    ),
}
AMBER = "projects/amber/桥头茶馆.md"


def ask(workspace, *args, seat="k"):
    result = workspace.run("recall", *args, "--seat", seat, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout), result.stderr


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (['"green tea"'], {"a.md"}),
        (["“周五发布”"], {"b.md"}),
        (['"tea green"'], set()),
        (['is it "wine tea"?'], {"a.md", "b.md", AMBER}),
        (['a 5" wine'], {"a.md", "c.md", AMBER}),
        (["-wine", "tea"], {"a.md", "b.md"}),
        (['tea -"green tea" -发布'], {AMBER}),
        (["well-known"], {"b.md"}),
        (["tea tag:#Drink"], {"a.md"}),
        (["--tag", "drink/hot"], {"a.md"}),
        (["tea -tag:drink"], {"b.md", AMBER}),
        (["tea", "--project", "Amber"], {AMBER}),
        (["tea since:2026"], {"a.md"}),
        (["tea", "--until", "2025-1"], {"b.md"}),
        (["tea six kind:note"], {"a.md", "b.md", AMBER}),
        (["brewing", "--related"], {"a.md", "c.md"}),
        (["kettle", "--related"], {"a.md", "c.md"}),
        (["--wine"], {AMBER}),
    ],
    ids=lambda given: ascii(sorted(given) if isinstance(given, set) else given),
)
def test_syntax_narrows_and_all_else_is_words(town, args, expected):
    assert {hit["path"] for hit in ask(town(FILES), *args)[0]} == expected


def test_a_hit_cites_its_best_section_and_marks_the_match(town):
    hit = ask(town(FILES), "green tea")[0][0]
    assert (hit["path"], hit["heading"], hit["line"]) == ("a.md", "Brewing", 7)
    assert [hit["snippet"][start:end] for start, end in hit["highlights"]] == ["Green", "tea"]


def test_a_superseded_fact_ranks_under_its_successor_and_says_so(town):
    workspace = town(FILES)
    found = [(hit["id"], hit["superseded_by"]) for hit in ask(workspace, "ferry")[0]]
    assert found == [("new", []), ("mid", ["new"]), ("old", ["mid"])]
    assert "superseded by mid" in workspace.run("recall", "six", "--seat", "k").stdout


def test_suggestions_come_from_what_the_seat_reads(town):
    workspace = town({"a.md": only("k", "resignation"), "桥头茶馆.md": shared("tea")})
    query = "resignatoin -resignatoin"
    assert ask(workspace, query)[1] == "Did you mean: resignation -resignatoin\n"
    assert ask(workspace, query, seat="home") == ask(workspace, "resig", seat="home") == ([], "")
    assert ask(workspace, "resig")[1] == "Did you mean: resignation\n"
    assert ask(workspace, "桥头茶管", seat="home")[1] == "Did you mean: 桥头茶馆\n"


@pytest.mark.parametrize("args", [["--since", "2026-13"], ["--kind", "x"], ["--saet", "home"]])
def test_a_mistaken_option_is_a_usage_error(town, args):
    assert town(FILES).run("recall", "tea", "--seat", "k", *args).exit_code == 2


def test_no_query_crashes(town):
    recall = open_recall(town(FILES).root, "k")
    pieces = st.sampled_from([*'"“”- :\\(*?\0\ud800', "tag:", "since:", "0000", "tea", "茶", "İ"])

    @given(st.lists(pieces | st.text(max_size=3)).map("".join))
    @settings(max_examples=60, deadline=None)
    def check(query):
        assert len(recall.search(query, 2)) <= 2
        assert parse(query).typed == query

    check()


def test_reindex_gives_the_same_answers(town):
    workspace = town(FILES)
    before = ask(workspace, "tea ferry")
    assert "k: 4 notes, 3 facts" in workspace.run("reindex").stdout
    assert ask(workspace, "tea ferry") == before


@pytest.mark.parametrize("edit", [{}, {"c.md": "A kettle!"}], ids=["unchanged", "edited"])
@pytest.mark.parametrize("place", [0, 0.3, 0.6, 0.999])
def test_a_query_mends_whatever_damage_it_meets(town, place, edit):
    workspace = town(FILES)
    expected = ask(workspace, "green ferry")
    for file in index_of(workspace.root, "k").folder.glob("*.seg"):
        data = bytearray(file.read_bytes())
        data[int(len(data) * place)] ^= 0xFF
        file.write_bytes(data)
    workspace.write(edit)
    assert ask(workspace, "green ferry") == expected


def test_what_a_killed_indexing_left_goes_with_the_next(town):
    workspace = town(FILES)
    (left := cache_folder(workspace.root) / "indexing" / "task").mkdir(parents=True)
    (left / "MAIN_1.seg").write_text("since made private")
    assert ask(workspace, "tea")[0]
    assert not left.exists()


def test_a_query_after_a_build_reads_no_note_and_still_sees_the_next_edit(town, monkeypatch):
    monkeypatch.setattr(stamps, "_TICK_NS", 0)
    workspace = town({"a.md": shared("oolong")})
    workspace.run("build")
    with monkeypatch.context() as patch:
        patch.delattr(Reader, "scan")
        assert ask(workspace, "oolong", seat="home")[0]
    workspace.write({"a.md": only("k", "oolong")})
    assert not ask(workspace, "oolong", seat="home")[0]


def test_a_seat_that_went_without_saying_is_asked_for_once_there_are_two(town, monkeypatch):
    monkeypatch.setattr(stamps, "_TICK_NS", 0)
    workspace = town({".teaparty/site.yml": "owner: k\nseats: [k]", "a.md": "tea"})
    assert "a.md" in workspace.run("recall", "tea").stdout
    workspace.write({"seats/guest/profile.md": "Hello."})
    assert workspace.run("recall", "tea").exit_code == 2


def test_an_index_borrows_only_segments_that_its_seat_wholly_reads(town, tmp_path):
    workspace = town({"a.md": shared("tea"), "b.md": only("k", "tea secret")})
    k, home, work = (Index(tmp_path / f"index-{n}") for n in range(3))
    k.update(workspace.view("k"))
    home.update(workspace.view("home"), like=[k])
    work.update(view := workspace.view("work_k"), like=[k, home])
    assert "document" not in vars(view.notes["a.md"])
    assert k.search("secret") and not work.search("secret")
    assert work.search("tea") == home.search("tea") != []
