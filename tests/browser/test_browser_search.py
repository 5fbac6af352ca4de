"""Search, as a reader uses it."""

import subprocess
from pathlib import Path

import pytest
from hosting import serious_violations
from playwright.sync_api import expect
from support import Town, jsonl, note, only, public

from teaparty_site.recall.tokens import query_tokens

WEB = Path(__file__).parents[2] / "web"
ATTACK = "<img src=x onerror=alert(1)>"
FACTS = [
    {"id": "a", "subject": "Ferry", "text": "The ferry leaves at six.", "tags": ["town"]},
    {"id": "b", "subject": "Ferry", "text": "The ferry leaves at seven.", "supersedes": "a"},
    {"id": "c", "subject": f"hostile {ATTACK}", "text": f"<script>alert(1)</script> {ATTACK}"},
]
FILES = {
    "Old Town/Ferry.md": public("A boat that is running daily. #town/river"),
    "Old Town/Lanes/Walk.md": public("We walked to the ferry. #town"),
    "Old Towns/Other.md": public("Another ferry. #township"),
    "茶.md": public("渡口旁边有一家茶馆。"),
    "Long.md": public("Filler words go here.\n\n" * 900 + "At last a kingfisher dived."),
    "Secret.md": only("k", "The ferry smuggles saffron."),
    "x.md": note(f"visibility: public\ntitle: 'hostile {ATTACK}'\ntags: ['{ATTACK}']", "text"),
    "vault/facts.jsonl": jsonl(*(fact | {"visibility": "public"} for fact in FACTS)),
} | {f"many/{n:02}.md": public("lantern") for n in range(15)}


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    return Town(tmp_path_factory.mktemp("search"), FILES)


@pytest.fixture(scope="module")
def site(town):
    return town.site("public")


def opened(page, url):
    page.goto(url)
    page.keyboard.press("/")
    page.wait_for_selector(".tp-search[data-state=ready]")
    return page


@pytest.fixture
def search(page, host, site):
    return opened(page, host(site))


def titles(page, query=None):
    if query is not None:
        page.fill(".tp-search input", query)
    page.wait_for_selector(".tp-search[data-state=ready]")
    return page.locator(".tp-search-title").all_text_contents()


def test_python_and_typescript_tokenise_alike(browser):
    command = [WEB / "node_modules/.bin/esbuild", WEB / "src/search/tokens.ts", "--bundle"]
    code = subprocess.check_output([*command, "--global-name=twin"], text=True)
    texts = [
        "渡口的茶 茶 𠀀𠀁𱍐 々 カーな ｶﾞ 한글 ㍿ \uf900 B+树3层",
        f"ΟΔΟΣ İstanbul Straße cafe\u0301s \uff21\uff22 ﬁne x² a_b it's हिन्दी 😀 {'𝔞é' * 50}",
        "universities added skies dying news generously communication yyy sayings",
        *(path.read_text(encoding="utf-8") for path in (WEB.parent / "docs_src").glob("*.md")),
    ]
    page = browser.new_page()
    found = page.evaluate(f"(texts) => {{ {code}; return texts.map(twin.queryTokens) }}", texts)
    page.close()
    assert found == [query_tokens(text) for text in texts]


