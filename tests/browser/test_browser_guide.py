"""The guide in a browser."""

from playwright.sync_api import expect
from support import Town

from teaparty_site.site.guide.pages import NAMES

# The words that lie on two lines, or beyond the screen's edge.
BROKEN_WORDS = """() => {
  const broken = [], range = new Range();
  const texts = document.createTreeWalker(document.querySelector(".tp-guide"), 4);
  while (texts.nextNode())
    for (const word of texts.currentNode.data.matchAll(/\\w+(\\.\\w+)*/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const boxes = [...range.getClientRects()];
      if (boxes.some((box) => box.top > boxes[0].top + 4 || box.right > innerWidth))
        broken.push(word[0]);
    }
  return broken;
}"""


def test_the_picker_answers_on_a_phone_without_javascript(tmp_path, new_page, host):
    url = host(Town(tmp_path, {}, "protocol_pages: true\n").site("public"))
    page = new_page(java_script_enabled=False, viewport={"width": 390, "height": 844})
    page.goto(url + "-/guide/en/access/")
    verdict = page.locator(".tp-g-verdict:visible b")
    for choice, answer in [
        ("bazaar/gifts/birthday.md", "May read"),
        ("Family tablet", "May not read"),
        ("bazaar/recipes.md", "May read"),
        ("anthropic:mei", "May not read"),
    ]:
        page.get_by_label(choice).check()
        expect(verdict).to_have_text(answer)
        expect(verdict).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("No binding")).to_be_visible()
    page.get_by_role("link", name="中文").click()
    expect(verdict).to_have_text(["可以读"])  # a list waits for the style sheet to hide the others


def test_no_word_is_broken_on_a_phone(tmp_path, new_page, host):
    url = host(Town(tmp_path, {}, "protocol_pages: true\n").site("public"))
    page = new_page(viewport={"width": 390, "height": 844})
    broken = {}
    for chapter in (f"{language}/{name}" for language in ("en", "zh") for name in NAMES):
        page.goto(f"{url}-/guide/{chapter}/")
        if words := page.evaluate(BROKEN_WORDS):
            broken[chapter] = words
    assert broken == {}


def test_a_search_leads_to_the_chapter(tmp_path, new_page, host):
    page = new_page()
    page.goto(host(Town(tmp_path, {}, "protocol_pages: true\n").site("public")))
    page.keyboard.press("/")
    page.get_by_role("combobox").fill("入口握手")
    page.locator(".tp-search-hit").first.click()
    expect(page.locator(".tp-guide h1").first).to_contain_text("连续性")
