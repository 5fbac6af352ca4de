import json
import os
import re
import subprocess
import sys

import networkx
import pytest
from support import EXAMPLE, jsonl, note, only, public, run

FACT = {"id": "f-1", "text": "Boil it", "subject": "Water", "source": "c.md"}
FILES = {
    "a.md": note("aliases: [First]", "see [[b]] #tea"),
    "b.md": "[[c]]",
    "c.md": "",
    "d.md": "[[b]]",
    "alone.md": "",
    "vault/facts.jsonl": jsonl(FACT),
}


def asked(workspace, *args):
    return json.loads(workspace.run("graph", *args, "--seat", "k", "--json").stdout)


@pytest.mark.parametrize(
    ("args", "ids"),
    [
        ("neighbours b", "a.md c.md d.md"),
        ("neighbors first", "b.md tag:tea"),
        ("neighbours [[A]] --depth 2", "b.md tag:tea c.md d.md"),
        ("neighbours b.md -n 1", "a.md"),
        ("neighbours f-1", "c.md subject:Water"),
        ("backlinks b", "a.md d.md"),
        ("backlinks #Tea", "a.md"),
        ("path water d", "subject:Water fact:f-1 c.md b.md d.md"),
        ("path a alone", ""),
        ("hubs", "b.md"),
        ("orphans", "alone.md"),
    ],
)
def test_each_question_is_answered_for_any_way_of_naming_a_node(town, args, ids):
    assert [row["id"] for row in asked(town(FILES), *args.split())] == ids.split()


def test_answers_read_as_text_and_options_may_come_before_the_question(town):
    root = town(FILES).root

    def said(*args):
        return run("graph", "-w", root, "--seat", "k", *args)

    assert said("backlinks", "b").output == "a.md:4:see [[b]] #tea\nd.md:1:[[b]]\n"
    assert said("path", "a", "d").output == "a.md\n  -link->  b.md\n  <-link-  d.md\n"
    assert said("path", "a", "alone").exit_code == 1
    assert "did you mean `alone`" in said("neighbors", "alnoe").output


def test_a_name_that_two_notes_share_is_never_guessed(town):
    result = town({"x/a.md": "", "y/a.md": ""}).run("graph", "backlinks", "a", "--seat", "k")
    assert result.exit_code == 1
    assert "`x/a.md`, `y/a.md`" in result.output


@pytest.mark.parametrize(
    "args",
    [
        *("neighbours a", "neighbours merger", "neighbours mergr", "backlinks a", "path a b"),
        *("hubs", "orphans", "communities", "export", "export -f gexf", "export -f graphml"),
        "export -f mermaid",
    ],
)
def test_what_is_hidden_answers_as_what_is_missing(town, args):
    files = {"a.md": public("[[merger]]"), "b.md": public("[[merger]]")}
    less, more = town(files), town(files | {"merger.md": only("k", "[[a]] #exit")})

    def said(workspace, seat):
        result = workspace.run("graph", *args.split(), "--seat", seat)
        return result.exit_code, result.output

    assert said(more, "home") == said(less, "home")
    assert said(more, "k") != said(less, "k")


def test_communities_part_two_cliques_that_one_link_joins(town):
    files = {f"{g}{n}.md": f"[[{g}1]] [[{g}2]] [[{g}3]]" for g in "ab" for n in "123"}
    files["a3.md"] += " [[b2]]"
    groups = [[node["id"] for node in row["nodes"]] for row in asked(town(files), "communities")]
    assert groups == [["a1.md", "a2.md", "a3.md"], ["b1.md", "b2.md", "b3.md"]]


def test_communities_are_the_same_in_any_process():
    command = [sys.executable, "-m", "teaparty_site", "graph", "communities", "--seat=k", "-w"]
    one, other = (
        subprocess.check_output([*command, EXAMPLE], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert one == other
    assert one.count(b"nodes around") > 2


def test_an_export_replaces_a_file_only_when_told_to(town, tmp_path):
    (file := tmp_path / "mine.json").write_text("mine")
    workspace, export = town({"a.md": "tea"}), ("graph", "export", "-o", file, "--seat", "k")
    refused = workspace.run(*export)
    assert (refused.exit_code, file.read_text()) == (1, "mine")
    assert "--force" in refused.stderr
    assert workspace.run(*export, "--force").exit_code == 0
    assert "a.md" in file.read_text()


def test_exports_load_elsewhere_and_keep_titles_as_text(town, tmp_path):
    title = 'Tea" ] --> x & 茶; 1 < 2'
    workspace = town({"a.md": note(f"title: '{title}'", "[[b]] ![[b]]"), "b.md": "# Bell\x07"})
    for name in "g.graphml", "g.gexf", "g.json", "g.mmd":
        assert workspace.run("graph", "export", "-o", tmp_path / name, "--seat", "k").exit_code == 0
    for graph, key in (
        (networkx.read_graphml(tmp_path / "g.graphml"), "title"),
        (networkx.read_gexf(tmp_path / "g.gexf"), "label"),
        (
            networkx.node_link_graph(json.loads((tmp_path / "g.json").read_bytes()), edges="edges"),
            "title",
        ),
    ):
        assert graph.nodes["a.md"][key] == title
        assert sorted(kind for *_, kind in graph.edges(data="kind")) == ["embed", "link"]
    assert b"date" not in (tmp_path / "g.gexf").read_bytes()
    assert 'n0["Tea#34; #93; #45;#45;#62; x #38; 茶' in (tmp_path / "g.mmd").read_text("utf-8")


@pytest.mark.parametrize("command", ["graph backlinks hub", "recall unique --related -n 200"])
def test_a_large_workspace_is_parsed_once_and_not_for_each_question(town, monkeypatch, command):
    workspace = town({"hub.md": "unique", **{f"n{n}.md": f"{n} [[hub]]" for n in range(120)}})
    arguments = [*command.split(), "--seat", "k", "--json"]
    first = json.loads(workspace.run(*arguments).stdout)
    monkeypatch.delattr("teaparty_site.notes.render.document_of")
    assert len(first) >= 120 and json.loads(workspace.run(*arguments).stdout) == first


def test_a_seat_that_reads_little_does_not_wait_for_the_other_notes(town, monkeypatch):
    files = {f"n{n}.md": f"{n} [[a]]" for n in range(120)}
    workspace = town({"a.md": public("one"), "b.md": public("[[a]]"), **files})
    monkeypatch.setattr("teaparty_site.build.documents.parse_notes", None)
    assert workspace.run("graph", "backlinks", "a", "--seat", "public").stdout == "b.md:4:[[a]]\n"


def test_graphml_ids_are_distinct_name_tokens_and_paths_are_data(town, tmp_path):
    paths = {"a/b.md", "a_2f_b.md", "a_2f/b.md", "a b.md", "茶 (1)🍵.md"}
    workspace = town(dict.fromkeys(paths, "[[a b]] #tea"))
    workspace.run("graph", "export", "-o", tmp_path / "g.graphml", "--seat", "k")
    graph = networkx.read_graphml(tmp_path / "g.graphml")
    assert all(re.fullmatch(r"[-.:\w茶]+", node, re.ASCII) for node in graph)
    named = dict(graph.nodes(data="path"))
    assert paths <= set(named.values()) and all(named.values())
    assert ("a/b.md", "a b.md") in {(named[start], named[end]) for start, end in graph.edges()}
