"""Corners of the access rules, each small enough to read."""

import pytest
from support import THREE_SEATS, jsonl, note, only, public, shared


def test_the_owners_note_in_a_governed_folder_carries_an_uncovered_attachment(town):
    files = {
        "blog/mine.md": "![[mine.png]] ![[beside.png]]",
        "blog/theirs.md": note("visibility: public\nowner: home", "![[loose.png]]"),
        "files/mine.png": b"MINE",
        "files/loose.png": b"LOOSE",
        "blog/beside.png": b"BESIDE",
    }
    site = town(files, policy=THREE_SEATS + "folders: {blog: {publish: true}}").site("public")
    assert "MINE" in site.text and "BESIDE" in site.text
    assert "LOOSE" not in site.text


@pytest.mark.parametrize("words", ["publish: false", "draft: true"])
def test_a_folder_closed_to_public_keeps_its_attachments_from_a_note_outside(town, words):
    files = {"a.md": public("![[slip.png]]"), "scans/slip.png": b"SLIP"}
    workspace = town(files, policy=THREE_SEATS + f"folders: {{scans: {{{words}}}}}")
    assert "SLIP" not in workspace.site("public").text
    assert "SLIP" in workspace.site("k").text


def test_a_fact_whose_source_could_mean_a_hidden_note_is_withheld(town):
    rows = {"text": "by name", "source": "[[plan]]"}, {"text": "by path", "source": "x/plan.md"}
    files = {"x/plan.md": shared(), "y/plan.md": only("k"), "vault/facts.jsonl": jsonl(*rows)}
    workspace = town(files)
    assert {fact.text for fact in workspace.view("home").facts.values()} == {"by path"}
    assert {fact.text for fact in workspace.view("k").facts.values()} == {"by name", "by path"}
