"""The sidebar, a phone's drawers, Back, and the language switch, in a real browser."""

import pytest
from playwright.sync_api import expect
from support import Town, note

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
NOTES = {
    "tea.md": f"> [!tip]- Folded\n> Inside.\n\n## One\n[[bush|{'leaf ' * 400}]]\n\n## Two\n#tag",
    "garden/bush.md": "Camellia.",
    "茶.md": note("lang: zh\ntranslation_of: tea", "绿茶。"),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Town(tmp_path_factory.mktemp("navigation"), NOTES).site("k")


@pytest.mark.parametrize(
    ("button", "drawer"), [("Navigation", ".tp-sidebar"), ("On this page", ".tp-toc")]
)
def test_a_drawer_keeps_tab_inside_and_a_tap_beside_only_closes_it(
    new_page, host, site, button, drawer
):
    page, url = new_page(**PHONE), host(site) + "tea/"
    page.goto(url)
    page.get_by_role("button", name=button).tap()
    for key in ["Tab"] * 9 + ["Shift+Tab"] * 9:
        page.keyboard.press(key)
        assert page.locator(f"{drawer} :focus").count() == 1
    assert page.evaluate("document.elementsFromPoint(330, 480).some((e) => e.href)")
    page.touchscreen.tap(330, 480)
    expect(page.locator(drawer)).to_be_hidden()
    page.get_by_text("Folded").tap()
    expect(page.get_by_text("Inside.")).to_be_visible()
    assert page.url == url


def test_back_finds_the_drawer_its_folder_and_a_callout_as_they_were(new_page, host, site):
    page, url = new_page(**PHONE), host(site)
    page.goto(url + "tea/")
    page.get_by_text("Folded").tap()
    page.get_by_role("button", name="Navigation").tap()
    tree = page.locator(".tp-tree")
    tree.get_by_role("button", name="garden").tap()
    tree.get_by_text("bush").tap()
    page.wait_for_url(url + "garden/bush/")
    page.go_back()
    expect(tree.get_by_text("bush")).to_be_visible()
    expect(page.get_by_text("Inside.")).to_be_visible()


def test_the_places_take_one_line_and_the_tree_follows_the_language(page, host, site):
    page.goto(host(site) + "tea/")
    assert page.locator(".tp-places").bounding_box()["height"] < 40
    page.get_by_text("More").click()
    expect(page.get_by_role("link", name="Tags")).to_be_visible()
    page.get_by_role("link", name="中文").click()
    expect(page.locator(".tp-tree a")).to_have_text(["garden", "茶"])
