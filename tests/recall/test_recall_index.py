import os
import random
import re
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import teaparty_site
from teaparty_site.base import cache
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.notes.document import Dialect, Source
from teaparty_site.recall import manifest, updating
from teaparty_site.recall.blocks import NeedsUpdate
from teaparty_site.recall.index import Index
from teaparty_site.view import Fact, Note, Settings, Shown, View


def view(texts, facts=(), shown=None, redact=False):
    dialect = Dialect(redact=redact)
    notes = {
        path: Note(path, (shown or {}).get(path, Shown()), Source(text), dialect)
        for path, text in sorted(texts.items())
    }
    return View("k", Settings(dialect=dialect), notes, facts={fact.id: fact for fact in facts})


def built(folder, *arguments, **options):
    index = Index(folder)
    index.update(view(*arguments, **options))
    return index


def paths(index, query, limit=10):
    return [hit.path for hit in index.search(query, limit)]


def on_disk(folder):
    """Every byte in the folder, with whatever is compressed in it unpacked."""
    data = b"".join(path.read_bytes() for path in folder.iterdir())
    unpacked = [data]
    for at in (at for at, byte in enumerate(data) if byte == 0x78):
        with suppress(zlib.error):
            unpacked.append(zlib.decompressobj().decompress(data[at:]))
    return b"".join(unpacked)


@pytest.fixture
def small_segments(monkeypatch):
    monkeypatch.setattr(updating, "SEGMENT_BULK", 500)


def test_questions_find_notes_in_both_languages(tmp_path):
    texts = {"a.md": "Amber 每周五发布新版本。", "b.md": "We released the kettle.", "c.md": "喝茶"}
    index = built(tmp_path, texts)
    assert paths(index, "什么时候发布？") == ["a.md"]
    assert paths(index, "who releases kettles?") == ["b.md"]
    assert paths(index, "茶") == ["c.md"]
    assert paths(index, "coffee") == []


def test_titles_and_aliases_weigh_more_than_text(tmp_path):
    texts = {"a.md": "kettle", "b.md": "water", "c.md": "water"}
    shown = {"b.md": Shown(title="Kettle"), "c.md": Shown(aliases=("kettle",))}
    assert paths(built(tmp_path, texts, shown=shown), "kettle") == ["b.md", "c.md", "a.md"]


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("how do I publish pages", "Publish to the pages host.md"),
        ("我的训练组数", "最佳的训练组数.md"),
    ],
)
def test_a_half_remembered_title_beats_a_mention(tmp_path, query, meant):
    texts = {f"{number}.md": "Some other words, 一些别的话." for number in range(5)}
    texts["faq.md"] = "How do I publish? How do I add pages? 我的训练很累。组数呢？"
    texts |= {"Publish to the pages host.md": "Push it.", "最佳的训练组数.md": "三到六。"}
    assert paths(built(tmp_path, texts), query) == [meant, "faq.md"]


def test_the_note_that_bears_a_name_goes_before_the_facts_about_it(tmp_path):
    facts = [Fact(f"f-{number}", "Amber ships.", "Amber") for number in range(3)]
    index = built(tmp_path, {"z/amber.md": "A tool for interviews."}, facts)
    assert [hit.kind for hit in index.search("amber")] == ["note", "fact", "fact", "fact"]


def test_a_snippet_repeats_its_heading_only_to_show_a_match(tmp_path):
    index = built(tmp_path, {"a.md": "## Green tea\n\nThis tea brews cool."})
    assert index.search("tea")[0].snippet == "This tea brews cool."
    assert index.search("green")[0].snippet == "Green tea This tea brews cool."


@pytest.mark.parametrize("query", ["diary", "brewing", "oolong", "label"])
def test_a_note_is_found_by_all_that_its_reader_sees(tmp_path, query):
    shown = Shown("Monday", tags=("brewing",), description="oolong")
    index = built(tmp_path, {"diary.md": "See [[x|label]]."}, shown={"diary.md": shown})
    assert [(hit.kind, hit.title) for hit in index.search(query)] == [("note", "Monday")]


