from datetime import date

import pytest
from support import jsonl, note, only

from teaparty_site import open_recall
from teaparty_site.recall.periods import periods_in

TODAY = date(2026, 5, 27)  # a Wednesday


@pytest.mark.parametrize(
    ("questions", "first", "last"),
    [
        ("last week|上周我们决定了什么|上个星期|a week ago", "2026-05-18", "2026-05-24"),
        ("yesterday's|昨天|last night|last Tuesday", "2026-05-26", "2026-05-26"),
        ("in March|two months ago|三月|两个月前|2026-03|Mar. 2026", "2026-03-01", "2026-03-31"),
        ("去年三月|March last year|2025年3月份|二〇二五年三月|3/2025", "2025-03-01", "2025-03-31"),
        ("in December|last December|十二月", "2025-12-01", "2025-12-31"),
        (
            "on 18 May, 2023?|May 18th, 2023|2023/5/18|18.05.2023|5/18/2023|2023年5月18日"
            "|the 18th of May 2023|18-May-2023|20230518|在2023-05-18做的",
            "2023-05-18",
            "2023-05-18",
        ),
        ("May 20|五月二十号|上周三|7 days ago|本月20号", "2026-05-20", "2026-05-20"),
        ("in 2025|last year|去年", "2025-01-01", "2025-12-31"),
        ("last summer|summer 2025|去年夏天", "2025-06-01", "2025-08-31"),
        ("the past 3 days|最近三天", "2026-05-24", "2026-05-27"),
        ("since March|三月以来", "2026-03-01", "2026-05-27"),
        ("from March to April 2024|2024年3月到2024年4月", "2024-03-01", "2024-04-30"),
    ],
)
def test_a_period_is_read_in_any_usual_spelling(questions, first, last):
    for question in questions.split("|"):
        periods, _ = periods_in(question, TODAY)
        assert [(str(p.first), str(p.last)) for p in periods] == [(first, last)], question


@pytest.mark.parametrize(
    "question",
    [
        "may I march",
        "this may help",
        "the last ferry",
        "v1.2.3",
        "port 2024",
        "2026-13-45",
        "目前天气",
    ],
)
def test_other_words_are_no_period(question):
    assert periods_in(question, TODAY)[0] == ()


LOG = "seats/k/.teaparty/sessions/2026-05-19.md"
FILES = {
    LOG: "## Done\n\n- Swept.\n\n## Decided\n\n- Buy a kettle.\n- 周二发布。",
    "decisions.md": note(
        "updated: 2026-05-26",
        "## Stay on SQLite\n\n2026-03-03. Small.\n\n## Drop the app\n\n2026-05-21 · k\n\n"
        "## Paint the door\n\n2026-05-26 · k",
    ),
    "march.md": note("date: 2026-03-10", "A long walk by the river, in the rain."),
    "april.md": note("date: 2026-04-20", "A walk."),
    "AGENTS.md": "Decide what we did last week. Walk, walk, walk.",
    "vault/facts.jsonl": jsonl(
        {"id": "old", "text": "ferry at six", "date": "2026-03-08"},
        {"id": "new", "text": "ferry at seven", "date": "2026-05-01", "supersedes": "old"},
    ),
}


@pytest.fixture
def search(town, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1779883200")  # noon of TODAY
    return open_recall(town(FILES).root, "k").search


@pytest.mark.parametrize("question", ["What did we decide last week?", "上周我们决定了什么"])
def test_last_weeks_decisions_come_first_in_either_language(search, question):
    hits = search(question)[:3]
    assert [(hit.path, hit.date) for hit in hits] == [
        ("decisions.md", "2026-05-21"),
        (LOG, "2026-05-19"),
        (LOG, "2026-05-19"),
    ]
    assert hits[0].heading == "Drop the app"
    assert [hit.snippet for hit in hits[1:]] == ["Buy a kettle.", "周二发布。"]


def test_a_period_favours_what_is_dated_then(search):
    assert search("walk")[0].path == "april.md"
    assert [hit.path for hit in search("walk in March")][:2] == ["march.md", "april.md"]


def test_instructions_rank_last_unless_asked_for(search):
    assert search("walk")[-1].path == "AGENTS.md"
    assert search("walk in AGENTS.md")[0].path == "AGENTS.md"


def test_as_of_answers_as_things_stood(search):
    assert [(hit.id, hit.superseded_by) for hit in search("ferry")] == [
        ("new", ()),
        ("old", ("new",)),
    ]
    assert [(hit.id, hit.superseded_by) for hit in search("ferry", as_of="2026-04")] == [
        ("old", ())
    ]
    assert search("door")
    assert not search("door", as_of=date(2026, 5, 25))
    assert search("SQLite", as_of="2026-03-03")[0].date == "2026-03-03"
    assert search("what did we decide yesterday", as_of="2026-05-22")[0].heading == "Drop the app"


def test_a_hidden_decision_is_not_listed(town):
    root = town({"decisions.md": only("k", "- 2026-05-19 Resign.")}).root
    assert "Resign" in open_recall(root, "k").search("decisions in May 2026")[0].snippet
    assert not open_recall(root, "public").search("decisions in May 2026")


def test_what_session_end_wrote_is_listed_once_and_without_its_stamps(town):
    log = "## 09:30 · amber\n\n### Done\n\n- Swept.\n\n### Decided\n\n- Drop the app"
    files = {LOG: log, "decisions.md": "## Drop the app\n\n2026-05-19 · k"}
    search = open_recall(town(files).root, "k").search
    assert [hit.snippet for hit in search("what did we decide on 19 May 2026")] == ["Drop the app"]
    assert search("2026年5月19日做了什么")[0].snippet == "Swept."


def test_a_dated_row_of_a_table_is_shown_whole(town):
    table = "|V|Date|What|\n|-|-|-|\n|v4|2026-05-19|retry|\n|v3|2026-04-24|search|\n|v2|2026-03-27|play|"
    (hit,) = open_recall(town({"a.md": f"## Shipped\n\n{table}"}).root, "k").search(
        "shipped in April 2026"
    )
    assert (hit.date, hit.snippet) == ("2026-04-24", "v3 2026-04-24 search")


def test_a_bad_day_is_refused(town):
    result = town(FILES).run("recall", "ferry", "--as-of", "soon", "--seat", "k")
    assert result.exit_code == 2
    assert "2026-05-18" in result.output
