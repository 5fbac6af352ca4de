"""`teaparty serve`."""

import signal
import subprocess
import sys
import urllib.request

import pytest
from serving import get, serving, until
from support import SITE_YML, THREE_SEATS, public

from teaparty_site.preview.routes import route
from teaparty_site.preview.sites import Sites


@pytest.mark.parametrize(
    ("request_", "answer"),
    [
        ("/", (200, "index.html")),
        ("/a.html", (308, "/a")),
        ("/a/", (308, "/a")),
        ("/a", (200, "a.html")),
        ("/%61", (200, "a.html")),
        ("//a", (200, "a.html")),
        ("/A", (404, "404.html")),
        ("/dir?q=1", (308, "/dir/?q=1")),
        ("/dir/index.html", (308, "/dir/")),
        ("/dir%2Findex.html", (308, "/dir/")),
        ("/%E8%8C%B6", (308, "/%E8%8C%B6/")),
        ("/_headers", (404, "404.html")),
        ("/dir/../a", (404, "404.html")),
    ],
)
def test_urls_map_as_on_cloudflare_pages(request_, answer):
    files = {"index.html", "a.html", "dir/index.html", "茶/index.html", "_headers"}
    assert route(request_, files) == answer


def test_each_seat_has_an_origin_of_its_own_on_loopback(town):
    with serving(town({"pay.md": "4412"})) as preview:
        mine, theirs = preview.servers["k"], preview.servers["public"]
        assert {server.server_address[0] for server in preview.servers.values()} == {"127.0.0.1"}
        assert b"4412" in get(mine, "/pay/").body
        assert get(theirs, "/pay/").status == 404
        assert "script-src" in get(mine, "/").headers["Content-Security-Policy"]
        refused = get(mine, "/pay/", Host=f"evil.example:{mine.server_port}")
        assert refused.status == 403 and b"4412" not in refused.body
        assert get(mine, "/pay/", "POST").status == 405


def test_after_a_change_what_is_served_equals_a_clean_build(town):
    workspace = town({"a.md": public("[[b]] 4412"), "b.md": public("tea")})
    with serving(workspace) as preview:
        server = preview.servers["public"]
        assert b"4412" in get(server, "/a/").body
        workspace.write({"a.md": "[[gone]] 4412"})
        until(lambda: get(server, "/a/").status == 404)
        for path, data in workspace.site("public").items():
            if not path.startswith(("_", "404")):
                assert get(server, "/" + path.removesuffix("index.html")).body == data
        assert b"4412" in get(preview.servers["k"], "/a/").body
        assert "a.md:1: error[broken-link]" in preview.said.get(timeout=30)


def test_an_event_that_changes_nothing_reloads_no_page(town):
    workspace = town({"a.md": public("tea")})
    sites = Sites(workspace.root)
    version = sites.version
    workspace.write({"a.md": public("tea")})
    assert not sites.reload() and sites.version == version
    workspace.write({"a.md": public("pot")})
    assert sites.reload() and sites.version != version


def test_nothing_is_served_while_the_policy_is_unclear(town):
    workspace = town({"a.md": public("tea")})
    with serving(workspace) as preview:
        workspace.write({SITE_YML: THREE_SEATS + "deny: [oops"})
        until(lambda: get(preview.servers["public"], "/a/").status == 503)
        workspace.write({SITE_YML: "owner: k\nseats: [k, guest]"})
        until(lambda: "guest" in preview.servers)
        assert b"tea" in get(preview.servers["guest"], "/a/").body
        assert get(preview.servers["home"], "/a/").status == 503


def test_the_command_prints_its_address_and_stops_cleanly(town):
    command = [sys.executable, "-m", "teaparty_site", "serve", "--port", "0", "--seat", "k"]
    workspace = town({"a.md": "tea"})
    with subprocess.Popen(
        command,
        cwd=workspace.root,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            seat, url = process.stdout.readline().split()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert seat == "k" and b"tea" in direct.open(url + "a/").read()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0 and not (workspace.root / "site").exists()
