"""A cache and a site that were restored elsewhere are known by their content."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import files_in, public

import teaparty_site
from teaparty_site.base import stamps
from teaparty_site.build import output, results
from teaparty_site.build.build import build

NOTES = {"a.md": public("tea [[b]] ![[big.pdf]]"), "b.md": "4412", "big.pdf": bytes(2**21)}


@pytest.fixture
def restored(town, tmp_path, monkeypatch):
    """The workspace that was built, and a copy of it, its site and its cache at other paths."""
    monkeypatch.setattr(stamps, "_TICK_NS", 0)
    monkeypatch.setenv("TEAPARTY_CACHE_NAME", "notes")
    workspace = town(NOTES)
    build(workspace.root, workspace.root / "site", index=False)
    for old, new in (workspace.root, "checkout"), (os.environ["TEAPARTY_CACHE"], "restored"):
        shutil.copytree(old, tmp_path / new, copy_function=shutil.copy)
    monkeypatch.setenv("TEAPARTY_CACHE", str(tmp_path / "restored"))
    return workspace, tmp_path / "checkout"


def test_restored_sites_are_read_once_and_kept(restored, monkeypatch):
    workspace, copy = restored
    monkeypatch.setattr(output.Output, "stage", None)
    first = build(copy, copy / "site", index=False)
    assert first.findings == workspace.findings()
    assert {site.seat: site.notes for site in first.sites}.items() >= {("k", 2), ("public", 1)}
    if os.name == "posix":
        monkeypatch.setattr(results, "digests_in", None)
    assert build(copy, copy / "site", index=False) == first


def link_to_an_equal_file(site):
    (site / "graph.json").rename(site.parent.parent / ".graph")
    (site / "graph.json").symlink_to(site.parent.parent / ".graph")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda site: (site / "a/index.html").write_text("4412"),
        lambda site: (site / "a/extra.html").write_text("4412"),
        lambda site: (site / "4412").mkdir(),
        lambda site: (site / "graph.json").unlink(),
        lambda site: shutil.copytree(site.with_name("k"), site, dirs_exist_ok=True),
        link_to_an_equal_file,
    ],
)
def test_a_restored_site_that_differs_is_built_again(restored, spoil):
    workspace, copy = restored
    spoil(site := copy / "site/public")
    build(copy, copy / "site", ["public"], index=False)
    assert files_in(site) == workspace.site("public")
    assert not (site / "4412").exists() and not (site / "graph.json").is_symlink()


def test_an_edit_in_the_copy_counts_though_the_original_is_untouched(restored):
    workspace, copy = restored
    (copy / "a.md").write_text("tea, now private")
    build(copy, copy / "site", ["public"], index=False)
    workspace.write({"a.md": "tea, now private"})
    assert files_in(copy / "site/public") == workspace.site("public")
    assert not (copy / "site/public/a").exists()


def test_the_codes_version_survives_a_new_install_but_not_a_change(tmp_path):
    def version(folder):
        code = "from teaparty_site.base.cache import code_version; print(code_version())"
        return subprocess.check_output([sys.executable, "-c", code], cwd=folder)

    package = Path(teaparty_site.__file__).parent
    copy = shutil.copytree(package, tmp_path / package.name, copy_function=shutil.copy)
    assert version(package.parent) == version(tmp_path) == (same := version(tmp_path))
    with (copy / "base/names.py").open("a") as file:
        file.write("# changed\n")
    assert version(tmp_path) != same
