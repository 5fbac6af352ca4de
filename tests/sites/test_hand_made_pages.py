"""Who gets a hand-made page, and what `check` says of it."""

import subprocess

import pytest
from serving import get, serving, until
from support import THREE_SEATS, only, public

POLICY = THREE_SEATS + (
    "folders: {viz: {visibility: public}}\n"
    "pages: [viz/time line/, viz/map.html, own/]\n"
    "deny: [{path: '**/pay.csv', seats: [home]}]\n"
)
MAP = "<title>The map</title><p>A picnic *by* [[the]] #river<script>draw('kettle')</script>"
FILES = {
    "a.md": public("[[map.html]] ![[map.html|600x400]] ![[plan.html]]"),
    "viz/map.html": MAP,
    "viz/time line/index.html": '<a href="../../a.md">back</a><script src="app.js"></script>',
    "viz/time line/app.js": "run()",
    "viz/time line/pay.csv": "salary",
    "viz/time line/n.md": only("k", "resign"),
    "viz/time line/n.md.bak": "resign",
    "viz/time line/b.base": "views: [] # resign",
    "viz/time line/facts.jsonl": '{"text": "resign"}',
    "own/plan.html": "<title>Envy</title>",
    "own/data.json": '"envy"',
}
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def built(made, out, seat):
    made.run("build", "-o", out)
    files = (file for file in (out / seat).rglob("*") if file.is_file())
    return {file.relative_to(out / seat).as_posix(): file.read_bytes() for file in files}


def test_a_page_goes_as_it_is_to_those_who_read_its_folder(town, tmp_path):
    made = town(FILES, policy=POLICY)
    own, home = (built(made, tmp_path / "site", seat) for seat in ("k", "home"))
    assert home["-/pages/viz/map.html"] == MAP.encode()
    assert {path.removeprefix("-/pages/") for path in home if path.startswith("-/pages/")} == {
        *("viz/map.html", "viz/time line/index.html", "viz/time line/app.js", "a.md/index.html")
    }
    assert own["-/pages/own/data.json"] and own["-/pages/viz/time line/pay.csv"]
    assert not any(b"resign" in data for path, data in own.items() if path.startswith("-/pages/"))
    assert not any(b"Envy" in data or b"own/plan" in data for data in home.values())
    assert b"A picnic *by* [[the]] #river" in home["viz/map.page/index.html"]
    assert b"The map" in home["-/navigation.json"]
    assert b"/-/pages/*\n  ! Content-Security-Policy\n  Content-Security-Policy" in home["_headers"]
    assert made.run("verify").exit_code == 0
    checked = made.run("check", "--site", tmp_path / "site", "--seat", "home").output
    assert not any(code in checked for code in ("dead-url", "site-leak", "stale-file")), checked
    assert "viz/map.html" in made.run("recall", "picnic", "--seat", "home").output
    assert "plan.html" in made.run("recall", "envy", "--seat", "k").output
    assert "plan.html" not in made.run("recall", "envy", "--seat", "home").output


@pytest.mark.parametrize(
    "typed", ["![[map.html|600x400]]", '<iframe src="viz/map.html" height="400"></iframe>']
)
def test_a_note_frames_a_page(town, typed):
    body = town(FILES | {"a.md": public(typed)}, policy=POLICY).site("public").body("a.md")
    assert '<iframe src="../-/pages/viz/map.html"' in body and "height:400px" in body


def test_a_rebuild_and_access_diff_follow_the_files(town, tmp_path):
    made = town(FILES, policy=POLICY.replace("viz/time line/, ", ""))
    git = ["git", "-C", made.root, "-c", "user.name=k", "-c", "user.email=k@example.org"]
    for command in (["init"], ["add", "."], ["commit", "-m", "first"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    app = "-/pages/viz/time line/app.js"
    assert app not in built(made, tmp_path / "site", "public")
    made.write({".teaparty/site.yml": POLICY})
    assert built(made, tmp_path / "site", "public")[app] == b"run()"
    made.write({"viz/time line/app.js": "fly()"})
    assert built(made, tmp_path / "site", "public")[app] == b"fly()"
    gained = made.run("access", "diff", "HEAD").output
    assert "app.js" in gained and "index.html" in gained and "map.html" not in gained
    listed = made.run("access", "list", "--seat", "home").output
    assert "app.js" in listed and "pay.csv" not in listed


def test_serve_follows_a_page_and_its_assets(town):
    made, app = town(FILES, policy=POLICY), "/-/pages/viz/time%20line/app.js"
    with serving(made) as preview:
        server = preview.servers["public"]
        assert get(server, app).body == b"run()"
        made.write({"viz/time line/app.js": "fly()", "viz/map.html": "a ferry"})
        until(lambda: get(server, app).body == b"fly()")
        until(lambda: b"a ferry" in get(server, "/viz/map.page/").body)
        made.write({".teaparty/site.yml": THREE_SEATS})
        until(lambda: get(server, app).status == 404)


def test_a_page_in_another_encoding_is_searched_and_reported(town):
    html = "<title>茶馆地图</title><p>桥头的茶馆每天早上开门，下午有人来下棋，晚上卖桂花糕。"
    made = town(FILES | {"viz/map.html": html.encode("gb18030")}, policy=POLICY)
    assert made.view("public").notes["viz/map.html"].title == "茶馆地图"
    assert ("viz/map.html", "not-utf8") in {(f.path, f.code) for f in made.findings()}


def test_check_looks_into_a_page(town):
    passage = "I have made up my mind to leave the company in spring and open a small tea house"
    passage += " by the old bridge, where nobody from the office will ever think of looking"
    lines = (
        '<a href="gone.md">x</a>',
        '<img src="gone.png">',
        '<script src="https://example.org/d3.js"></script>',
        '<script src="loose.js"></script>',
        f"<!-- {TOKEN} -->",
        f"<script>say('{passage}')</script>",
    )
    files = {
        "a.md": public("[[other.html]]"),
        "h.md": only("k", passage),
        "viz/map.html": "\n".join(lines),
        "viz/loose.js": "",
        "viz/other.html": "",
        "viz/time line/index.html": "",
        "viz/time line/d.json": f'"{passage}"\n"{TOKEN}"',
        "viz/time line/pay.csv": "",
    }
    findings = town(files, policy=POLICY).findings()
    assert {(f.path.rpartition("/")[2], f.line, f.code) for f in findings if ".h" in f.path} == {
        ("map.html", 1, "broken-link"),
        ("map.html", 2, "broken-link"),
        ("map.html", 3, "not-shown"),
        ("map.html", 4, "broken-link"),
        ("map.html", 5, "secret"),
        ("map.html", 6, "copied-passage"),
    }
    assert {f.code for f in findings if "d.json" in f.path} == {"secret", "copied-passage"}
    assert "pages: [viz/other.html]" in next(f.help for f in findings if f.code == "unlisted-page")
    assert any(f.code == "unused-rule" and "own" in f.message for f in findings)


@pytest.mark.parametrize(
    "top", ['<meta name="visibility" content="private">', "---\npublish: no\n---\n"]
)
def test_a_page_that_calls_itself_private_is_withheld(town, top):
    made = town(FILES | {"viz/map.html": top + MAP}, policy=POLICY)
    assert "viz/map.html" not in made.view("public").page_files
    assert any(f.path == "viz/map.html" and f.code == "unclear-access" for f in made.findings())
