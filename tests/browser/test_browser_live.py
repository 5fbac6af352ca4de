from playwright.sync_api import expect
from serving import serving


def test_an_open_page_follows_its_note(town, page):
    workspace = town({"a.md": "first pour"})
    with serving(workspace) as preview:
        page.goto(preview.servers["k"].url + "a/")
        page.get_by_text("first pour").wait_for()
        workspace.write({"a.md": "second pour"})
        page.get_by_text("second pour").wait_for()
        expect(page.get_by_text("first pour")).to_have_count(0)
        page.close()  # before its server, and without a navigation that a reload could cut short
