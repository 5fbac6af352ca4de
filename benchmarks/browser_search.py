"""Measure search in Chromium, through the dialog that readers use.

python benchmarks/browser_search.py ranking DATA          (DATA as for retrieval.py)
python benchmarks/browser_search.py finding SITE          (titles, typos and words in a row)
python benchmarks/browser_search.py cost SITE QUERY...    (SITE is one seat's built site)
"""

import argparse
import base64
import gzip
import json
import mimetypes
import os
import random
import re
import shutil
import string
from collections import defaultdict
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import sync_playwright
from retrieval import rows, view_of

from teaparty_site.recall.tokens import CJK, RUN, normalised
from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files

HOME = "http://127.0.0.1/"  # never reached: the browser's requests are answered in this process
READY = ".tp-search[data-state=ready]"

# An arrow key skips the pause after typing; "Show more" brings the rest of the first ten.
FIRST_HITS = """async ([queries, most]) => {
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
    if (!more.hidden && links().length < most) {
      more.click();
      await until(() => more.hidden || links().length >= most);
    }
    found.push(links().slice(0, most).map((url) => url.split(/[?#]/)[0]));
  }
  return found;
}"""

# Thousands of requests answered from Python would take most of the time.
PRELOAD = """(json) => {
  const files = JSON.parse(json), fetchOther = fetch;
  window.fetch = async (url, options) => {
    const data = files[new URL(url, location).pathname.slice(1)];
    if (!data) return fetchOther(url, options);
    return new Response(Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)));
  };
}"""


def open_search(browser, read):
    """A fresh page with search open, and the files that it has asked for since opening it."""
    page, fetched = browser.new_page(viewport={"width": 1440, "height": 900}), {}

    def serve(route):
        name = re.sub("/$", "/index.html", unquote(urlsplit(route.request.url).path))[1:]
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


def asker(browser, names, read):
    """A function that gives the first links for each of many queries."""
    page, _ = open_search(browser, read)
    page.set_viewport_size({"width": 800, "height": 900})  # too narrow for a preview
    page.add_style_tag(content=".tp-search > * { display: none !important }")  # layout is slow
    files = {n: base64.b64encode(read(n)).decode() for n in names if n.startswith("-/search/")}
    page.evaluate(PRELOAD, json.dumps(files))
    return lambda queries, most: page.evaluate(FIRST_HITS, [queries, most])


def sampled(items, size):
    return random.Random(0).sample(items, size) if 0 < size < len(items) else items


def ranking(browser, data, sample):
    for documents in sorted(data.rglob("docs.jsonl")):
        site = Site(view_of(rows(documents)))
        files = site_files(site)
        ask = asker(browser, files, lambda name, files=files: files[name]())
        for path in sorted(set(documents.parent.glob("*.jsonl")) - {documents}):
            queries, total = sampled(rows(path), sample), 0.0
            found = ask([query["text"] for query in queries], 10)
            for query, urls in zip(queries, found, strict=True):
                right = {HOME + site.addresses.notes[f"{name}.md"] for name in query["relevant"]}
                total += next((1 / n for n, url in enumerate(urls, 1) if unquote(url) in right), 0)
            name = f"{documents.parent.name}/{path.stem}"
            print(f"{name}: MRR@10 {total / len(queries):.4f} over {len(queries)} queries")


def with_typo(title, dice):
    """With one letter dropped, added, changed, or swapped with the next."""
    at = dice.choice([at for at, letter in enumerate(title) if letter.isalpha()])
    other = dice.choice(string.ascii_lowercase if title[at].isascii() else "的是在有和人中大为上")
    before, letter, after = title[:at], title[at], title[at + 1 :]
    slips = [after, other + letter + after, other + after, after[:1] + letter + after[1:]]
    return dice.choice([before + slip for slip in slips if before + slip != title])


def in_a_row(pattern, texts, dice):
    """For each note, a stretch of its text that fits the pattern and that no other note has."""

    def plain(text):
        return " ".join(map("".join, RUN.findall(normalised(text))))

    plains = [plain(text) for text in texts.values()]
    for url, text in dice.sample(sorted(texts.items()), len(texts)):
        if stretches := re.findall(pattern, text):
            words = plain(stretch := dice.choice(stretches))
            if sum(words in other for other in plains) == 1:
                yield stretch, {url}


def finding(browser, site, sample):
    """The queries are made from the titles and texts in the site's own search files."""
    titled, texts, dice = defaultdict(set), defaultdict(str), random.Random(0)
    for path in sorted(site.glob("-/search/text-*.json")):
        for title, *_, url, _place, _tags, _superseded, text in json.loads(path.read_bytes())[1]:
            if "#" not in url:  # not a fact
                titled[title].add(unquote(url))
                texts[unquote(url)] += f"{text}\n"
    titles = sorted(titled.items())
    namesakes = defaultdict(set)
    for title, urls in titles:
        namesakes[normalised(title)] |= urls
    spelt = [(title, urls) for title, urls in titles if sum(map(str.isalpha, title)) > 1]
    word = "[A-Za-z][A-Za-z']*[,.]?"
    trials = [
        ("exact title", 1, [(title, namesakes[normalised(title)]) for title, _ in titles]),
        ("title with a typo", 3, [(with_typo(title, dice), urls) for title, urls in spelt]),
        ("five words", 1, in_a_row(rf"(?<!\S)(?:{word} ){{4}}{word}(?!\S)", texts, dice)),
        ("eight CJK characters", 1, in_a_row(f"[{CJK}]{{8}}", texts, dice)),
    ]
    names = [path.relative_to(site).as_posix() for path in site.glob("-/search/*")]
    ask = asker(browser, names, lambda name: (site / name).read_bytes())
    for name, most, every in trials:
        cases = (
            sampled(every, sample) if isinstance(every, list) else [*islice(every, sample or None)]
        )
        found = ask([query for query, _ in cases], most)
        missed = [
            query
            for (query, right), urls in zip(cases, found, strict=True)
            if not right & {unquote(url).removeprefix(HOME) for url in urls}
        ]
        print(f"{name}: {len(cases) - len(missed)} of {len(cases)} in the first {most}", flush=True)
        print("".join(f"  missed: {query}\n" for query in missed), end="")


def cost(browser, site, queries):
    for query in queries:
        page, fetched = open_search(browser, lambda name: (site / name).read_bytes())
        page.keyboard.insert_text(query)  # on a busy machine, typing would pause
        page.wait_for_selector(READY)
        page.wait_for_timeout(1500)  # the preview
        sizes = {name: len(gzip.compress(data, 6)) / 1000 for name, data in fetched.items()}
        terms, text = (sum(s for n, s in sizes.items() if p in n) for p in ("/terms-", "/text-"))
        print(
            f"{query}: {sum(sizes.values()):.0f} KB gzipped in {len(sizes)} files"
            f" (terms {terms:.0f}, excerpts {text:.0f})"
        )
        page.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["ranking", "finding", "cost"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("queries", nargs="*")
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="N queries of each kind")
    options = parser.parse_args()
    with sync_playwright() as playwright:
        found = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=found)
        if options.measure == "ranking":
            ranking(browser, options.folder, options.sample)
        elif options.measure == "finding":
            finding(browser, options.folder, options.sample)
        else:
            cost(browser, options.folder, options.queries)


if __name__ == "__main__":
    main()
