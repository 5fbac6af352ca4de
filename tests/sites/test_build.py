"""`teaparty build` and `teaparty recall`, as a user calls them."""

import json
import os
import posixpath
import re
import subprocess
import sys
from urllib.parse import unquote

import pytest
from support import EXAMPLE, SITE_YML, files_in, jsonl, public, run

from teaparty_site import open_recall


def test_a_plain_vault_needs_no_configuration(town):
    skipped = [".obsidian/x.md", "node_modules/x.md", "env/x.md"]
    files = {"a.md": "mine", "b.md": "---\npublish: true\n---\nours", "env/pyvenv.cfg": ""}
    workspace = town(files | dict.fromkeys(skipped, "SKIPPED"), policy=None)
    before = files_in(workspace.root)
    assert workspace.run("build").exit_code == 0
    first = files_in(workspace.root / "site")
    assert b"mine" in first["owner/a/index.html"] and "public/a/index.html" not in first
    assert b"ours" in first["public/b/index.html"]
    assert not any(b"SKIPPED" in data for data in first.values())
    assert workspace.run("build").exit_code == 0
    assert files_in(workspace.root) == before | {f"site/{p}": data for p, data in first.items()}


def test_output_is_the_same_in_any_process_and_no_page_points_at_a_missing_file(tmp_path):
    for seed in "12":
        command = [sys.executable, "-m", "teaparty_site", "build", "--no-index", "-w", EXAMPLE]
        environment = os.environ | {
            "PYTHONHASHSEED": seed,
            "TEAPARTY_CACHE": str(tmp_path / f"c{seed}"),
        }
        subprocess.run([*command, "-o", tmp_path / seed], env=environment, check=True)
    assert files_in(tmp_path / "1") == files_in(tmp_path / "2")
    site = files_in(tmp_path / "1" / "k")
    urls = {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(url)))
        for path in site
        if path.endswith(".html")
        for url in re.findall(r' (?:href|src)="([^"#:?]+)["#?]', site[path].decode())
    }
    assert len(urls) > 50
    assert [
        u for u in urls if u not in site and posixpath.normpath(f"{u}/index.html") not in site
    ] == []


def test_a_pages_frame_does_not_grow_with_the_site(town):
    def size(count):
        files = {f"{folder}/n{n:03}.md": "" for n in range(count) for folder in ("a", f"f{n}")}
        return len(town(files).site("k").page("a/n000.md"))

    assert size(200) == size(10)


def test_a_site_is_replaced_whole_and_a_gone_seats_site_is_removed(town):
    workspace = town({"a.md": public(), "b.md": public()})
    workspace.run("build", "--no-index")
    (workspace.root / "b.md").unlink()
    workspace.write({SITE_YML: "owner: k\nseats: [k, work_k]"})
    assert workspace.run("build", "--no-index", "--seat", "K").exit_code == 0
    site = workspace.root / "site"
    assert (site / "k/a").exists() and not (site / "k/b").exists()
    assert (site / "work_k/b").exists() and not (site / "home").exists()


@pytest.mark.parametrize("foreign", ["thesis.md", "k/thesis.md"])
def test_a_folder_with_other_peoples_files_is_refused(town, foreign):
    workspace = town({"a.md": "", f"../out/{foreign}": "years of work"})
    out = workspace.root.parent / "out"
    result = workspace.run("build", "-o", out)
    assert result.exit_code == 1 and "did not write" in result.stderr
    assert files_in(out) == {foreign: b"years of work"}


def test_findings_do_not_stop_a_build_unless_it_is_strict(town):
    workspace = town({"a.md": "\n[[Rodmap]]", "Roadmap.md": ""})
    assert workspace.run("build", "--strict").exit_code == 1
    assert not (workspace.root / "site").exists()
    result = workspace.run("build", "--no-index")
    assert result.exit_code == 0
    assert "a.md:2: error[broken-link]" in result.stdout and "`Roadmap`" in result.stdout


def test_a_missing_workspace_is_one_message(tmp_path):
    result = run("build", "-w", tmp_path / "gone")
    assert result.exit_code == 2 and "does not exist" in result.stderr


@pytest.mark.parametrize(
    ("policy", "messages"),
    [
        ("ownr: k\nlangauge: zh", ["site.yml:1", "`owner`", "site.yml:2", "`language`"]),
        ("seats: [a, b]", ["no `owner`"]),
        ("owner: k\nseats: [k, ../x]", ["cannot name a seat"]),
        ("folders: {a: {visibility: privte}}", ["`private`"]),
        ("folders: {a: private}", ["must hold keys"]),
        ("deny: [{path: a, seats: [nobody]}]", ["no seat is called"]),
        ("deny:\n  - path: **/a", ["site.yml:2", "no valid YAML"]),
        ("deny: [a]\ndeny: [b]", ["given twice"]),
        ("checks: {unclear-access: ignore}", ["always an error"]),
        ("projects: [../gone]", ["is no folder"]),
    ],
)
def test_an_unclear_policy_stops_the_command(town, policy, messages):
    workspace = town({"a.md": ""}, policy=policy)
    result = workspace.run("build")
    assert result.exit_code == 2 and all(message in result.stderr for message in messages)
    assert not (workspace.root / "site").exists()


def test_recall_answers_for_one_seat_as_of_now(town):
    fact = {"text": "Oolong is brewed hot", "visibility": "shared"}
    workspace = town({"tea.md": public("绿茶要用八十度的水"), "vault/facts.jsonl": jsonl(fact)})
    [hit] = json.loads(workspace.run("recall", "绿茶水温", "--seat", "home", "--json").stdout)
    assert (hit["kind"], hit["path"], hit["title"]) == ("note", "tea.md", "tea")
    assert "八十度" in hit["snippet"] and hit["score"] > 0
    recall = open_recall(workspace.root, "home")
    assert [hit.kind for hit in recall.search("brewing oolong")] == ["fact"]
    workspace.write({"tea.md": "绿茶要用八十度的水"})
    assert recall.search("绿茶") == []
    assert open_recall(workspace.root, "k").search("绿茶")
    assert workspace.run("recall", "绿茶").exit_code == 2  # it never guesses the seat
