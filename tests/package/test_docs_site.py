"""A reader finds every page of the docs, in either language."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urljoin

import pytest
from support import files_in

REPO = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def articles(tmp_path_factory):
    """The text of each page by its address, without the sidebar, which links to everything."""
    folder = tmp_path_factory.mktemp("docs")
    command = [sys.executable, "-m", "mkdocs", "build", "--site-dir", folder]
    subprocess.run(command, cwd=REPO, check=True)
    return {
        "/" + path.removesuffix("index.html"): found[0]
        for path, data in files_in(folder).items()
        if path.endswith("index.html")
        and (found := re.search(r"<article.*</article>", data.decode(), re.DOTALL))
    }


def test_every_page_is_reachable_from_the_front_page(articles):
    reached, waiting = set(), ["/"]
    while waiting:
        if (url := waiting.pop()) in articles and url not in reached:
            reached.add(url)
            links = re.findall(r'href="([^"#?]+)', articles[url])
            waiting += [unquote(urljoin(url, link)) for link in links]
    folders = {urljoin(url, "..") for url in articles} - {"/"}
    written = {url for url in articles if not url.startswith("/-/")} - folders
    assert {"/how-to/deploy/", "/zh/操作指南/deploy/", "/manual/gate/"} <= written
    assert written - reached == set()


def test_getting_started_and_each_how_to_show_the_same_examples_in_chinese():
    docs = REPO / "docs_src"
    pages = [*docs.glob("Start/*.md"), *docs.glob("How-to/*.md")]
    assert pages
    for page in pages:
        twin = docs / "zh" / {"Start": "入门", "How-to": "操作指南"}[page.parent.name] / page.name
        assert twin.read_text().split("```")[1::2] == page.read_text().split("```")[1::2], page


@pytest.mark.parametrize("name", ["README.md", "README.zh.md"])
def test_the_readmes_link_to_files_that_exist(name):
    links = re.findall(r"\]\(([^)#:]+)[)#]", (REPO / name).read_text())
    assert links and [link for link in links if not (REPO / link).exists()] == []
