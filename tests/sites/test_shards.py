"""The browser's index holds exactly the terms of `tokens()`, and only those of the seat's view."""

import random
from itertools import accumulate

import pytest
from support import THREE_SEATS, Town, only, public

from teaparty_site.recall import shard_counts
from teaparty_site.recall.shard_entries import PASSAGE, Searchable, passages
from teaparty_site.recall.shards import LEVELS, Shards, shard_of_word
from teaparty_site.recall.tokens import tokens
from teaparty_site.site import search
from teaparty_site.site.context import Site

PIECES = [
    *"茶会渡口的𠀀𱍐々カーな한글 \n,_-'😀éİß7²\uff0c\uff08\u3002\u0301\uf900",
    *(
        "Running ",
        "universities",
        "ΟΔΟΣ ",
        "ｶﾞ",
        "\uff21\uff22",
        "ﬁne",
        "㍿",
        "x" * 70,
        "MySQL ",
        "भाषा",
        "\0",
    ),
]


def read(data, number, count):
    """Each term of a shard, with its level in each passage."""
    stream = iter(data)

    def varint():
        byte = next(stream)
        return byte if byte < 128 else byte - 128 + 128 * varint()

    cjk, words = varint(), varint()
    codes = [step * count + number for step in accumulate([varint() for _ in range(cjk)])]
    sizes = [varint() for _ in range(cjk + words)]
    rows = [[divmod(varint(), LEVELS) for _ in range(size)] for size in sizes]
    spelt = bytes(stream).decode().split()
    assert all(shard_of_word(word, count) == number for word in spelt)
    terms = [(chr(code >> 18) + chr(code % 2**18)).rstrip("\0") for code in codes] + spelt
    return {
        term: dict(zip(accumulate(s for s, _ in row), (level for _, level in row), strict=True))
        for term, row in zip(terms, rows, strict=True)
    }


def index_of(entries, count=1):
    made = Shards(entries, count)
    return {t: p for n in range(count) for t, p in read(made.file(n), n, count).items()}


@pytest.mark.parametrize("count", [1, 7, search.MOST_SHARDS])
def test_shards_hold_exactly_the_tokens_of_each_entry(count, monkeypatch):
    monkeypatch.setattr(shard_counts, "BATCH", 9000)
    dice = random.Random(count)

    def text(length):
        return "".join(dice.choices(PIECES, k=length))

    raw = [(text(4), text(2), text(dice.choice([0, 3, 40, 900]))) for _ in range(60)]
    entries = [Searchable(names, (tag,), passages(body)) for names, tag, body in raw]
    owners = [number for number, entry in enumerate(entries) for _ in entry.passages]
    found = [(t, owners[p]) for t, postings in index_of(entries, count).items() for p in postings]
    expected = {(t, n) for n, texts in enumerate(raw) for part in texts for t in tokens(part)}
    assert len(owners) > len(entries)
    found = [(t, n) for t, n in found if ord(t[0]) << 18 < shard_counts.FIRST_PAIR_CODE]
    assert sorted(found) == sorted(expected)


def test_a_posting_names_the_passage_that_shows_its_term():
    entry = Searchable("ferry log", (), ["river", "the ferry", "ferry again"])
    index = index_of([entry])
    assert (list(index["ferri"]), list(index["log"])) == ([1], [0])


def test_a_name_outweighs_repeats_and_repeats_outweigh_a_mention():
    texts = [("tea", "cup cup"), ("cup", "tea tea"), ("cup", "tea cup")]
    levels = index_of([Searchable(names, (), [text]) for names, text in texts])["tea"]
    assert levels[0] > levels[1] > levels[2]


def test_passages_are_short_and_lose_nothing():
    text = "渡口的茶\u3002" * 2000
    assert "".join(passages(text)) == text
    assert max(map(len, passages(text))) <= PASSAGE * 1.25


@pytest.mark.parametrize("entries", [[], [Searchable("", (), [""])], [Searchable("!", (), ["?"])]])
def test_a_site_without_words_has_an_empty_index(entries):
    assert index_of(entries, 3) == {}


def search_files(root, files, seat):
    site = Site(Town(root, files).view(seat))
    return {path: make() for path, make in search.search_files(site)}


def test_a_hidden_note_changes_no_byte_of_search(tmp_path):
    seen = {"a.md": public("picnic [[plan]] #tea")}
    more = seen | {"x/plan.md": only("k", "resign picnic #tea " * 2000)}
    few = search_files(tmp_path / "a", seen, "public")
    assert search_files(tmp_path / "b", more, "public") == few
    assert len(few) == 6
    assert any(b"resign" in data for data in search_files(tmp_path / "b", more, "k").values())


@pytest.mark.parametrize("setting", ["", "unresolved_links: redact"])
def test_seats_that_share_their_counting_get_the_files_that_they_would_alone(tmp_path, setting):
    files = {
        "a.md": only("k", "zebra 辞职 picnic"),
        "b.md": public("picnic [[a]] 野餐 apple\n\n> [!private]\n> zinc"),
        **dict.fromkeys(["x/twin.md", "y/twin.md"], public("apple zoo")),
    }
    views, shared = Town(tmp_path, files, THREE_SEATS + setting).views(), search.SharedSearch()
    for seat in ("k", "public", "home"):
        site = Site(views.seen_by(seat).view)
        together = {path: make() for path, make in search.search_files(site, shared)}
        assert together == {path: make() for path, make in search.search_files(site)}
        assert (b"zebra" in together["-/search/terms-0.bin"]) == (seat == "k")


def test_files_are_listed_without_reading_any_text(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "searchables", None)
    site = Site(Town(tmp_path, {"a.md": public("tea " * 9000)}).view("public"))
    assert len(dict(search.search_files(site))) > 6
