"""What makes one note answer a question better than another, and what its excerpt shows."""

import pytest

from teaparty_site.base.names import NotePath, Seat
from teaparty_site.notes.document import Dialect, Source
from teaparty_site.recall.index import Index
from teaparty_site.view import Note, Settings, Shown, View

FILLER = "Nothing much happened that day. " * 12


@pytest.fixture
def ask(tmp_path):
    def search(query, **texts):
        paths = {NotePath(f"{name}.md"): text for name, text in sorted(texts.items())}
        notes = {path: Note(path, Shown(), Source(text), Dialect()) for path, text in paths.items()}
        index = Index(tmp_path)
        index.update(View(Seat("owner"), Settings(), notes))
        return index.search(query)

    return search


def test_an_irregular_form_is_found_and_marked_after_the_form_asked_for(ask):
    hits = ask("buy", x="We bought rice.", y="We buy rice.", z="We cook rice.")
    assert [hit.path for hit in hits] == ["y.md", "x.md"]
    assert [hits[1].snippet[start:end] for start, end in hits[1].highlights] == ["bought"]


@pytest.mark.parametrize("query", ['"buy rice"', "rice -bought"])
def test_quotes_and_exclusions_take_no_other_form(ask, query):
    assert [hit.path for hit in ask(query, x="We bought rice.", y="We buy rice.")] == ["y.md"]


def test_words_of_grammar_do_not_outweigh_the_subject(ask):
    hits = ask("Where has she been with her kettle?", x="She has been with her.", y="One kettle.")
    assert hits[0].path == "y.md"


def test_words_of_grammar_alone_are_still_found(ask):
    assert ask("the who", x="Tickets for The Who.")[0].highlights == ((12, 15), (16, 19))


def test_words_in_the_order_asked_go_first(ask):
    hits = ask("When is the river walk?", x="Walk river today.", y="River walk today.")
    assert [hit.path for hit in hits] == ["y.md", "x.md"]


@pytest.mark.parametrize(
    ("query", "sentence"),
    [
        (
            "ferry leaves",
            "At nine, says J. Smith, who has run the pier for years, the ferry leaves.",
        ),
        ("ferry", f"The ferry, {'slow and old, ' * 15}leaves at nine."),
        ("渡船开走", f"晚上九点，{'风很大，' * 12}渡船开走。"),
    ],
)
def test_an_excerpt_holds_the_whole_sentence(ask, query, sentence):
    assert ask(query, x=f"{FILLER}{sentence} {FILLER}")[0].snippet.startswith(f"…{sentence}")


def test_a_sentence_that_adds_to_its_heading_is_shown(ask):
    hit = ask("green tea price", x=f"## Green tea\n\n{FILLER}The price is nine. {FILLER}")[0]
    assert "The price is nine." in hit.snippet


@pytest.mark.parametrize(
    ("query", "top"),
    [
        ("ferry", "# Ferry"),
        ("ferry", "# Ferry\n\n2026-03-04 10:15 UTC"),
        ("pier", "# Boats"),
        ("pier", "2026-03-04T10:15:00Z"),
    ],
)
def test_an_excerpt_is_never_only_a_heading_or_a_time_stamp(ask, query, top):
    assert (
        "It leaves at nine."
        in ask(query, pier=f"{top}\n\n## Times\n\nIt leaves at nine.")[0].snippet
    )
