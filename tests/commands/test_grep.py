import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import jsonl, note, only, public

from teaparty_site.base.errors import UsageError
from teaparty_site.memory.grep import grep

FILES = {"a.md": "Tea\nteapot tea\nmilk\n\n茶 a.b\n", "x/b.md": "green tea\n", "x/c.md": "none\n"}


def said(workspace, seat, *args):
    result = workspace.run("grep", "--seat", seat, *args)
    return result.exit_code, result.output


@pytest.mark.parametrize(
    ("args", "lines"),
    [
        ("tea", "a.md:2:teapot tea|x/b.md:1:green tea"),
        ("-i ^TEA$", "a.md:1:Tea"),
        ("-S -x tea\\S*", "a.md:1:Tea"),
        ("-S Tea", "a.md:1:Tea"),
        ("-i -s Tea", "a.md:1:Tea"),
        ("-F -o .", "a.md:5:."),
        ("--word-regexp -o tea a.md", "a.md:2:tea"),
        ("-v e a.md", "a.md:3:milk|a.md:4:|a.md:5:茶 a.b"),
        ("-l tea", "a.md|x/b.md"),
        ("--files-without-match tea", "x/c.md"),
        ("-ic tea", "a.md:2|x/b.md:1"),
        ("-N -e milk -e 茶", "a.md:milk|a.md:茶 a.b"),
        ("-im1 tea a.md", "a.md:1:Tea"),
        ("-C1 -e milk -e green", "a.md-2-teapot tea|a.md:3:milk|a.md-4-|--|x/b.md:1:green tea"),
        ("-C9 -A0 teapot", "a.md-1-Tea|a.md:2:teapot tea"),
        ("-l e -g x/* -g !c.md", "x/b.md"),
        ("-l e -g {a,c}.md", "a.md|x/c.md"),
        ("-I --no-heading --color=never milk", "3:milk"),
        ("-H --count-matches tea a.md", "a.md:2"),
        ("-l tea X/", "x/b.md"),
        ("--files", "a.md|x/b.md|x/c.md"),
        ("--files x --iglob !C.MD", "x/b.md"),
        ("--column -B1 a\\.b", "a.md-4-|a.md:5:5:茶 a.b"),
        ("--column -o tea a.md", "a.md:2:1:tea|a.md:2:8:tea"),
    ],
)
def test_flags_mean_what_they_do_in_ripgrep(town, args, lines):
    assert said(town(FILES), "k", *args.split()) == (0, lines.replace("|", "\n") + "\n")


def test_a_type_chooses_between_notes_and_facts(town):
    workspace = town({"a.md": "tea", "vault/facts.jsonl": jsonl({"id": "f-1", "text": "tea"})})
    assert said(workspace, "k", "-l", "tea") == (0, "a.md\nfact:f-1\n")
    assert said(workspace, "k", "-l", "-tmd", "tea") == (0, "a.md\n")
    assert said(workspace, "k", "--files", "--type", "jsonl") == (0, "fact:f-1\n")


def test_the_exit_status_tells_found_from_not_found_from_wrong(town):
    workspace = town(FILES)
    assert said(workspace, "k", "-q", "tea") == (0, "")
    assert said(workspace, "k", "coffee") == (1, "")
    assert said(workspace, "k", "coffee", "--json") == (1, "[]\n")
    for wrong in ["("], ["a)(b"], [], ["tea", "nowhere"], ["((a{999}){999}){999}"]:
        assert said(workspace, "k", *wrong)[0] == 2


def test_lines_keep_their_numbers_and_context_stops_at_a_hidden_passage(town):
    workspace = town({"a.md": public("one\n\n> [!private]\n> resign\n\ntwo %% aside %%")})
    assert said(workspace, "public", "-A9", "one")[1] == "a.md:4:one\na.md-5-\n"
    assert said(workspace, "public", "two")[1].strip() == "a.md:9:two"
    assert said(workspace, "public", "resign|aside") == (1, "")
    assert said(workspace, "k", "resign")[1] == "a.md:7:> resign\n"


def test_only_the_shown_values_of_a_header_are_searched(town):
    workspace = town({"a.md": note("publish: true\nsalary: oolong\ntitle: On oolong")})
    assert said(workspace, "public", "oolong")[1] == "a.md:0:title: On oolong\n"
    assert json.loads(said(workspace, "k", "oolong", "--json")[1])[0]["kind"] == "header"


@pytest.mark.parametrize(
    "args", ["tea", "-vc zzz", "--files-without-match zzz", "tea y", "tea y/b.md", "tea fact:f-0"]
)
def test_what_is_hidden_answers_as_what_is_missing(town, args):
    seen = {"id": "f-1", "text": "tea at five", "visibility": "public"}
    less = {"a.md": public("tea"), "vault/facts.jsonl": jsonl(seen)}
    hidden = {"id": "f-0", "text": "tea alone"}
    more = town(less | {"y/b.md": only("k", "tea"), "vault/facts.jsonl": jsonl(hidden, seen)})
    assert said(more, "home", *args.split()) == said(town(less), "home", *args.split())
    status, output = said(more, "k", *args.split())
    assert status == 0
    assert "y/b.md" in output or "fact:f-0:tea alone" in output


def test_a_catastrophic_pattern_is_refused_even_in_a_thread(town):
    view = town({"a.md": "a" * 80 + "!"}).view("k")
    with ThreadPoolExecutor() as pool, pytest.raises(UsageError, match="too costly"):
        pool.submit(list, grep(view, r"^(a|aa)+\1$", seconds=0.1)).result()


def test_a_note_cannot_send_codes_to_the_terminal(town):
    assert said(town({"a.md": "tea\x1b]0;x\x07"}), "k", "tea")[1] == "a.md:1:tea ]0;x \n"