def test_a_fact_cites_its_source_or_the_file_of_facts(tmp_path):
    facts = [Fact("f-1", "ships Friday", "Amber", source="a.md"), Fact("f-2", "ships Monday")]
    hits = built(tmp_path, {"a.md": "plan"}, facts).search("ships")
    assert [(hit.kind, hit.id, hit.path, hit.title, hit.snippet) for hit in hits] == [
        ("fact", "f-1", "a.md", "Amber", "ships Friday"),
        ("fact", "f-2", "vault/facts.jsonl", "f-2", "ships Monday"),
    ]


def test_ties_sort_by_path_and_a_limit_only_shortens_the_list(tmp_path, small_segments):
    texts = {f"{number:02}.md": "tea" for number in range(30)}
    index = built(tmp_path, dict(list(texts.items())[15:]))
    index.update(view(texts))
    for limit in (0, 1, 10, 99):
        assert paths(index, "tea", limit) == sorted(texts)[:limit]


def test_an_updated_index_scores_exactly_as_a_fresh_one(tmp_path, small_segments):
    chance = random.Random(1)
    words = ["tea", "kettle", "water", "leaves", "发布", "周五", "茶"]
    texts, index = {}, Index(tmp_path / "updated")
    for step in range(25):
        for _ in range(4):
            text = " ".join(chance.choices(words, k=chance.randint(1, 30)))
            texts[f"{chance.randrange(25)}.md"] = text
        del texts[chance.choice(sorted(texts))]
        facts = [Fact("f", chance.choice(words))]
        index.update(view(texts, facts))
        fresh = built(tmp_path / str(step), texts, facts)
        hits = index.search(" ".join(words), 99)
        assert len(hits) == len(texts) + 1
        assert hits == fresh.search(" ".join(words), 99)


def test_what_leaves_the_view_leaves_the_disk(tmp_path):
    texts = {"a.md": "picnic\n\nQuokka", "wombat.md": "辞职"}
    index = built(tmp_path, texts, [Fact("f", "numbat")])
    words = ("Quokka", "quokka", "wombat", "辞职", "numbat")
    assert all(word.encode() in on_disk(tmp_path) and index.search(word) for word in words)
    index.update(view({"a.md": "picnic"}))
    assert not any(word.encode() in on_disk(tmp_path) or index.search(word) for word in words)
    assert paths(index, "picnic") == ["a.md"]


def test_a_redacted_link_loses_its_words_when_its_target_leaves(tmp_path):
    index = built(tmp_path, {"a.md": "See [[quokka]]", "quokka.md": "x"}, redact=True)
    assert "a.md" in paths(index, "quokka")
    index.update(view({"a.md": "See [[quokka]]"}, redact=True))
    assert paths(index, "quokka") == []
    assert b"quokka" not in on_disk(tmp_path)


def test_an_update_parses_only_what_changed(tmp_path):
    index = built(tmp_path, {"a.md": "tea", "b.md": "[[a]] tea", "c.md": "tea"})
    edited = view(
        {"a.md": "tea", "b.md": "[[a]] cake", "c.md": "tea"}, shown={"c.md": Shown("Bun")}
    )
    index.update(edited)
    parsed = [path for path, note in edited.notes.items() if "document" in vars(note)]
    assert parsed == paths(index, "cake") + paths(index, "bun") == ["b.md", "c.md"]


def test_an_update_with_nothing_new_writes_nothing(tmp_path):
    built(tmp_path, {"a.md": "tea"})
    before = {path: path.stat().st_ino for path in tmp_path.iterdir()}
    built(tmp_path, {"a.md": "tea"})
    assert {path: path.stat().st_ino for path in tmp_path.iterdir()} == before


def test_many_additions_leave_few_segments(tmp_path):
    for count in range(1, 12):
        built(tmp_path, {f"{number}.md": "tea" for number in range(count)})
    assert len(list(tmp_path.glob("*.seg"))) <= 2


@pytest.mark.parametrize(
    "query", ["", '"', "(a OR", "*", "a:[1 TO", "\0\ud800", "茶" * 99_999], ids=len
)
def test_a_query_is_only_words(tmp_path, query):
    index = built(tmp_path, {"note.md": "tea"})
    assert paths(index, query) == []
    assert paths(index, f"{query} tea") == ["note.md"]


