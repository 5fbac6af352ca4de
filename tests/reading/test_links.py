"""Names, links and embeds."""

import re
import unicodedata
from urllib.parse import unquote

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import jsonl, note

from teaparty_site.graph.knowledge import Knowledge
from teaparty_site.graph.resolver import Names, Resolver
from teaparty_site.notes.document import Ref


def targets(site, path):
    return sorted(b for a, b, kind in site.edges if a == path and kind in ("link", "embed"))


def test_a_wikilink_in_a_table_keeps_to_its_cell(town):
    table = "|a|b|\n|-|-|\n|[[Tea\\|green]]|![[cup.png\\|80]]|"
    body = town({"a.md": table, "Tea.md": "", "cup.png": b"x"}).site("k").body("a.md")
    link, image = re.findall("<td>(.*)</td>", body)
    assert link.endswith('href="../tea/">green</a>')
    assert 'width="80"' in image


def test_brackets_in_code_and_math_are_no_link(town):
    text = "```\n[[ -d out ]]\n```\n`[[name]]` $M=[[0,1],[1,0]]$ $[[x]]$\n\n    [[name]]"
    workspace = town({"a.md": text, "name.md": ""})
    site = workspace.site("k")
    assert site.edges == set() and workspace.findings() == []
    assert all(kept in site.body("a.md") for kept in ("[[ -d out ]]", "[[name]]", "[[0,1],[1,0]]"))


def test_a_missing_bracket_swallows_nothing(town):
    site = town({"a.md": "[[茶|茶叶] 与 [[b]]", "b.md": "", "茶.md": ""}).site("k")
    assert "[[茶|茶叶] 与 " in site.body("a.md")
    assert targets(site, "a.md") == ["b.md"]


def test_awkward_names_each_get_a_page_and_can_be_linked(town):
    linkable = ["api.v2.notes", "10.02 tax/x", "50% done", "Why not?", "R&D", "C++", "__init__"]
    others = ["F# tips", "红茶", "绿茶", "🍵", "a b", "a-b", "A-B", "p/index", "p/README", "p", "-"]
    others += ["graph", "tags", "404", "functions/x", "index", "con", "_worker.js", "长" * 80]
    files = {f"{name}.md": f"body {place}." for place, name in enumerate(linkable + others)}
    site = town(files | {"all.md": " ".join(f"[[{name}]]" for name in linkable)}).site("k")
    for path, text in files.items():
        assert text in site.body(path)
    assert len({path.lower() for path in site}) == len(site)
    assert not any(path.startswith(("functions/", "con/", "_worker.js/")) for path in site)
    assert targets(site, "all.md") == sorted(f"{name}.md" for name in linkable)


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("[[Café]]", "Café.md"),
        ("[[oolong]]", "Oolong.md"),
        ("[[progress]]", "a/progress.md"),
        ("[[b/progress]]", "b/progress.md"),
        ("[[../b/progress.md]]", "b/progress.md"),
        ("[[deep]]", "a/x/y/deep.md"),
        ("[[乌龙]]", "Oolong.md"),
        ("[看](绿茶.md)", "a/绿茶.md"),
        ("[看](%E7%BB%BF%E8%8C%B6.md)", "a/绿茶.md"),
        ("[看](<绿 茶.md>)", "绿 茶.md"),
        ("[看][1]\n\n[1]: /Oolong.md", "Oolong.md"),
        ('<a href="绿茶.md">看</a>', "a/绿茶.md"),
        ("[[Tea]]", "a/Tea.md"),
        ("[[tea]]", "a/tea.md"),
    ],
)
def test_a_link_finds_its_note(town, typed, target):
    names = [
        "a/progress",
        "b/progress",
        "a/old-progress",
        "a/绿茶",
        "绿 茶",
        "a/x/y/deep",
        "c/deep",
    ]
    files = {f"{name}.md": "" for name in [*names, "a/Tea", "a/tea"]}
    files |= {unicodedata.normalize("NFD", "Café.md"): "", "Oolong.md": note("aliases: [乌龙]")}
    workspace = town(files | {"a/map.md": typed})
    assert targets(workspace.site("k"), "a/map.md") == [target]
    assert workspace.findings() == []


def test_a_bare_name_stays_out_of_another_projects_memory(town):
    memory = "projects/a/.teaparty/memory/progress.md"
    files = {memory: "", "projects/a/map.md": "[[progress]]", "projects/b/map.md": "[[progress]]"}
    workspace = town(files | {"c.md": "[[memory/progress]]"})
    site = workspace.site("k")
    assert targets(site, "projects/a/map.md") == targets(site, "c.md") == [memory]
    assert [(f.path, f.code) for f in workspace.findings()] == [
        ("projects/b/map.md", "broken-link")
    ]


