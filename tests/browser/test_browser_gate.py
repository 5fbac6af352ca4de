"""Signing in and out of a password gate, under the real `wrangler pages dev`."""

import urllib.request

import pytest
from hosting import serious_violations
from playwright.sync_api import expect
from support import Town, note
from wrangler_tools import pages_dev

from teaparty_site.deploy.probe import probe

PASSWORD = "茶 oolong+42"
POLICY = """\
name: Lantern House
language: zh
owner: k
old_addresses: publish
seats: {k: {gate: password}}
"""
NOTES = {
    "My tea.md": note("permalink: green", "Marmalade [[plan]].\n\n## Warm the pot"),
    "plan.md": "Quince.",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Town(tmp_path_factory.mktemp("gate") / "w", NOTES, POLICY).site("k")


@pytest.fixture(scope="module")
def url(site, tmp_path_factory):
    folder = Town(tmp_path_factory.mktemp("site"), site, policy=None).root
    with pages_dev(folder, tmp_path_factory.mktemp("wrangler"), TEAPARTY_PASSWORD=PASSWORD) as port:
        yield f"http://127.0.0.1:{port}/"


@pytest.fixture
def phone(new_page):
    page = new_page(viewport={"width": 390, "height": 760})
    yield page
    page.problems[:] = [said for said in page.problems if "status of 401" not in said]


def sign_in(page, password=PASSWORD):
    page.get_by_label("密码").fill(password)
    with page.expect_navigation(wait_until="commit"):
        page.get_by_role("button", name="登录").click()


def test_a_reader_signs_in_and_arrives_where_an_old_link_led(phone, url):
    phone.goto(url + "My+tea/#Warm+the+pot")
    assert "Lantern" not in phone.content() and phone.get_by_role("alert").count() == 0
    sign_in(phone, "coffee")
    expect(phone.get_by_role("alert")).to_contain_text("密码不对")
    assert serious_violations(phone) == []
    sign_in(phone)
    expect(phone).to_have_url(url + "green/#warm-the-pot")
    expect(phone.get_by_role("link", name="退出登录")).to_be_in_viewport(ratio=1)
    assert phone.evaluate("document.cookie") == ""

    phone.locator("[data-tp-search]:visible").first.click()
    phone.fill(".tp-search input", "quince")
    expect(phone.locator(".tp-search-title")).to_have_text(["plan"])
    phone.goto(url + "-/graph/")
    phone.wait_for_selector("[data-state=settled]")


def test_after_signing_out_back_and_other_tabs_show_nothing(phone, url):
    phone.goto(url + "green/")
    sign_in(phone)
    phone.locator("article").get_by_role("link", name="plan").click()
    expect(phone.locator("article")).to_contain_text("Quince")
    other = phone.context.new_page()
    other.goto(url + "plan/")
    expect(other.get_by_role("link", name="退出登录")).to_be_visible()

    phone.get_by_role("link", name="退出登录").click()
    for tab in (phone, other):
        expect(tab.get_by_label("密码")).to_be_visible()
    for path in ("plan/", "green/"):
        reply = phone.go_back()
        assert (phone.url, reply.status) == (url + path, 401)
        assert "no-store" in reply.headers["cache-control"]
        expect(phone.get_by_label("密码")).to_be_visible()


def test_a_script_that_waits_for_the_challenge_gets_in_and_the_probe_does_not(url):
    logins = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    logins.add_password(None, url, "anyone", PASSWORD)
    script = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPBasicAuthHandler(logins)
    )
    with script.open(url + "plan/") as reply:
        assert b"Quince" in reply.read() and "no-store" in reply.headers["Cache-Control"]
    assert probe(url, url.rstrip("/")) == "closed"


def test_a_host_without_the_gate_offers_no_sign_out(page, host, site):
    page.goto(host(site) + "plan/")
    expect(page.locator("article")).to_contain_text("Quince")
    assert page.locator(".tp-sign-out").count() == 0
