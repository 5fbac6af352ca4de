"""The browser reads a query as `recall` does, previews a result, and opens it at the match."""

import json
from pathlib import Path

import pytest
from hosting import serious_violations
from playwright.sync_api import expect
from support import Town, jsonl

from teaparty_site import open_recall

CASES = json.loads(Path(__file__).with_name("query_cases.json").read_text(encoding="utf-8"))
FILLER = "Filler words go here.\n\n" * 80
VIEWS = "views:\n- {type: table, name: One, limit: 1}\n- {type: table, name: Two}"
NOTES = {
    "Syntax.md": f"Nesting lists, code and blocks.\n\n{FILLER}## Nesting code blocks\n\n{FILLER}",
    "Folded.md": f"{FILLER}> [!note]- Shut\n> The *heron* waits in a reed bed.\n\n{FILLER}",
    "Tabs.md": f"```base\n{VIEWS}\n```",
    "Teahouse.md": f"---\naliases: [Chaguan]\n---\n{FILLER}The teahouse. ![](cup.svg)",
    "Huge.md": f"{FILLER * 20}## Birds\n\nA kingfisher dived.",
    "cup.svg": "<svg xmlns='http://www.w3.org/2000/svg'/>",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Town(tmp_path_factory.mktemp("queries"), NOTES).site("k")


def search(page, query, url=None):
    if url:
        page.goto(url)
        page.keyboard.press("/")
    page.fill(".tp-search input", query)
    page.wait_for_selector(".tp-search[data-state=ready]")
    titles = page.locator(".tp-search-title").all_text_contents()
    return [title.removeprefix("Fact") for title in titles]


def test_recall_and_the_browser_find_what_the_cases_say(page, host, tmp_path):
    town = Town(tmp_path, CASES["notes"] | {"vault/facts.jsonl": jsonl(*CASES["facts"])})
    recall, finds = open_recall(town.root, "k"), CASES["finds"]
    assert {query: sorted(hit.title for hit in recall.search(query)) for query in finds} == finds
    search(page, "", host(town.site("k")))
    assert {query: sorted(search(page, f"{query} ")) for query in finds} == finds


def test_a_result_is_previewed_and_opened_at_its_heading(page, host, site):
    search(page, "Nesting code blocks", url := host(site))
    expect(page.locator(".tp-search-preview h2 mark").first).to_be_in_viewport()
    assert serious_violations(page) == []
    page.keyboard.press("Enter")
    marks = page.locator(".md-content h2 mark")
    expect(marks).to_have_text(["Nesting", "code", "blocks"])
    expect(marks.first).to_be_in_viewport()
    assert page.url.lower() == f"{url}syntax/"


def test_a_match_is_unfolded_and_grammar_is_marked_only_in_quotes(page, host, site):
    search(page, "the heron in a bed", host(site))
    excerpt = page.locator(".tp-search-excerpt").first
    expect(excerpt.locator("mark")).to_have_text(["heron", "bed"])
    page.keyboard.press("Enter")
    expect(page.locator(".md-content details[open] mark").first).to_be_in_viewport()
    page.keyboard.press("/")
    assert search(page, '"in a reed bed"') == ["Folded"]
    page.keyboard.press("Enter")  # to the page that is already open
    expect(page.locator(".md-content mark")).to_have_text(["in a reed bed"])


def test_a_match_in_a_tab_opens_that_tab(page, host, site):
    match = {"terms": [], "phrases": ["Teahouse"], "words": "", "lead": ""}
    page.goto(f"{host(site)}tabs/#tp:match={json.dumps(match)}")
    expect(page.locator("[role=tabpanel] mark")).to_be_in_viewport()
    expect(page.get_by_role("tab", selected=True)).to_have_text("Two")


def test_a_note_found_by_an_alias_shows_it_and_opens_at_the_top(page, host, site):
    assert search(page, "chaguan", host(site)) == ["Teahouse"]
    expect(page.locator(".tp-search-alias")).to_have_text("Also called Chaguan")
    assert search(page, "teahouse") == ["Teahouse"]
    expect(page.locator(".tp-search-alias")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".md-content h1")).to_contain_text("Teahouse")
    page.wait_for_load_state("networkidle")
    assert page.evaluate("scrollY") == 0


def test_a_preview_fetches_no_picture_and_a_long_page_only_when_asked(page, host, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url.lower()))
    search(page, "chaguan", host(site))
    expect(page.locator(".tp-search-preview .tp-body")).to_contain_text("The teahouse")
    search(page, "kingfisher")
    expect(page.locator(".tp-search-preview mark")).to_have_text("kingfisher")
    assert not [url for url in asked if url.endswith(("cup.svg", "/huge/"))]
    page.hover(".tp-search-preview")
    expect(page.locator(".tp-search-preview h2")).to_be_in_viewport()


def test_a_correction_is_stated(page, host, site):
    assert search(page, "kingfsiher ", host(site)) == ["Huge"]
    status = page.locator(".tp-search [role=status]")
    expect(status).to_have_text("Searched for “kingfisher” instead of “kingfsiher” · 1 result")