def test_a_tie_goes_to_the_first_and_is_reported(town):
    workspace = town({"a.md": "[[plan]]", "x/plan.md": "", "y/plan.md": ""})
    assert targets(workspace.site("k"), "a.md") == ["x/plan.md"]
    assert [f.code for f in workspace.findings()] == ["ambiguous-link"]


def test_each_link_lands_on_its_heading_or_block(town):
    text = "## Step 2: TLS/SSL\n## 三、水温\n## A\n### Same\n## B\n### Same\n\npara ^b1\n\n"
    text += "[[#Step 2 TLS SSL]] [[#三、水温]] [[#Same]] [[#B#Same]] [x](#same-1) [[#^b1]]"
    body = town({"a.md": text}).site("k").body("a.md")
    ids, lands = re.findall(' id="(.*?)"', body), re.findall('href="#(.*?)"', body)
    assert len(set(ids)) == len(ids)
    assert [ids.index(unquote(land)) for land in lands] == [0, 1, 3, 5, 5, 6]


@pytest.mark.parametrize(
    ("anchor", "shown"),
    [
        ("Price (net)", "nine small"),
        ("^one", "para"),
        ("^item", "second inner"),
        ("^table", "h cell"),
    ],
)
def test_an_embed_shows_only_its_part(town, anchor, shown):
    text = "## Price (net)\nnine\n###\nsmall\n## Margin\npara ^one\n\n- first\n- second ^item\n"
    text += "  - inner\n\n|h|\n|-|\n|cell|\n\n^table"
    body = town({"a.md": f"![[N#{anchor}]]", "N.md": text}).site("k").body("a.md")
    words = re.sub("<.*?>", " ", body.partition("</div>")[2]).replace("Price (net)", "").split()
    assert words == shown.split()


def test_a_cycle_ends_in_a_link_and_repeats_render(town):
    files = {
        "A.md": "alpha\n\n![[B]]\n\n![[B#x]]\n\n![[B#x]]",
        "B.md": "![[A]]\n## x\nbeta[^1]\n\n[^1]: f",
    }
    body = town(files).site("k").body("A.md")
    assert (body.count("alpha"), body.count("beta")) == (1, 3)
    assert 'href="../a/">A</a>' in body
    ids = re.findall(' id="(.*?)"', body)
    assert len(set(ids)) == len(ids) and set(re.findall('href="#(.*?)"', body)) <= set(ids)


def test_links_in_an_embed_are_judged_from_its_target(town):
    files = {"x/a.md": "![[y/b]]", "x/c.md": "", "y/b.md": "[[c]]", "y/c.md": ""}
    assert 'href="../../y/c/"' in town(files).site("k").body("x/a.md")


def test_networkx_reads_the_graph_that_it_would_build(town):
    fact = {"id": "f", "text": "hot", "subject": "Tea", "source": "a.md", "tags": ["饮品"]}
    workspace = town(
        {"a.md": "[[b]] ![[b]] #饮品/茶", "b.md": "", "vault/facts.jsonl": jsonl(fact)}
    )
    site = workspace.site("k")
    read = networkx.node_link_graph(site.graph, edges="edges")
    built = Knowledge(workspace.views().seen_by("k")).network
    assert set(read.edges(data="kind")) == set(built.edges(data="kind")) == site.edges
    assert site.edges == {
        ("a.md", "b.md", "link"),
        ("a.md", "b.md", "embed"),
        ("a.md", "tag:饮品/茶", "tag"),
        ("tag:饮品/茶", "tag:饮品", "tag"),
        ("fact:f", "subject:Tea", "about"),
        ("fact:f", "a.md", "source"),
        ("fact:f", "tag:饮品", "tag"),
    }
    assert all(site.page(node) for node in read)


_FOLDERS = st.sampled_from(["", "x/", "X/", "x/y/", "y/", "x/.teaparty/", ".teaparty/"])
_FILES = st.builds(str.__add__, _FOLDERS, st.sampled_from(["a.md", "A.md", "b.md", "a", "a.md.md"]))


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(
    st.dictionaries(_FILES, st.tuples(st.booleans(), st.sampled_from([(), ("a",), ("y/A",)]))),
    _FILES,
    st.sampled_from(["a", "A", "a.md", "b", "y/a", "x/a", "/a", "../a", "./A", "a?b", "x/"]),
)
def test_hiding_other_notes_never_moves_a_link(files, source, typed):
    """`check` relies on this when it passes over links whose target a seat reads."""

    def meant(paths):
        aliases = {path: files[path][1] for path in paths}
        found = Resolver(Names(tuple(paths), aliases, {}, {})).find(source, Ref("link", typed))
        return found and found.path

    if (target := meant(files)) in files:
        assert meant([path for path in files if files[path][0] or path == target]) == target
