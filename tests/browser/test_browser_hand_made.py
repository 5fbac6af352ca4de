"""The example's hand-made page in a real browser, under each host that sets a policy."""

from base64 import b64encode
from contextlib import contextmanager
from pathlib import Path

import pytest
from hosting import serious_violations
from playwright.sync_api import expect
from serving import serving
from support import public
from wrangler_tools import pages_dev

EXAMPLE = Path(__file__).parents[2] / "examples/town/garden/cooling"
POLICY = """\
owner: k
seats: {k: {gate: password}}
folders: {garden: {visibility: public}}
pages: [garden/cooling/, own/]
"""
FILES = {f"garden/cooling/{file.name}": file.read_text("utf-8") for file in EXAMPLE.iterdir()} | {
    "garden/How fast tea cools.md": "Six minutes.",
    "a.md": public('![[cooling/index.html]]\n\n<iframe src="garden/cooling/图 1.html"></iframe>'),
    "garden/cooling/图 1.html": '<title>Data</title><script type="module">'
    'document.body.append(eval(await (await fetch("n.json")).text()))</script>',
    "garden/cooling/n.json": "4412",
    "own/plan.html": "<title>Resign</title>",
}


@contextmanager
def hosted(made, how, seat, scratch):
    if how == "serve":
        with serving(made) as preview:
            yield preview.servers[seat].url
    else:
        made.run("build", "-o", scratch / "site")
        with pages_dev(scratch / "site" / seat, scratch, TEAPARTY_PASSWORD="oolong") as port:
            yield f"http://127.0.0.1:{port}/"


@pytest.mark.parametrize(
    ("how", "seat"), [("serve", "public"), ("pages", "public"), ("pages", "k")]
)
def test_its_scripts_run_and_the_sites_policy_stays(town, tmp_path, new_page, how, seat):
    page = new_page(
        extra_http_headers={"Authorization": f"Basic {b64encode(b'k:oolong').decode()}"}
    )
    with hosted(town(FILES, policy=POLICY), how, seat, tmp_path) as url:
        assert "unsafe-eval" not in page.goto(url + "a/").headers["content-security-policy"]
        chart, data = (page.frame_locator("iframe").nth(n) for n in range(2))
        expect(chart.locator("#waits")).to_contain_text("6.3 min")
        chart.locator("#poured").fill("80")
        expect(chart.locator("#waits")).to_contain_text("4.1 min")
        page.locator("iframe").nth(1).scroll_into_view_if_needed()
        expect(data.locator("body")).to_have_text("4412")
        assert serious_violations(page) == []
        chart.get_by_role("link").click()
        page.wait_for_url(url + "garden/how-fast-tea-cools/")
        for path in ("-/pages/own/plan.html", "own/plan.page/", "-/navigation.json"):
            assert ("Resign" in page.request.get(url + path).text()) == (seat == "k")
        page.close()