@pytest.mark.parametrize("texts", [{}, {"-.md": ""}])
def test_a_view_without_words_finds_nothing(tmp_path, texts):
    assert built(tmp_path, texts).search("tea") == []


@pytest.mark.parametrize("pattern", ["*.seg", manifest.MANIFEST])
@pytest.mark.parametrize(
    "harm",
    [
        Path.unlink,
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"tea", b"sea")),
    ],
)
def test_a_damaged_index_is_never_searched_and_an_update_mends_it(tmp_path, pattern, harm):
    expected = built(tmp_path, {"tea.md": "tea"}).search("tea")
    harm(next(tmp_path.glob(pattern)))
    with pytest.raises(NeedsUpdate):
        Index(tmp_path).search("tea")
    assert built(tmp_path, {"tea.md": "tea"}).search("tea") == expected != []


def test_an_index_made_by_other_code_is_rebuilt(tmp_path, monkeypatch):
    built(tmp_path, {"a.md": "tea"})
    monkeypatch.setattr(cache, "code_version", lambda: b"0" * 32)
    with pytest.raises(NeedsUpdate):
        Index(tmp_path).search("tea")
    assert paths(built(tmp_path, {"a.md": "tea"}), "tea") == ["a.md"]


@pytest.mark.parametrize("moment", range(6))
def test_a_killed_update_leaves_the_old_index_or_the_new(tmp_path, moment):
    """The update replaces three files, and dies just before or just after one of them."""
    built(tmp_path, {"a.md": "quokka"})
    if not (child := os.fork()):
        moments, replace = iter(range(6)), os.replace

        def dying(*names):
            if next(moments) == moment:
                os._exit(9)
            replace(*names)
            if next(moments) == moment:
                os._exit(9)

        os.replace = dying
        try:
            built(tmp_path, {"b.md": "wombat"})
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    assert paths(Index(tmp_path), "quokka wombat") == ["b.md" if moment == 5 else "a.md"]
    stays, word, gone = (
        ("b.md", "wombat", b"quokka") if moment % 2 else ("a.md", "quokka", b"wombat")
    )
    assert paths(built(tmp_path, {stays: word}), "quokka wombat") == [stays]
    assert gone not in on_disk(tmp_path)


def test_searches_among_rival_updates_see_one_whole_view(tmp_path, small_segments):
    def work(name):
        for _ in range(5):
            built(tmp_path, {f"{name}/{number}.md": "tea" for number in range(12)})
            found = paths(Index(tmp_path), "tea", 99)
            assert len(found) == 12
            assert len({path[0] for path in found}) == 1

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, "abc"))


def test_whoosh_itself_can_search_the_index(tmp_path):
    built(tmp_path, {"a.md": "kettles", "b.md": "tea"})
    code = (
        "import sys, whoosh.index, whoosh.query;"
        "searcher = whoosh.index.open_dir(sys.argv[1]).searcher();"
        "print([hit['entry'][1] for hit in searcher.search(whoosh.query.Term('text', 'kettl'))])"
    )
    found = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True)
    assert found.strip() == "['a.md']"


def test_a_note_that_is_edited_again_rewrites_none_of_its_old_neighbours(tmp_path, small_segments):
    texts = {f"{number}.md": "tea" for number in range(10)}
    built(tmp_path, texts)
    built(tmp_path, texts | {"3.md": "cake"})
    before = {part.id: len(part.rows) for part in manifest.parts_in(tmp_path)}
    assert paths(built(tmp_path, texts | {"3.md": "bun"}), "bun cake") == ["3.md"]
    after = {part.id for part in manifest.parts_in(tmp_path)}
    assert [rows for name, rows in before.items() if name not in after] == [1]


def test_a_folder_that_cannot_be_made_is_one_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TeaPartyError, match="TEAPARTY_CACHE"):
        built(tmp_path / "file" / "index", {"a.md": "tea"})


def test_only_one_module_imports_whoosh():
    package = Path(teaparty_site.__file__).parent
    importing = re.compile(r"^\s*(from|import) whoosh\b", re.MULTILINE)
    found = [file for file in package.rglob("*.py") if importing.search(file.read_text("utf-8"))]
    assert found == [package / "recall/segments.py"]
