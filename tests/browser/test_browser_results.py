"""Tabs, sorting, filtering and pages of results, in a real browser."""

import pytest
from hosting import serious_violations
from playwright.sync_api import expect
from support import THREE_SEATS, Town, note

BASE = """```base
filters: file.inFolder("t")
views:
  - {type: table, name: Prices, order: [file.name, price, kind, picked, sold], summaries: {price: Sum}}
  - {type: cards, name: 卡片, order: [file.name, price], image: note.cover}
  - {type: table, name: Kinds, order: [file.name, price], groupBy: {property: kind}}
  - {type: list, name: Broken, filters: "price >"}
```
"""
OTHERS = """```dataview
TASK WHERE price < 0
```
```dataview
CALENDAR picked WHERE price < 4
```
```dataview
LIST kind FROM "t" LIMIT 3
```
```dataviewjs
dv.span(1)
```
Two and two is `= 2 + 2`, and not `$= 5`.
"""


def teas(root, policy=THREE_SEATS):
    files = {"a.md": BASE, "b.md": OTHERS, "plain.md": "Words."}
    for n in range(60):
        kind, cover = ("绿茶", '"#7a9"') if n % 2 else ("Oolong", "")
        header = (
            f"price: {(n - 2) * 1.5}\nkind: {kind}\ncover: {cover}\npicked: 2024-03-{n % 28 + 1:02}"
        )
        header += f"\nsold: {n % 3 == 0}"
        files[f"t/Tea {n:02}.md"] = note(header, "- [ ] Taste **it**\n  - [x] Warm the pot")
    return Town(root, files, policy).site("k")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return teas(tmp_path_factory.mktemp("teas"))


def rows(page):
    return page.locator("[data-row]:visible")


def test_a_table_is_paged_sorted_and_filtered(page, host, site):
    page.goto(host(site) + "a/")
    page.get_by_role("button", name="Next").click()
    expect(rows(page)).to_have_count(10)
    expect(page.locator(".tp-result:visible [role=status]")).to_have_text("51–60 of 60")
    for first in ("Tea 00", "Tea 59", "Tea 00"):  # upwards from -3, downwards, as the query has it
        page.get_by_role("button", name="price").click()
        expect(rows(page).first).to_contain_text(first)
    page.get_by_role("searchbox", name="Filter").fill("绿茶 tea 59")
    expect(rows(page)).to_have_count(1)
    expect(page.get_by_text("Sum")).to_be_hidden()


def test_views_are_tabs_for_the_keyboard_and_for_links(page, host, site):
    url = host(site)
    page.goto(url + "a/")
    page.get_by_role("tab", name="Prices").press("ArrowRight")
    expect(page.get_by_role("tab", name="卡片")).to_be_focused()
    expect(rows(page)).to_have_count(24)
    page.get_by_role("combobox", name="Sort").select_option("price ↓")
    expect(rows(page).first).to_contain_text("Tea 59")
    page.goto(url + "plain/")
    page.goto(url + "a/#view=Kinds")
    page.get_by_role("searchbox", name="Filter").fill("oolong")
    expect(page.locator(".tp-group:visible [data-row]:visible")).to_have_count(30)
    expect(page.locator(".tp-group:visible")).to_have_count(1)


def test_every_row_of_every_view_reads_without_javascript(new_page, host, site):
    page = new_page(java_script_enabled=False)
    page.goto(host(site) + "a/")
    expect(rows(page)).to_have_count(180)
    expect(page.get_by_text("Not shown")).to_be_visible()


def test_the_controls_speak_chinese(page, host, tmp_path):
    page.goto(host(teas(tmp_path, THREE_SEATS + "language: zh\n")) + "a/")
    page.get_by_role("button", name="下一页").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("60 条结果")


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_results_are_accessible_and_fit_the_screen(new_page, host, site, width, scheme):
    page, url = new_page(viewport={"width": width, "height": 900}, color_scheme=scheme), host(site)
    for address in ("a/", "b/", "a/#view=卡片"):
        page.goto(url + address)
        page.wait_for_selector(".tp-results[data-ready]")
        assert serious_violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
