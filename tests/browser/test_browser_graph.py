"""The explorer and the local graph, as a reader uses them."""

import json

import pytest
from hosting import serious_violations
from playwright.sync_api import expect
from support import Town, only, public

HOSTILE = "<img src=x onerror=alert(1)>"
NOTES = {
    "alpha.md": public("- depends_on [[beta]]\n\n#tea"),
    "beta.md": public("[[gamma]] [[resignation]]"),
    "gamma.md": public("[[茶 & 水]]"),
    "茶 & 水.md": f'---\nvisibility: public\ntitle: "{HOSTILE}"\n---\n#tea\n',
    "island.md": "---\nvisibility: public\naliases: [Atoll]\n---\nAlone.",
    "north/twin.md": public(),
    "south/twin.md": public(),
    "resignation.md": only("k", "[[alpha]]"),
}
ROWS = ".tp-explorer__rows span"
# Gives how far the last picture had slid before anything could be drawn, and lets go at rest.
DRAG = """async ([x, y, right]) => {
  const send = (type, clientX) => document.querySelector(".sigma-mouse").dispatchEvent(
    new MouseEvent(type, { clientX, clientY: y, bubbles: true, buttons: 1 }));
  send("mousedown", x);
  send("mousemove", x + right);
  const slid = new DOMMatrix(getComputedStyle(document.querySelector(".sigma-nodes")).transform).e;
  await new Promise((rested) => setTimeout(rested, 200));
  send("mouseup", x + right);
  return slid;
}"""


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    return Town(tmp_path_factory.mktemp("graph"), NOTES)


@pytest.fixture(scope="module")
def site(vault):
    return vault.site("public")


def explore(page, url, address=""):
    page.goto(f"{url}-/graph/{address}")
    page.wait_for_selector("[data-state=settled]")


def find(page, box, words):
    page.get_by_role("combobox", name=box).fill(words)
    page.keyboard.press("Enter")


def middle(locator):
    box = locator.bounding_box()
    return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)


def local(site, path):
    return site.page(path).partition('class="tp-local"')[2].partition("</nav>")[0]


def test_a_hidden_note_is_nobodys_neighbour(vault, site):
    assert "resignation" in local(vault.site("k"), "beta.md")
    assert "gamma" in local(site, "beta.md") and "resignation" not in local(site, "beta.md")


def test_a_hub_shows_a_few_neighbours_of_each_sort_and_counts_the_rest(town):
    leaves = {f"leaf{n}.md": public("[[hub]]") for n in range(40)}
    site = town(leaves | {"hub.md": public("[[out]] #tea"), "out.md": public()}).site("public")
    html = local(site, "hub.md")
    assert html.count("<li") == 10
    assert all(words in html for words in (">out<", "#tea", "leaf0", "and 32 more"))


