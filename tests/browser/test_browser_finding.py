"""What the browser's search finds, and in which order."""

import pytest
from support import Town, jsonl, note, public

FACTS = [
    {"id": "a", "subject": "Boat", "text": "The last ferry leaves at six."},
    {"id": "b", "subject": "Boat", "text": "It now leaves at seven.", "supersedes": "a"},
]
FILES = {
    "Importer.md": public("Filler words go here. " * 50),
    "Import importers.md": public("Import, importer, importing. " * 20),
    "Command palette.md": note("visibility: public\naliases: [Launcher]", "Opens quickly."),
    "Mentions.md": public("The launcher is a command on a palette. " * 9 + "Use libraries."),
    "Row.md": public("Filler words go here.\n\n" * 99 + "Then we open the red door slowly."),
    "Heap.md": public("Red, red: the door we open, open, the door."),
    "数字花园.md": public("一种笔记。"),
    "花园.md": public("数字很多的花园，花园里有数字。"),
    "Words.md": public("ChatGPT, MySQL, Müller, हिन्दी, 🍵"),
    "Letters.md": public("ह न द"),
    "vault/facts.jsonl": jsonl(*(fact | {"visibility": "public"} for fact in FACTS)),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Town(tmp_path_factory.mktemp("finding"), FILES).site("public")


def test_what_was_meant_comes_first(page, host, site):
    def titles(query):
        page.fill(".tp-search input", query)
        page.wait_for_selector(".tp-search[data-state=ready]")
        return page.locator(".tp-search-hit .tp-search-title").all_text_contents()

    page.goto(host(site))
    page.keyboard.press("/")
    firsts = {
        "importer": "Importer",
        "mporter": "Importer",
        "launcher": "Command palette",
        "comand palete": "Command palette",
        "ocmmand palette": "Command palette",
        "librareis": "Mentions",
        "数子花园": "数字花园",
        "we open the red door": "Row",
    }
    assert {query: titles(query)[0] for query in firsts} == firsts
    for query in ("gpt", "sql", "muller", "हिन्दी", "🍵"):
        assert titles(query) == ["Words"], query
    assert titles("last ferry") == ["FactBoat", "Superseded factBoat"]
