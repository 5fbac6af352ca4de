"""A canvas in a real browser."""

import json

import pytest
from hosting import serious_violations
from playwright.sync_api import expect
from support import Town, only, public


def card(name, kind, x, y, width=240, height=120, **more):
    return {"id": name, "type": kind, "x": x, "y": y, "width": width, "height": height, **more}


BOARD = {
    "nodes": [
        card("far", "link", 900, 500, url="https://example.com/shop"),
        card("group", "group", -20, -20, 680, 160, label="Morning", color="4"),
        card("boil", "text", 0, 0, text="# Boil\nThe **kettle**", color="#ff8800"),
        card("tea", "file", 400, 0, file="tea.md", subpath="#Leaves", color="1"),
        card("secret", "file", 0, 300, file="secret.md"),
        card("self", "file", 400, 300, file="plan.canvas"),
        card("script", "link", 0, 500, url="javascript:alert(1)"),
    ],
    "edges": [
        {"id": "e", "fromNode": "boil", "fromSide": "right", "toNode": "tea", "label": "then <b>"}
    ],
}
FILES = {
    "plan.canvas": json.dumps(BOARD),
    "a.md": public("![[plan.canvas]]"),
    "tea.md": public("## Water\nSoft.\n\n## Leaves\n" + "Green.\n\n" * 20),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Town(tmp_path_factory.mktemp("canvas"), FILES).site("public")


def opened(page, url):
    page.goto(url)
    expect(page.locator(".tp-canvas[data-ready]")).to_be_visible()
    return page.locator(".tp-canvas__card", has_text="kettle")


def test_a_card_for_a_hidden_note_is_one_for_a_missing_note(site, tmp_path):
    town = Town(tmp_path, FILES | {"secret.md": only("k", "resign")})
    assert town.site("public") == site
    assert "resign" in town.site("k").body("plan.canvas")


def test_the_board_pans_zooms_and_fits(site, host, page):
    boil = opened(page, host(site) + site.url("plan.canvas"))
    fitted, window = boil.bounding_box(), page.locator(".tp-canvas__window")
    line = page.locator(".tp-canvas__arrows path").bounding_box()
    assert line["x"] == pytest.approx(fitted["x"] + fitted["width"], abs=6)
    page.mouse.move(fitted["x"] + 9, fitted["y"] + 9)
    page.mouse.down()
    page.mouse.move(fitted["x"] + 109, fitted["y"] + 9)
    page.mouse.up()
    assert boil.bounding_box()["x"] == pytest.approx(fitted["x"] + 100, abs=1)
    window.press("ArrowRight")
    assert boil.bounding_box()["x"] == pytest.approx(fitted["x"] + 20, abs=1)
    window.press("+")
    assert boil.bounding_box()["width"] > fitted["width"]
    page.get_by_role("button", name="Fit").click()
    assert boil.bounding_box() == pytest.approx(fitted, abs=1)


def test_a_finger_pans_an_embed(site, host, new_page):
    page = new_page(viewport={"width": 390, "height": 844}, has_touch=True)
    boil = opened(page, host(site) + site.url("a.md"))
    before, touch = boil.bounding_box(), page.context.new_cdp_session(page)
    for kind, right in ("touchStart", 5), ("touchMove", 55):
        points = [{"x": before["x"] + right, "y": before["y"] + 5}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert boil.bounding_box()["x"] == pytest.approx(before["x"] + 50, abs=1)


@pytest.mark.parametrize(("path", "scheme"), [("plan.canvas", "light"), ("a.md", "dark")])
def test_board_and_list_are_accessible_on_a_phone(site, host, new_page, path, scheme):
    page = new_page(viewport={"width": 390, "height": 844}, color_scheme=scheme)
    opened(page, host(site) + site.url(path))
    for _ in "board", "list":
        assert serious_violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.get_by_role("button", name="List").click()


def test_without_scripts_a_canvas_is_a_list(site, host, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(host(site) + site.url("plan.canvas"))
    group = page.locator(".tp-canvas li", has_text="Morning").inner_text()
    assert "kettle" in group and "→ then <b> tea" in group and "Green." in group
    assert "Soft." not in group and "example.com" not in group
    expect(page.locator(".tp-canvas a.tp-external")).to_have_text(["https://example.com/shop"])
