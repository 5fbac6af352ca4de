"""Permalinks, redirects and root files."""

import json
import posixpath
import re
from html import unescape
from urllib.parse import unquote

import pytest
from serving import get, serving, until
from support import THREE_SEATS, note, public

from teaparty_site.site.redirects import stub_files

HOSTED = "owner: k\nseats: {k: {}, public: {url: 'https://example.org/', %s}}\n"


def published(header, body="tea"):
    return note(f"publish: true\n{header}", body)


def leads(site, address):
    link = re.search(r'url=([^"]+)"', site[f"{address}/index.html"].decode())[1]
    return posixpath.normpath(posixpath.join(address, unquote(unescape(link)))) + "/"


def test_a_permalink_is_the_address_and_former_ones_lead_there(town):
    header = "permalink: /茶/green\nredirect_from: [/old/]\naliases: [How to/Brew, Sencha]"
    workspace = town(
        {"A/Tea.md": published(header), "b.md": public("[[Tea]]")},
        policy=THREE_SEATS + "redirects: {Older/One: A/Tea.md}",
    )
    site = workspace.site("public")
    assert site.url("A/Tea.md") == "茶/green/" and "../茶/green/" in site.body("b.md")
    for address in ("a/tea", "old", "How+to/Brew", "How to/Brew", "Older/One"):
        assert leads(site, address) == "茶/green/"
    assert "/How+to/Brew /%E8%8C%B6/green/ 301\n" in site["_redirects"].decode()
    assert b'"old/"' in workspace.site("k")["_worker.js"]
    assert workspace.run("verify").exit_code == 0


@pytest.mark.parametrize(
    ("tool", "address"),
    [
        ("publish", "My+Notes/Q&A+onTea"),
        ("quartz", "My-Notes/Q-and-A-onTea"),
        ("digital-garden", "my-notes/q-and-a-on-tea"),
    ],
)
def test_another_tools_addresses_lead_to_the_note(town, tool, address):
    files = {"My Notes/Q&A onTea.md": public("tea")}
    site = town(files, policy=f"{THREE_SEATS}old_addresses: {tool}").site("public")
    assert leads(site, address) == "my-notes/q-a-ontea/"


def test_a_hidden_note_claims_no_address_and_leaves_no_redirect(town):
    policy = THREE_SEATS + "old_addresses: publish\nredirects: {resign: A b.md}"
    files = {"z.md": published("permalink: plan")}
    more = town(files | {"A b.md": note("permalink: plan\nredirect_from: quit")}, policy=policy)
    assert more.site("public") == town(files, policy=policy).site("public")
    assert {leads(more.site("k"), old) for old in ("resign", "quit", "A+b")} == {"plan/"}
    assert "z.md:3: warn[bad-address]" in more.run("check").output


@pytest.mark.parametrize("permalink", ["../up", "-/graph", "graph.json", "B", 'x"y', "con"])
def test_an_unusable_permalink_is_a_finding_and_moves_nothing(town, permalink):
    workspace = town({"a.md": published(f"permalink: '{permalink}'"), "b.md": public("pot")})
    site = workspace.site("public")
    assert (site.url("a.md"), site.url("b.md")) == ("a/", "b/")
    assert "a.md:3: warn[bad-address]" in workspace.run("check").output


def test_a_redirect_from_a_page_or_to_no_note_is_a_finding(town):
    files = {"a.md": public("tea"), "b.md": public("pot")}
    workspace = town(files, policy=THREE_SEATS + "redirects: {a: b.md, c: gone.md}")
    said = workspace.run("check").output
    assert "already leads to `a.md`" in said and "`gone.md`, which is no note" in said
    assert "_redirects" not in workspace.site("public")


def test_no_stub_meets_a_page_on_a_disk_that_ignores_case():
    urls, files = dict.fromkeys(["Home", "Home/Old", "Other"], "home/"), ["home/index.html"]
    assert stub_files(urls, files, any_case=True) == {"Other": "Other/index.html"}
    assert stub_files(urls, files, any_case=False).keys() == urls.keys()


def test_root_files_reach_only_the_seat_that_names_them(town):
    files = {"a.md": public("tea"), "host/CNAME": "example.org", "b.md": "hidden"}
    workspace = town(files, policy=HOSTED % "root_files: [host/CNAME]")
    assert workspace.site("public")["CNAME"] == b"example.org"
    assert "CNAME" not in workspace.site("k")
    assert workspace.run("verify").exit_code == 0
    refused = town(files, policy=HOSTED % "root_files: [b.md, gone]").run("build")
    assert "is a note" in refused.stderr and "no plain file `gone`" in refused.stderr


def test_a_cover_is_the_preview_picture_only_where_the_seat_sees_it(town):
    files = {"a.md": published("cover: pot.svg"), "pot.svg": "<svg/>"}
    seen = town(files, policy=HOSTED % "properties: [cover]").site("public")
    assert (
        re.search(r'og:image" content="https://example.org/([^"]+)', seen.page("a.md"))[1] in seen
    )
    assert "og:image" not in town(files, policy=HOSTED % "title: All").site("public").text


def test_a_sitemap_needs_a_url_and_a_feed_needs_dates(town):
    files = {"a.md": public("tea")}
    assert not {"sitemap.xml", "feed.xml"} & town(files).site("public").keys()
    feed = town(files | {"b.md": published("date: 2026-05-18")}).site("public")["feed.xml"]
    assert feed.count(b"<entry>") == 1 and b"1970" not in feed


def test_the_preview_follows_a_rename_and_frames_its_404(town):
    workspace = town({"a.md": public("4412")})
    with serving(workspace) as preview:
        server = preview.servers["public"]
        assert get(server, "/a/").status == 200
        (workspace.root / "a.md").rename(workspace.root / "b.md")
        until(lambda: get(server, "/a/").headers.get("Location") == "/b/")
        workspace.write({"b.md": published("permalink: c", "4412")})
        until(lambda: b"4412" in get(server, "/c/").body)
        workspace.write({"b.md": "4412"})
        until(lambda: get(server, "/a/").status == 404)
        missing = get(server, "/c/")
        assert b"data-tp-search" in missing.body and b'"../-/assets/core/main.js' in missing.body
        assert "teaparty-live" in missing.headers["Server-Timing"]


def test_the_root_as_a_permalink_opens_the_home_page(town):
    site = town({"a.md": published("permalink: /", "Welcome in")}).site("public")
    assert '<div class="tp-body"><p>Welcome in' in site["index.html"].decode()


def test_a_build_does_not_count_redirects_as_pages(town):
    headers = ("title: A", "redirect_from: [b, c.html]")
    builds = (town({"a.md": published(header)}).run("build", "--json") for header in headers)
    without, with_ = ([site["pages"] for site in json.loads(b.stdout)["sites"]] for b in builds)
    assert without == with_
