"""The MkDocs plugin, in someone else's site."""

import pytest
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort
from support import files_in, public

NOTES = {"Tea.md": public("## Water\noolong"), "pay.md": "4412 ![[slip.png]]", "slip.png": "SLIP"}


def mkdocs(workspace, docs_dir, seat="public", path="notes"):
    file = workspace.root.parent / "mkdocs.yml"
    plugin = f"plugins: [{{teaparty: {{workspace: w, seat: {seat}, path: {path}}}}}]"
    file.write_text(f"site_name: Host\ndocs_dir: {docs_dir}\n{plugin}")
    build(load_config(str(file), strict=True))
    return files_in(file.parent / "site")


def test_a_seats_site_joins_an_existing_one(town):
    host = {"../docs/index.md": "[[Tea#Water|<water>]], [[pay]] and `[[code]]`"}
    workspace = town(NOTES | host)
    site = mkdocs(workspace, "docs")
    assert (
        b'<a href="notes/tea/#water">&lt;water&gt;</a>, pay and <code>[[code]]'
        in site["index.html"]
    )
    assert b"oolong" in site["notes/tea/index.html"] and "notes/graph.json" in site
    assert "notes/pay/index.html" not in site
    assert b"4412" in mkdocs(workspace, "docs", "k")["notes/pay/index.html"]


def test_the_hosts_own_double_brackets_are_left_alone(town):
    text = "[[1]](https://example.com) [[Tea|a *b*]]\n\n    if [[ -f Tea ]]; then x[[1]]; fi"
    html = mkdocs(town(NOTES | {"../docs/index.md": text}), "docs")["index.html"].decode()
    assert '<a href="https://example.com">[1]</a> <a href="notes/tea/">a *b*</a>' in html
    assert "<code>if [[ -f Tea ]]; then x[[1]]; fi" in html


def test_nothing_is_written_outside_the_hosts_site(town):
    workspace = town(NOTES | {"../docs/index.md": "Hello"})
    with pytest.raises(Abort):
        mkdocs(workspace, "docs", path="../docs")
    assert list(files_in(workspace.root.parent / "docs")) == ["index.md"]


def test_where_the_docs_are_the_workspace_mkdocs_copies_nothing_hidden(town):
    workspace = town(NOTES)
    expected = workspace.site("public")
    del expected[".teaparty-site"]
    assert mkdocs(workspace, "w") == expected
    assert b"oolong" in expected["tea/index.html"]


@pytest.mark.parametrize(("files", "seat"), [({"a.md": "[[gone]]"}, "public"), ({}, "nobody")])
def test_a_broken_link_or_a_wrong_seat_fails_the_build(town, files, seat):
    with pytest.raises(Abort):
        mkdocs(town(NOTES | files), "w", seat)


def test_an_outside_project_that_hosts_the_plugin_publishes_only_the_view(town):
    amber = {
        "../Amber/docs/index.md": public("oolong %%remark%%\n\n> [!private]\n> salary"),
        "../Amber/docs/plan.md": "resign",
    }
    workspace = town(amber, policy="owner: k\nseats: [k, home]\nprojects: [../Amber]")
    file = workspace.root.parent / "Amber/mkdocs.yml"

    def built(seat, site_dir):
        plugin = f"plugins: [{{teaparty: {{workspace: ../w, seat: {seat}}}}}]"
        file.write_text(f"site_name: Amber\nsite_dir: {site_dir}\n{plugin}")
        build(load_config(str(file), strict=True))
        return files_in(file.parent / site_dir)

    site = built("public", "site")
    text = b"".join(data for path, data in site.items() if not path.startswith("-/assets/"))
    assert b"oolong" in text
    assert not any(word in text for word in (b"remark", b"salary", b"resign"))
    assert built("public", "site") == site
    assert b"resign" in b"".join(built("k", "../private").values())
    with pytest.raises(Abort):
        built("k", "site")
