"""The guide in a browser."""

from playwright.sync_api import expect
from support import Town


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
    expect(page.get_by_text("No binding")).to_be_visible()
    page.get_by_role("link", name="中文").click()
    expect(verdict).to_have_text("可以读")