def test_nothing_is_fetched_before_search_is_opened(page, host, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(host(site), wait_until="networkidle")
    assert not [url for url in asked if "/-/search/" in url or "/answers-" in url]
    page.locator("[data-tp-search]:visible").first.click()
    assert titles(page, "boat") == ["Ferry"]
    assert [url for url in asked if "/answers-" in url]
    page.keyboard.press("Escape")
    expect(page.locator("[data-tp-search]:visible").first).to_be_focused()


def test_words_prefixes_and_chinese_are_found_and_marked(search):
    cases = {"runs": "running", "runni": "running", "dai": "daily", "哪里有茶馆": "茶馆"}
    for query, mark in (cases | {"渡": "渡", "kingfish": "kingfisher"}).items():
        assert len(titles(search, query)) == 1, query
        assert search.locator(".tp-search-excerpt mark").all_text_contents() == [mark]
    assert titles(search, "dai ") == []
    expect(search.locator(".tp-search [role=status]")).to_have_text("No results")


def test_filters_narrow_by_tag_folder_and_kind(search):
    assert sorted(titles(search, 'ferry folder:"old town"')) == ["Ferry", "Walk"]
    assert sorted(titles(search, "tag:#Town ")) == ["Ferry", "Superseded factFerry", "Walk"]
    search.get_by_role("dialog").get_by_role("button", name="Facts").click()
    assert titles(search) == ["Superseded factFerry"]
    titles(search, "ferry")
    search.get_by_role("button", name="+ Tag").click()
    search.keyboard.type("riv")
    search.keyboard.press("Enter")
    expect(search.locator(".tp-search input")).to_have_value("ferry tag:town/river ")
    assert titles(search) == ["Ferry"]


def test_a_site_without_facts_offers_no_filter_for_them(page, host, tmp_path):
    opened(page, host(Town(tmp_path, {"a.md": "tea"}).site("k")))
    expect(page.locator(".tp-search-filters button")).to_have_text(["+ Tag", "+ Folder"])


def test_a_fact_leads_to_its_place_and_a_superseded_one_is_struck(search):
    titles(search, "kind:fact six")
    expect(search.locator(".tp-search s")).to_have_text("The ferry leaves at six.")
    search.keyboard.press("ArrowDown")  # past its successor
    search.keyboard.press("Enter")
    search.wait_for_url("**/sub/path/-/facts/#fact-a")


def test_the_keyboard_reaches_every_result(search):
    search.keyboard.press("Escape")
    search.keyboard.press("Control+k")
    search.keyboard.type("lantern")
    for place in range(1, 15):
        search.keyboard.press("ArrowDown")
        expect(search.locator(".tp-search [aria-selected=true]")).to_contain_text(f"{place:02}")
    search.keyboard.press("ArrowUp")
    search.keyboard.press("Enter")
    search.wait_for_url("**/many/13/")


def test_keys_pressed_before_anything_has_loaded_act_in_their_order(page, host, site):
    held = []
    page.route("**/answers-*", lambda route: held.append(route))
    page.goto(host(site))
    page.keyboard.type("/ferry")
    for key in ["ArrowDown", "Enter", *["Backspace"] * 5, *"lantern", *["ArrowDown"] * 8]:
        page.keyboard.press(key)
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".tp-search")).to_have_attribute("data-state", "busy")
    page.unroute_all()  # lets the held request go on
    page.wait_for_url("**/many/07/")
    assert held


def test_an_input_method_keeps_its_keys_and_its_pinyin_is_not_searched(search):
    before, url = titles(search, "boat "), search.url
    keyboard = search.context.new_cdp_session(search)
    keyboard.send(
        "Input.imeSetComposition", {"text": "ferry", "selectionStart": 5, "selectionEnd": 5}
    )
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    search.wait_for_timeout(400)
    assert (titles(search), search.url) == (before, url)
    keyboard.send("Input.insertText", {"text": "茶馆"})
    expect(search.locator(".tp-search input")).to_have_value("boat 茶馆")
    assert sorted(titles(search)) == ["Ferry", "茶"]


def test_markup_in_titles_tags_facts_and_queries_stays_text(search):
    assert sorted(titles(search, f"hostile {ATTACK}"))[:2] == [
        f"Facthostile {ATTACK}",
        f"hostile {ATTACK}",
    ]
    assert search.locator(".tp-search :is(img, script)").count() == 0
    titles(search, "tag:onerror")
    expect(search.locator(".tp-search-choice")).to_contain_text("onerror=alert(1)>")
    assert search.locator(".tp-search :is(img, script)").count() == 0


def test_only_its_reader_finds_a_private_note(search, host, town):
    assert titles(search, "saffron") == []
    assert titles(opened(search, host(town.site("k"))), "saffron") == ["Secret"]


def test_a_page_left_open_searches_the_rebuilt_site(page, host, site, tmp_path):
    files = dict(site)
    assert titles(opened(page, host(files)), "boat") == ["Ferry"]
    files |= Town(tmp_path, FILES | {"A.md": public("#town")}).site("public")
    assert titles(page, "tag:town kind:note")[0] == "A"


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_the_dialog_is_accessible_and_fills_a_phone(new_page, host, site, width, scheme):
    page = new_page(viewport={"width": width, "height": 700}, color_scheme=scheme)
    titles(opened(page, host(site)), "ferry lantern")
    assert serious_violations(page) == []
    assert page.locator(".tp-search").bounding_box()["width"] == min(width, 1080)