def test_a_note_leads_to_its_place_in_the_graph_without_fetching_it(page, host, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(host(site) + site.url("gamma.md"), wait_until="networkidle")
    page.locator(".tp-local").get_by_role("link", name=HOSTILE).click()
    assert not [url for url in asked if "graph.json" in url or "explorer" in url]
    page.get_by_role("link", name="Open in the graph").click()
    page.wait_for_selector("[data-state=settled]")
    expect(page.locator(".tp-explorer__details h2")).to_have_text(HOSTILE)
    assert serious_violations(page) == []


def test_a_path_keeps_to_the_filters(page, host, site):
    explore(page, host(site))
    find(page, "Find a node", "alp")
    expect(page.locator(".tp-explorer__rows li").first).to_contain_text("depends_on →")
    find(page, "Find a path", "茶")
    expect(page.locator(ROWS)).to_have_text(["alpha", "#tea", HOSTILE])
    page.locator("fieldset", has_text="Kinds").get_by_role("checkbox", name="Tag").uncheck()
    expect(page.locator(ROWS)).to_have_text(["alpha", "beta", "gamma", HOSTILE])
    page.get_by_role("checkbox", name="depends_on").uncheck()
    expect(page.locator(".tp-explorer__details")).to_contain_text("No path")
    page.go_back()
    expect(page.locator(".tp-explorer__details h2")).to_have_text("alpha")


def test_filters_and_depth_stand_in_the_address_and_come_back_with_it(page, host, site):
    status = page.locator(".tp-explorer__status")
    explore(page, host(site), "#node=alpha.md")
    expect(status).to_contain_text("Nodes 3 of")
    page.get_by_label("Depth").select_option("2")
    expect(status).to_contain_text("Nodes 5 of")
    page.get_by_role("button", name="Only this: depends_on").click()
    expect(page.locator(ROWS)).to_have_text(["beta"])
    page.locator(".tp-explorer__details h2 a").click()
    page.wait_for_url("**/alpha/")
    page.go_back()
    expect(page.locator(ROWS)).to_have_text(["beta"])
    expect(page.get_by_label("Depth")).to_have_value("2")
    page.get_by_role("checkbox", name="Note").uncheck()
    expect(page.locator(".tp-explorer__details")).to_contain_text("“alpha” is filtered out")
    page.get_by_role("button", name="Show it").click()
    expect(page.locator(".tp-explorer__details h2")).to_have_text("alpha")


def test_namesakes_show_their_folders_and_an_alias_finds_its_note(page, host, site):
    explore(page, host(site))
    box, options = (
        page.get_by_role("combobox", name="Find a node"),
        page.locator("#tp-graph-find li"),
    )
    box.fill("twin")
    expect(options).to_have_text(["twinnorth/", "twinsouth/"])
    box.fill("atol")
    expect(options).to_have_text(["islandAtoll"])


def test_hovering_fades_all_but_the_neighbours_and_a_double_click_opens(page, host, site):
    page.emulate_media(reduced_motion="reduce")
    explore(page, host(site), "#node=alpha.md&depth=2")
    stage, labels = page.locator(".tp-explorer__stage"), "document.querySelector('.sigma-labels')"
    inked = f"{labels}.getContext('2d').getImageData(0, 0, {labels}.width, {labels}.height).data.filter(Boolean).length"
    before = page.wait_for_function(f"() => {inked}").json_value()
    page.mouse.move(*middle(stage))
    page.wait_for_function(f"() => {inked} < {before}")
    page.mouse.dblclick(*middle(stage))
    page.wait_for_url("**/alpha/")


def test_the_picture_is_the_same_each_time_and_follows_colour_and_zoom(page, host, site):
    def picture():
        page.evaluate("new Promise(requestAnimationFrame)")  # whatever is due has been drawn
        expect(page.locator(".sigma-nodes")).to_have_css("transform", "none")
        return page.locator(".tp-explorer__stage").screenshot()

    page.emulate_media(reduced_motion="reduce")
    explore(page, host(site))
    first = picture()
    explore(page, host(site))
    assert picture() == first
    page.get_by_label("Colour by").select_option("kind")
    expect(page.locator(".tp-explorer__legend span")).to_have_text(["Note", "Tag"])
    by_kind = picture()
    page.get_by_role("button", name="Zoom in").dispatch_event("click")
    assert len({first, by_kind, picture()}) == 3


def test_a_slow_machine_slides_the_picture_and_redraws_it_at_rest(page, host, town):
    page.add_init_script("requestAnimationFrame = (draw) => setTimeout(draw, 100)")
    explore(page, host(town({"only.md": public()}).site("public")))
    x, y = middle(page.locator(".tp-explorer__stage"))
    slid = page.evaluate(DRAG, [x, y, 200])
    assert slid == pytest.approx(200, abs=1)
    expect(page.locator(".sigma-nodes")).to_have_css("transform", "none")
    page.mouse.click(x + 200, y)
    expect(page.locator(".tp-explorer__details h2")).to_have_text("only")


def test_a_node_of_a_large_graph_can_be_clicked(page, host, site):
    nodes = [{"id": f"n{n}", "kind": "note", "title": f"n{n}", "url": ""} for n in range(2100)]
    graph = json.dumps({"nodes": nodes, "edges": []}).encode()
    page.emulate_media(reduced_motion="reduce")
    explore(page, host({**site, "graph.json": graph}))
    find(page, "Find a node", "n777")  # brings it to the middle
    page.keyboard.press("Escape")
    expect(page.locator(".tp-explorer__details")).to_be_hidden()
    page.mouse.click(*middle(page.locator(".tp-explorer__stage")))
    expect(page.locator(".tp-explorer__details h2")).to_have_text("n777")


def test_a_tap_chooses_a_node(new_page, host, town):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True)
    explore(page, host(town({"only.md": public()}).site("public")))
    page.locator(".tp-explorer__stage").tap()
    expect(page.locator(".tp-explorer__details h2")).to_have_text("only")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("missing", ["JavaScript", "WebGL"])
def test_a_browser_that_cannot_draw_gets_the_hubs(new_page, host, site, missing):
    page = new_page(java_script_enabled=missing != "JavaScript")
    page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    page.goto(host(site) + "-/graph/")
    expect(page.locator(".tp-explorer p")).to_be_visible()
    assert missing in page.locator(".tp-explorer p").inner_text()
    page.locator(".tp-explorer__hubs a").first.click()
    page.wait_for_url("**/" + site.url("beta.md"))
