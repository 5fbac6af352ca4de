"""Measure search in Chromium, through the dialog that readers use.

python benchmarks/browser_search.py ranking DATA          (DATA as for retrieval.py)
python benchmarks/browser_search.py cost SITE QUERY...    (SITE is one seat's built site)
"""

import argparse
import gzip
import mimetypes
import os
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import sync_playwright
from retrieval import rows, view_of

from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files

HOME = "http://127.0.0.1/"  # never reached: the browser's requests are answered in this process
READY = ".tp-search[data-state=ready]"

# An arrow key skips the pause after typing; "Show more" brings the rest of the first ten.
TOP_TEN = """async (queries) => {
  const dialog = document.querySelector(".tp-search"), input = dialog.querySelector("input");
  const more = dialog.querySelector(".tp-search-more");
  const links = () => [...dialog.querySelectorAll("a[role=option]")].map((a) => a.href);
  const until = (done) => new Promise((resolve) => {
    const watcher = new MutationObserver(() => done() && resolve(watcher.disconnect()));
    watcher.observe(dialog, { attributes: true, childList: true, subtree: true });
  });
  const found = [];
  for (const query of queries) {
    input.value = query;
    input.dispatchEvent(new Event("input"));
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" }));
    await until(() => dialog.dataset.state === "ready");
    if (!more.hidden) {
      more.click();
      await until(() => more.hidden || links().length >= 10);
    }
    found.push(links().slice(0, 10));
  }
  return found;
}"""


def open_search(browser, read):
    """A fresh page with search open, and the files that it has asked for since opening it."""
    page, fetched = browser.new_page(viewport={"width": 1440, "height": 900}), {}

    def serve(route):
        name = unquote(urlsplit(route.request.url).path)[1:] or "index.html"
        fetched[name] = read(name)
        route.fulfill(body=fetched[name], content_type=mimetypes.guess_type(name)[0])

    page.route("**/*", serve)
    page.goto(HOME)
    page.wait_for_load_state("networkidle")
    page.evaluate("new Promise(requestIdleCallback)")  # the page's own late requests
    page.wait_for_timeout(1000)
    fetched.clear()
    page.keyboard.press("/")
    page.wait_for_selector(READY)
    return page, fetched


def ranking(browser, data):
    for documents in sorted(data.rglob("docs.jsonl")):
        site = Site(view_of(rows(documents)))
        files = site_files(site)
        page, _ = open_search(browser, lambda name, files=files: files[name]())
        page.add_style_tag(content=".tp-search-results { display: none }")  # layout is slow
        for path in sorted(set(documents.parent.glob("*.jsonl")) - {documents}):
            queries, total = rows(path), 0.0
            found = page.evaluate(TOP_TEN, [query["text"] for query in queries])
            for query, urls in zip(queries, found, strict=True):
                right = {HOME + site.addresses.notes[f"{name}.md"] for name in query["relevant"]}
                total += next((1 / n for n, url in enumerate(urls, 1) if unquote(url) in right), 0)
            name = f"{documents.parent.name}/{path.stem}"
            print(f"{name}: MRR@10 {total / len(queries):.4f} over {len(queries)} queries")


def cost(browser, site, queries):
    for query in queries:
        page, fetched = open_search(browser, lambda name: (site / name).read_bytes())
        page.keyboard.type(query, delay=30)
        page.wait_for_selector(READY)
        sizes = {name: len(gzip.compress(data, 6)) / 1000 for name, data in fetched.items()}
        terms, text = (sum(s for n, s in sizes.items() if p in n) for p in ("/terms-", "/text-"))
        print(
            f"{query}: {sum(sizes.values()):.0f} KB gzipped in {len(sizes)} files"
            f" (terms {terms:.0f}, excerpts {text:.0f})"
        )
        page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["ranking", "cost"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("queries", nargs="*")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        found = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=found)
        if options.measure == "ranking":
            ranking(browser, options.folder)
        else:
            cost(browser, options.folder, options.queries)


if __name__ == "__main__":
    main()
