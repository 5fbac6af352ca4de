"""Inputs that once broke a reader, held against the fuzzer's own oracles."""

import pytest
from fuzz import oracles

from teaparty_site.notes import markup, render
from teaparty_site.notes.document import Dialect
from teaparty_site.workspace import notes


@pytest.mark.parametrize(
    "text", ["&\0#xfdd0;7&\0#xfdd1;", "`a` &\ufdd0#xfdd6;9&\ufdd0#xfdd7;", "[[a]] &\ufdd3#64976;"]
)
def test_a_reference_split_by_a_stripped_character_forges_no_mark(text):
    oracles.safe_document(text)
    assert "\ufffd" in render.document_of(text, Dialect()).text


@pytest.mark.parametrize(
    ("module", "name", "broken", "text", "complaint"),
    [
        (render, "escape", lambda text, _: text, "&lt;b onclick=a&gt;", "handler"),
        (markup, "escape", lambda text: text + "\ufdd00\ufdd1", '<b title="a">[[b]]</b>', "slot"),
        (notes, "cut_comments", lambda body: (body, []), "a", "comment survives"),
        (notes, "cut_passages", lambda body, _: body, "a", "callout survives"),
    ],
)
def test_the_oracles_notice_a_planted_fault(monkeypatch, module, name, broken, text, complaint):
    oracles.markup(text)
    monkeypatch.setattr(module, name, broken)
    with pytest.raises(AssertionError, match=complaint):
        oracles.markup(text)


@pytest.mark.parametrize("text", ["\x01[a]: [^<!--[a](", "\x01[a]: [^[^1]: "])
def test_a_node_placed_past_the_last_line_breaks_no_scan(text):
    oracles.markup(text)
