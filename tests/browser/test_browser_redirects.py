"""Former addresses, in a real browser."""

from playwright.sync_api import expect
from support import THREE_SEATS, note


def test_an_old_link_lands_on_its_heading(page, host, town):
    files = {"My tea.md": note("permalink: green", "Text.\n\n## Warm the pot")}
    url = host(town(files, policy=f"{THREE_SEATS}old_addresses: publish").site("k"))
    page.goto(url + "My+tea/#Warm+the+pot", wait_until="commit")
    expect(page).to_have_url(url + "green/#warm-the-pot")
