"""The page of who reads what in a real browser, and what a seat's site can learn of it."""

from hosting import serious_violations
from playwright.sync_api import expect
from serving import serving

POLICY = """\
owner: k
seats: {k: {}, mum: {}, kid: {}}
groups: {family: [mum, kid]}
folders: {home: {access: {read: [family]}}, toy: {visibility: public}}
pages: [toy/]
"""
FILES = {
    "home/茶.md": "oolong",
    "home/gift.md": "---\ndeny: [kid]\n---\na kite",
    "resign.md": "[[nowhere]]",
    "toy/index.html": "<title>Toy</title>",
}
# What a hand-made page can try. Each attempt gives what it learned, or "refused".
ATTEMPTS = """async (url) => {
  const loaded = (tag, src) => new Promise((onload, onerror) =>
    document.body.append(Object.assign(document.createElement(tag), { src, onload, onerror })));
  const attempts = [
    async () => (await fetch(url + "table")).text(),
    async () => (await fetch(url + "findings", { mode: "no-cors" })).type,
    async () => (await loaded("script", url + "table")).type,
    async () => (await loaded("iframe", url)).target.contentWindow.document.title,
    async () => {
      const opened = open(url);
      await new Promise((later) => setTimeout(later, 500));
      return opened.document.querySelector("table").textContent;
    },
  ];
  return Promise.all(attempts.map((attempt) => attempt().catch(() => "refused")));
}"""


def test_it_explains_a_cell_follows_an_edit_and_opens_a_note(town, page):
    workspace = town(FILES, policy=POLICY)
    with serving(workspace) as preview:
        page.goto(preview.overview.url)
        page.get_by_label("home, family: Reads in part, 2 notes").wait_for()
        expect(page.get_by_title("home/gift.md")).to_have_count(0)
        page.get_by_title("home", exact=True).click()
        page.get_by_label("gift.md, kid: Does not read").click()
        expect(page.locator("aside .rules")).to_contain_text("home/gift.md:2")
        workspace.write({"home/gift.md": "a kite"})
        page.get_by_label("gift.md, kid: Reads").wait_for()
        expect(page.locator("aside")).to_contain_text("Let in through family.")
        assert serious_violations(page) == []
        with page.context.expect_page() as opened:
            page.get_by_role("link", name="kid").click()
        expect(opened.value).to_have_url(preview.servers["kid"].url + "home/gift/")
        opened.value.close()
        page.get_by_label("Filter by path").fill("茶")
        expect(page.locator("tr.note .name")).to_have_text(["茶"])
        page.get_by_label("Filter by path").fill("")
        page.get_by_role("button", name="中文").click()
        page.locator("#findings", has_text="检查结果").click()
        expect(page.locator(".content")).to_contain_text("resign.md:1")
        page.close()


def test_a_hand_made_page_cannot_read_it(town, new_page):
    with serving(town(FILES, policy=POLICY)) as preview:
        url = preview.overview.url
        # Also without the site's own policy, so that the overview's defences are what is tested.
        for bypass_csp in False, True:
            page = new_page(bypass_csp=bypass_csp)
            page.goto(preview.servers["public"].url + "-/pages/toy/")
            assert page.title() == "Toy"
            assert page.evaluate(ATTEMPTS, url) == ["refused"] * 5
            if not bypass_csp:
                assert url not in [frame.url for frame in page.frames]
            page.goto(url)
            assert "resign" in page.evaluate(ATTEMPTS, url)[0]
            for tab in page.context.pages:
                tab.close()
            page.problems.clear()  # the browser reports each refusal
