"""Formulas, pictures, diagrams and players, in a real browser."""

import re

import pytest
from hosting import serious_violations
from playwright.sync_api import expect
from support import Town

FORMULAS = r"""
See $\eqref{b}$, $\ce{2H2 + O2 -> 2H2O}$, $\mbox{if } x$ and $\bbox[#fe9, 5px]{x^2}$.

$$\begin{equation}a = 1 \label{a}\end{equation}$$

$$\begin{eqnarray}b &=& \begin{matrix}1\\2\end{matrix} \nonumber \\
c &=& 3 \label{b}\end{eqnarray}$$

$$\begin{multline}a + b \\ + c\end{multline}$$

$$\require{cancel}\DeclareMathOperator{\tr}{tr}\newcommand{\R}{\mathbb{R}}\tr\R \unicode{x41}
\bbox[5px, border: 2px solid red]{\cancelto{0}{x}} \label{c}$$
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100">{}</svg>'
NOTES = {
    "math.md": FORMULAS,
    "pictures.md": "![[line.svg]] ![[line.svg#icon]] ![[photo.svg]]",
    "line.svg": SVG.format('<path d="M0 0L200 100" stroke="black" stroke-width="4"/>'),
    "photo.svg": SVG.format('<rect width="200" height="100" fill="black"/>'),
    "diagram.md": "```mermaid\ngraph LR\nA[math] --> Gone\nclass A,Gone internal-link\n```",
    "board.canvas": '{"nodes": [{"id": "a", "type": "text", "text": "1. Warm", '
    '"x": 0, "y": 0, "width": 200, "height": 100}]}',
    "video.md": "![](https://youtu.be/abcdefghijk)",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Town(tmp_path_factory.mktemp("media"), NOTES).site("k")


def test_what_obsidian_draws_is_drawn(site, host, page):
    page.goto(host(site) + "math/")
    expect(page.locator(".tp-math:not([data-drawn], [data-failed])")).to_have_count(0)
    assert page.locator("[data-failed]").evaluate_all("all => all.map((f) => f.title)") == []
    expect(page.locator(".katex-html").first).to_have_text("(2)")
    expect(page.locator(".katex-html").last).to_contain_text("(4)")


def test_line_art_is_legible_in_the_dark_and_enlarges_by_keyboard(site, host, new_page):
    page = new_page(color_scheme="dark")
    page.goto(host(site) + "pictures/")
    line, icon, photo = page.locator(".tp-body img").all()
    expect(line).to_have_css("filter", re.compile("invert"))
    expect(photo).to_have_css("filter", "none")
    assert icon.bounding_box()["height"] < 24
    line.press("Enter")
    assert page.locator(".tp-enlarged img").bounding_box()["width"] > 1000
    assert serious_violations(page) == []
    page.keyboard.press("Escape")
    expect(line).to_be_focused()


def test_a_diagram_enlarges_and_its_node_leads_to_its_note(site, host, page):
    page.goto(host(site) + "diagram/")
    page.locator(".tp-mermaid .tp-enlarges").press(" ")
    page.get_by_role("button", name="Close").click()
    assert serious_violations(page) == []
    page.locator(".tp-mermaid a").click()
    expect(page).to_have_url(re.compile("/math/$"))


def test_a_player_loads_on_a_click(site, host, page):
    page.goto(host(site) + "video/")
    assert not page.locator("iframe").count()
    player = "<p>Playing</p>"
    page.route(re.compile("nocookie"), lambda r: r.fulfill(body=player, content_type="text/html"))
    page.locator(".tp-web-card").click()
    expect(page.frame_locator(".tp-player").locator("p")).to_have_text("Playing")


def test_a_list_in_a_canvas_card_is_numbered(site, host, page):
    page.goto(host(site) + site.url("board.canvas"))
    expect(page.locator(".tp-canvas ol")).to_have_css("list-style-type", "decimal")
