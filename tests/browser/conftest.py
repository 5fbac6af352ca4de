"""A real Chromium over real sites. Any console error or outside request fails the test."""

import os
import shutil

import pytest
from hosting import Host
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=found, args=["--enable-unsafe-swiftshader"]
        )
        yield chromium
        chromium.close()


@pytest.fixture
def host():
    """`host(site)` serves a site's files under a sub-path, with its headers, and gives the URL."""
    hosts = []

    def start(site, prefix="/sub/path/"):
        hosts.append(Host(site, prefix))
        return hosts[-1].url

    yield start
    for running in hosts:
        running.stop()


@pytest.fixture
def new_page(browser):
    """`new_page(**context_options)`. `page.problems` must be empty when the test ends."""
    pages = []

    def open_page(**options):
        page = browser.new_context(**options).new_page()
        page.set_default_timeout(30_000)
        page.problems = problems = []
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        page.on("dialog", lambda dialog: (problems.append("a script ran"), dialog.dismiss()))
        page.context.route(
            lambda url: not url.startswith(("http://127.0.0.1:", "data:", "blob:")),
            lambda route: (problems.append(f"outside: {route.request.url}"), route.abort()),
        )
        pages.append(page)
        return page

    yield open_page
    problems = [problem for page in pages for problem in page.problems]
    for page in pages:
        page.context.close()
    assert problems == []


@pytest.fixture
def page(new_page):
    return new_page(viewport={"width": 1440, "height": 900})
