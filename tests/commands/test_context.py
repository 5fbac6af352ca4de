"""`teaparty context`, and reading a note or a fact."""

import json

import pytest
from support import jsonl, note, only

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.graph.links import Links
from teaparty_site.memory.context import context
from teaparty_site.memory.read import read

POLICY = "project: {id: amber, owner_seats: [k]}\naccess: {read: [work_k]}\n"
PROTOCOL = "projects/app/.teaparty/protocol.md"
DECLARED = "context: {required: [z.md, pay.md, A, z.md], related: [review.md]}"
FILES = {
    PROTOCOL: note(POLICY + DECLARED, "RULES"),
    "projects/app/map.md": "# 琥珀 Search\n",
    "projects/app/z.md": note("tags: x", "\nZ1\n\n> [!private]\n> MINE\n\n" + "进度 line\n" * 30),
    "projects/app/a.md": "AAA " * 60,
    "review.md": note("visibility: shared", "REVIEW"),
    "vault/facts.jsonl": jsonl(
        {"id": "old", "text": "MONDAYS", "source": "projects/app/a.md", "date": "2026-03-01"},
        {"id": "new", "text": "FRIDAYS", "subject": "AMBER", "supersedes": "old"},
        {"id": "far", "text": "ELSEWHERE", "subject": "tea"},
    ),
}


def answer(workspace, seat, *args):
    result = workspace.run("context", *args, "--seat", seat)
    return result.exit_code, result.output


def test_context_comes_once_in_declared_order_with_superseded_facts_last(town):
    status, text = answer(town(FILES), "k", "amber")
    words = ["RULES", "Z1", "MINE", "pay.md <==\n(not found)", "AAA", "REVIEW", "FRIDAYS", "MON"]
    assert status == 0
    assert sorted(words, key=text.index) == words
    assert text.count("Z1") == 1 and "ELSEWHERE" not in text and "superseded by new" in text


@pytest.mark.parametrize("name", ["AMBER", "App", "./projects/APP/", " 琥珀 search "])
def test_a_project_answers_to_its_id_folder_and_title(town, name):
    assert context(town(FILES).view("k"), name).project == "amber"


def test_a_title_that_two_projects_share_is_not_guessed(town):
    twin = {"projects/b/.teaparty/protocol.md": "B", "projects/b/map.md": "# 琥珀 Search"}
    status, text = answer(town(FILES | twin), "k", "琥珀", "search")
    assert status == 1 and "projects/app" in text and "projects/b" in text


@pytest.mark.parametrize("args", [(), ("--json",), ("--budget", 300)])
def test_a_hidden_file_is_reported_as_a_missing_one(town, args):
    more = town(FILES | {"projects/app/pay.md": only("k", "SALARY")})
    assert answer(more, "work_k", "amber", *args) == answer(town(FILES), "work_k", "amber", *args)
    assert "SALARY" in answer(more, "k", "amber")[1]
    assert "MINE" not in answer(more, "work_k", "amber")[1]


@pytest.mark.parametrize("name", ["amber", "ambre", ""])
def test_a_hidden_project_is_an_unknown_one(town, name):
    assert answer(town(FILES), "home", name) == answer(town({}), "home", name)
    assert answer(town(FILES), "home", name)[0] == 1
    assert "did you mean `amber`" in answer(town(FILES), "k", "ambre")[1]


def test_no_gap_shows_where_a_passage_was_cut_and_code_keeps_its_blank_lines(town):
    code = "```\na\n\n\nb\n```\n"
    cut = town({PROTOCOL: note(POLICY, f"{code}\n> [!private]\n> MINE\n\nend")})
    plain = town({PROTOCOL: note(POLICY, f"{code}\nend")})
    assert answer(cut, "work_k", "amber") == answer(plain, "work_k", "amber")
    assert code in answer(cut, "work_k", "amber")[1] and "MINE" in answer(cut, "k", "amber")[1]


def test_context_declared_in_a_private_callout_names_no_file_to_others(town):
    callout = "RULES\n\n> [!private]\n> ```yaml\n> context: {required: [layoffs.md]}\n> ```\n"
    workspace = town({PROTOCOL: note(POLICY, callout)})
    assert "layoffs" in answer(workspace, "k", "amber")[1]
    assert "layoffs" not in answer(workspace, "work_k", "amber")[1]


def test_no_budget_is_exceeded_and_every_cut_is_from_the_end_and_said(town):
    view = town(FILES).view("k")
    whole = context(view, "amber").text
    assert context(view, "amber", len(whole)).text == whole
    for budget in range(1, len(whole)):
        found = context(view, "amber", budget)
        assert len(found.text) <= budget
        kept, said, notice = found.text.partition("[Cut to fit")
        assert budget < 40 or (said and whole.startswith(kept.rstrip()))
        lost = [part.path or "facts" for part in found.parts if part.state in ("cut", "shortened")]
        assert lost and (budget < 200 or all(name in notice for name in lost))


def test_a_shortened_note_says_at_which_line_of_its_file_to_go_on(town):
    numbered = "".join(f"line {number}\n" for number in range(7, 200))
    workspace = town(FILES | {"projects/app/z.md": f"---\na: b\n---\n%%\nx\n%%\n{numbered}"})
    data = json.loads(answer(workspace, "k", "amber", "--budget", 600, "--json")[1])
    part = data["parts"][1]
    assert 560 < data["characters"] <= 600 and part["state"] == "shortened"
    assert part["text"].endswith(f"line {part['next_line'] - 1}\n")


GUIDE = note(
    "visibility: shared\naliases: [手册]",
    "# Top\n## Brew\nhot ^tip\n\n> [!private]\n> ## Pay\n> MINE\n\n### Green\ncool\n## Pour\nslow",
)


def lines(workspace, seat, *args):
    found = read(Links(workspace.view(seat)), *args)
    return {number: text for number, text in found.lines if text}


def test_a_section_a_block_or_a_range_is_read_with_true_line_numbers(town):
    workspace = town({"x/guide.md": GUIDE})
    brew = {6: "## Brew", 7: "hot ^tip", 13: "### Green", 14: "cool"}
    assert lines(workspace, "home", "x/guide.md", "BREW") == brew
    assert lines(workspace, "home", "[[手册#brew|see]]") == brew
    assert lines(workspace, "home", "Guide#^tip") == {7: "hot ^tip"}
    assert lines(workspace, "home", "guide", None, 9, 13) == {13: "### Green"}
    assert lines(workspace, "k", "guide", None, 11, 11) == {11: "> MINE"}


def test_an_unknown_section_lists_the_readable_headings_alone(town):
    with pytest.raises(TeaPartyError, match=r"choose from `Top`, `Brew`, `Green`, `Pour`$"):
        lines(town({"guide.md": GUIDE}), "home", "guide", "pay")


def test_a_fact_is_read_by_its_id_and_by_its_readers_alone(town):
    assert read(Links(town(FILES).view("k")), "new").text == "FRIDAYS"
    with pytest.raises(TeaPartyError, match="no note or fact"):
        read(Links(town(FILES).view("work_k")), "new")
