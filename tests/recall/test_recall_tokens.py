import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from teaparty_site.recall.entries import IndexEntry, Section
from teaparty_site.recall.passages import best_passage
from teaparty_site.recall.snippets import WIDTH, snippet
from teaparty_site.recall.tokens import query_tokens, tokens


def excerpt(text, weights):
    entry = IndexEntry("note", "a.md", "", "", "", "", "", (), "", (), (), (Section("", 1, text),))
    return snippet(text, best_passage(entry, weights, None).start)


@pytest.mark.parametrize(
    ("text", "stored", "sought"),
    [
        ("Running, RUNS!", "run run", "run run"),
        ("ＡＭＢＥＲ ２０２６", "amber 2026", "amber 2026"),
        ("snake_case v2s Cafe\u0301s", "snake case v2s cafe", "snake case v2s cafe"),
        ("周五发布", "周 五 发 布 周五 五发 发布", "周五 五发 发布"),
        ("用Amber写，茶", "用 amber 写 茶", "用 amber 写 茶"),
        ("ｶﾒﾗ・𠮷野", "カ メ ラ カメ メラ 𠮷 野 𠮷野", "カメ メラ 𠮷野"),
        ("x" * 100, "x" * 64, "x" * 64),
        ("?! 🍵👍🏽🇳🇴 \ud800", "🍵 👍 🇳🇴", "🍵 👍 🇳🇴"),
        ("Müller İzmir Łódź", "muller izmir lodz", "muller izmir lodz"),
        ("हिन्दी भाषा।", "हिन्दी भाषा", "हिन्दी भाषा"),
        ("ChatGPT XMLParser URLs", "chatgpt xmlparser url gpt parser", "chatgpt xmlparser url"),
    ],
    ids=ascii,
)
def test_the_rules_that_the_browser_shares(text, stored, sought):
    assert tokens(text) == stored.split()
    assert query_tokens(text) == sought.split()


def test_stems_are_those_of_snowball_2_like_the_browsers():
    assert tokens("university added organization") == ["univers", "ad", "organ"]


@given(st.text())
def test_a_text_is_found_by_quoting_it(text):
    assert set(query_tokens(text)) <= set(tokens(text))


def test_importing_recall_loads_no_heavy_library():
    code = (
        "import sys, teaparty_site.recall.tokens, teaparty_site.recall.index;"
        "print(sorted({'whoosh', 'networkx', 'filelock', 'comrak'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("happiness", "Happy"),
        ("amber", "ＡＭＢＥＲ"),
        ("发布", "周五发布"),
        ("dying", "died"),
        ("sql", "MySQL"),
        ("muller", "Müller"),
        ("भाषा", "भाषा"),
        ("🍵", "🍵"),
    ],
)
def test_a_snippet_shows_the_match_as_it_was_typed(query, words):
    text = f"{'İ ﬁller chamber ' * 60}{words}{' padding' * 60}"
    found = excerpt(text, dict.fromkeys(query_tokens(query), 1.0))
    assert words in found
    assert found[0] == found[-1] == "…"
    assert len(found) <= WIDTH + 2
    assert set(found.strip("…").split()) <= set(text.split())


def test_a_snippet_is_where_the_terms_meet():
    text = f"tea {'filler ' * 80} green\n\x1btea {'filler ' * 80} green"
    assert "green tea" in excerpt(text, {"green": 1.0, "tea": 1.0})
