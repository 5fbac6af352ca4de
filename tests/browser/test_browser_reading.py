"""Reading and moving about, in a real browser."""

import re

import pytest
from hosting import example_site, serious_violations
from playwright.sync_api import expect
from support import SITE_YML, THREE_SEATS, Town, jsonl, note, public

PHONE = {"viewport": {"width": 390, "height": 844}}
FILLER = "A paragraph that takes up room.\n\n" * 40
CALLOUTS = "note info todo abstract tip success question warning failure danger bug example quote"
TEA = rf"""# Tea

See [[brewing#Water]], [[nowhere]], [a shop](https://example.com), ==this== and #drink/tea.[^1]
Energy is $E = mc^2$. 绿茶用80度的水，*不要*久泡。

$$\int_0^1 x^2\,dx = \frac13$$

```mermaid
flowchart LR
  Leaf -->|steep| Cup[茶杯] --> Guest
```

## Lists

- [x] Warm the pot
- [ ] Pour

```python
def brew(leaf, minutes=3):  # gently
    return f"{{leaf}} tea"
```

| Tea | {" | ".join(f"Infusion{n}" for n in range(12))} |
|---|{"---|" * 12}
| Green |{" 1 |" * 12}

> [!tip]- Folded
> Inside.
> > [!warning] Nested
> > Hot.

![[brewing#Leaves]]

## Callouts

{"".join(f"> [!{kind}]{chr(10)}> Some text.{chr(10) * 2}" for kind in CALLOUTS.split())}
> [!private]
> For the owner.

## End

[^1]: Picked in spring.
"""
NOTES = {
    "tea.md": TEA,
    "kitchen/brewing.md": f"## Leaves\nTwo grams.\n\n## Pot\n{FILLER}## Water\nBoil [[kettle]].",
    "kitchen/tools/kettle.md": "Cast iron.",
    "garden/bush.md": public("Camellia."),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Town(tmp_path_factory.mktemp("reading"), NOTES).site("k")


def is_dark(page):
    colour = page.locator("body").evaluate("(body) => getComputedStyle(body).backgroundColor")
    return int(re.findall(r"\d+", colour)[0]) < 128


def drawn(page, url):
    """Opens the note on tea, and waits until nothing on it will move any more."""
    page.goto(url + "tea/")
    expect(page.locator(".katex")).to_have_count(2)
    page.locator(".tp-mermaid img").evaluate("(image) => image.decode()")
    page.evaluate("document.fonts.ready")


def copied(page):
    page.clock.install(time=0)
    page.clock.pause_at(86_400)  # "Copied" is shown only for a moment
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_attached()
    return page.evaluate("navigator.clipboard.readText()")


def test_a_preview_opens_at_the_links_section_and_its_links_work(page, host, site):
    url = host(site)
    drawn(page, url)
    page.get_by_role("link", name="Water").hover()
    card = page.get_by_role("tooltip")
    expect(card.get_by_text("Boil")).to_be_in_viewport()
    expect(card.get_by_text("Two grams")).not_to_be_in_viewport()
    card.get_by_text("kettle").click()
    expect(page).to_have_url(url + "kitchen/tools/kettle/")


def test_a_footnote_is_previewed_on_focus_until_escape(page, host, site):
    page.goto(host(site) + "tea/")
    page.locator(".footnote-ref a").focus()
    expect(page.get_by_role("tooltip")).to_have_text("Picked in spring.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_have_count(0)


def test_the_tree_opens_at_the_note_and_remembers_what_was_opened(page, host, site):
    page.goto(host(site) + "kitchen/tools/kettle/")
    tree = page.locator(".tp-tree")
    expect(tree.locator("[aria-current]")).to_have_text("kettle")
    expect(tree.get_by_text("bush")).to_have_count(0)
    tree.get_by_role("button", name="garden").click()
    tree.get_by_role("link", name="Tea").click()
    expect(tree.locator("[aria-current]")).to_have_text("Tea")
    expect(tree.get_by_text("bush")).to_be_visible()


def test_a_folder_of_3000_notes_is_shown_a_stretch_at_a_time(page, host, town):
    site = town({f"log/n{n:04}.md": "" for n in range(3000)}).site("k")
    page.goto(host(site) + "log/n1500/")
    tree = page.locator(".tp-tree")
    expect(tree.locator("[aria-current]")).to_be_in_viewport()
    expect(tree.get_by_role("link", name="log")).to_be_in_viewport()
    expect(page.get_by_role("link", name="Home")).to_be_in_viewport()
    assert tree.locator("a").count() < 100
    tree.get_by_role("button", name="more").click()
    expect(tree.get_by_text("n1530")).to_be_focused()
    tree.get_by_role("button", name="earlier").click()
    assert tree.locator("ul ul a").all_inner_texts() == [f"n{n}" for n in range(1230, 1770)]


def test_the_sidebar_marks_where_a_later_page_or_a_tag_belongs(page, host, town):
    url = host(town({f"log/n{n}.md": "#tea" for n in range(300)}).site("k"))
    for path, place in {"log/-2/": "log", "-/tags/tea/": "Tags"}.items():
        page.goto(url + path)
        expect(page.locator(".tp-sidebar [aria-current]")).to_have_text(place)


def test_math_and_diagrams_are_drawn_and_fetched_only_where_needed(page, host, site):
    url, asked = host(site), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(url + "kitchen/tools/kettle/", wait_until="networkidle")
    assert not [address for address in asked if re.search("/(math|mermaid)/", address)]
    page.goto(url + "tea/")
    expect(page.locator(".katex")).to_have_count(2)
    diagram = page.locator(".tp-mermaid img")
    light = diagram.get_attribute("src")
    assert "Guest" in light
    page.get_by_role("button", name="Dark mode").click()
    expect(diagram).not_to_have_attribute("src", light)


def test_a_bad_formula_or_diagram_shows_its_source(page, host, town):
    text = "$\\frac{1$ and $x$\n\n```mermaid\nflowchart LR\n A --> [[\n```\n"
    page.goto(host(town({"a.md": text + '```mermaid\npie\n "a": 1\n```'}).site("k")) + "a/")
    expect(page.locator(".tp-math[data-failed]")).to_have_text("\\frac{1")
    expect(page.locator(".tp-mermaid[data-failed] code")).to_be_visible()
    expect(page.locator(".katex")).to_have_count(1)
    expect(page.locator(".tp-mermaid img")).to_have_count(1)


def test_code_is_copied_and_the_contents_follow_the_reader(new_page, host, site):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    drawn(page, host(site))
    assert copied(page).startswith("def brew(")
    page.locator("h2", has_text="Callouts").get_by_role("link").click()
    expect(page.locator(".tp-toc [aria-current]")).to_have_text("Callouts")


def test_a_copied_command_has_no_prompt(new_page, host, town):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(host(town({"a.md": "```console\n$ echo $TEA\n```"}).site("k")) + "a/")
    assert copied(page) == "echo $TEA"


def test_dark_follows_the_system_until_the_reader_chooses(new_page, host, site):
    page = new_page(color_scheme="dark")
    page.goto(host(site))
    assert is_dark(page)
    page.get_by_role("button", name="Dark mode").click()
    page.reload()
    assert not is_dark(page)


@pytest.mark.parametrize("scripts", [True, False])
def test_a_palette_sets_the_scheme_the_header_and_the_links(new_page, host, town, scripts):
    policy = THREE_SEATS + "theme: {palette: {scheme: slate, primary: indigo, accent: red}}"
    page = new_page(java_script_enabled=scripts)
    page.goto(host(town({SITE_YML: policy, "a.md": "[[b]]", "b.md": ""}).site("k")) + "a/")
    assert is_dark(page)
    expect(page.locator(".tp-header")).to_have_css("background-color", "rgb(64, 81, 181)")
    expect(page.locator(".tp-body a")).to_have_css("color", re.compile(r"oklch\(0.8 \S+ 2\d\."))


def test_a_phone_without_javascript_can_read_and_move_about(new_page, host, site):
    page = new_page(
        java_script_enabled=False, color_scheme="dark", reduced_motion="reduce", **PHONE
    )
    url = host(site)
    page.goto(url + "tea/")
    assert is_dark(page)
    expect(page.locator("[data-tp-search]").first).to_be_hidden()
    page.get_by_role("button", name="On this page").click()
    page.locator(".tp-toc").get_by_text("End").click()
    expect(page.get_by_role("heading", name="End")).to_be_in_viewport()
    expect(page.locator(".tp-sidebar")).to_be_hidden()
    page.get_by_role("button", name="Navigation").press("Enter")
    expect(page.locator(".tp-nearby")).to_be_visible()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(url)


def test_a_phones_drawer_holds_the_tree_and_nothing_overflows(new_page, host, site):
    page = new_page(**PHONE)
    drawn(page, host(site))
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator(".tp-seat")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Navigation").click()
    expect(page.locator(".tp-tree [aria-current]")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator(".tp-sidebar")).to_be_hidden()


def test_a_crowded_table_leaves_a_chinese_sentence_room(new_page, host, town):
    table = f"|{'茶|' * 9}\n|{'-|' * 9}\n|{'产于杭州西湖一带的绿茶' * 3}|"
    page = new_page(**PHONE)
    page.goto(host(town({"a.md": table}).site("k")) + "a/")
    long, empty = (page.locator("td").nth(n).bounding_box()["width"] for n in (0, 1))
    assert long > 2 * empty


def test_the_404_page_finds_home_under_a_sub_path(page, host, site):
    url = host(site)
    page.goto(url + "no/such/page/")
    expect(page.get_by_role("link")).to_have_attribute("href", url)
    page.problems[:] = [problem for problem in page.problems if "404" not in problem]


def test_no_note_title_tag_fact_or_svg_can_run_a_script(page, host, town):
    bait = '"><img src=x onerror=alert(1)><script>alert(1)</script>'
    text = (
        "<script>alert(1)</script>\n\n<b onmouseover=alert(1)>bold</b> [x](javascript:alert(1))\n\n"
        "![[pic.svg]] $\\href{javascript:alert(1)}{y}$\n\n```mermaid\nflowchart LR\n"
        ' A["<img src=x onerror=alert(1)>"]\n click A "javascript:alert(1)"\n```'
    )
    files = {
        "a.md": note(f"title: '{bait}'\ntags: ['{bait}']", text),
        "b.md": "[[a]]",
        "pic.svg": '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)">'
        '<script>alert(1)</script><circle r="9"/></svg>',
        "vault/facts.jsonl": jsonl({"id": "f", "subject": bait, "text": bait, "owner": "k"}),
    }
    site = town(files).site("k")
    assert {node["kind"] for node in site.graph["nodes"]} >= {"note", "tag", "fact"}
    # Without the policy, which is only the second line of defence.
    url = host({**site, "_headers": b""})
    live = "[onerror], [onmouseover], [onload], [href^='javascript'], script:not([src], [type])"
    for path in (p for p in site if p.endswith(("index.html", "pic.svg"))):
        page.goto(url + path)
        assert page.locator(live).count() == 0, path
    page.goto(url + "b/")
    page.locator(".tp-body a").hover()
    card = page.get_by_role("tooltip")
    expect(card.locator("h1")).to_have_text(bait)
    card.locator(".tp-mermaid img").wait_for(state="attached")
    expect(page.locator(".tp-tree")).to_contain_text(bait)
    assert page.locator(live).count() == 0


def violations_in_both_schemes(page):
    """Only colours differ in the dark, so only contrast is audited again."""
    found = serious_violations(page)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("[data-md-color-scheme=default]")).to_have_count(0)
    found += serious_violations(page, only=["color-contrast", "link-in-text-block"])
    page.emulate_media(color_scheme="light")
    return found


def test_every_kind_of_page_is_accessible(new_page, host, site):
    page = new_page(reduced_motion="reduce", viewport={"width": 1440, "height": 900})
    drawn(page, host(site))
    found = {"tea/": violations_in_both_schemes(page)}

    example = example_site("k")
    url, kinds = host(example), {}
    for path in sorted(path for path in example if path.endswith("index.html")):
        if not (found_kind := re.search(rb'data-kind="([^"]*)"', example[path])):
            continue  # a redirect, or a hand-made page
        kind = found_kind[1]
        parts = path.split("/")
        kinds.setdefault((kind, parts[0] == "-" and (parts[1], len(parts) > 3)), path)
    for path in [*kinds.values(), "404.html"]:
        page.goto(url + path)
        if page.locator(".tp-explorer").count():
            page.wait_for_selector(".tp-explorer[data-state=settled]")
        elif page.locator(".tp-sidebar").is_visible():  # a wide page, such as a canvas, has none
            page.wait_for_selector(".tp-tree")
        found[path] = violations_in_both_schemes(page)
    assert {path: faults for path, faults in found.items() if faults} == {}
