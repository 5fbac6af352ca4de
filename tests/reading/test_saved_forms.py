"""A file as people really save it gives the same result as a clean one."""

import json

import pytest
from support import SITE_YML, jsonl, note

from teaparty_site.base.dates import is_ambiguous, read_date
from teaparty_site.base.decoding import decode
from teaparty_site.workspace.records import FACTS, LINKS, read_records

ROWS = [{"text": "每周五发布", "access": {"read": ["home"]}}, {"text": "tea", "tags": ["a"]}]
FILES = {
    SITE_YML: "name: 老城茶会\nowner: k\nseats: [k, home]\n",
    "a.md": note("title: 茶会笔记\naccess:\n  read: [home]", "喝茶 [[b]]\n\n> [!private]\n> 辞职"),
    "b.md": note("visibility: shared", "会议"),
    FACTS: jsonl(*ROWS),
    LINKS: jsonl({"from": "a.md", "to": "b.md", "type": "引出"}),
}


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        ("utf-8-sig", "\r\n"),
        ("utf-8", "\r"),
        ("utf-16", "\r\n"),
        ("utf-16-le", "\n"),
        ("utf-16-be", "\n"),
        ("utf-32", "\n"),
        ("gb18030", "\r\n"),
    ],
)
def test_encodings_and_line_ends_change_no_byte_of_a_site(town, encoding, newline):
    saved = {path: text.replace("\n", newline).encode(encoding) for path, text in FILES.items()}
    site = town(saved).site("home")
    assert site == town(FILES).site("home")
    assert "喝茶" in site.text
    assert "辞职" not in site.text


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("gb18030", "茶|你好|会议|a茶b|K的笔记|用Git和Go写|陶喆"),
        ("cp1252", "café|Größe|ação|años|Ärger|Übung|20°C|Straße|“hi”|¿Qué?|£5"),
        ("big5", "會議筆記|你好"),
        ("utf-16-le", "茶会的笔记\n"),
        ("utf-16-be", "茶会的笔记\n"),
    ],
)
def test_a_short_text_is_read_in_its_own_encoding(encoding, texts):
    assert [decode(text.encode(encoding)).text for text in texts.split("|")] == texts.split("|")


@pytest.mark.parametrize(
    "header",
    ["Access:\n\tRead: HOME ", "access:\n\u3000read:\u3000home", "access.read: ｈｏｍｅ，k"],
)
def test_case_and_stray_spaces_change_no_reader(town, header):
    assert town({"a.md": note(header)}).readers("a.md") == {"k", "home"}


@pytest.mark.parametrize(
    "typed",
    [
        *("2026/5/18", "18.05.2026", "18. 5. 2026", "2026–05–18", "2026_05_18", "20260518"),
        *("Monday, 2026-05-18", "May 18th, 2026", "2026年5月18号", "二〇二六年五月十八日"),
    ],
)
def test_a_date_is_read_however_it_is_spelt(typed):
    assert read_date(typed) == "2026-05-18"


@pytest.mark.parametrize("typed", ["05/06/2026", "18.05.26", "18-May-26"])
def test_a_date_that_reads_two_ways_is_not_guessed(typed):
    assert is_ambiguous(typed)
    assert not read_date(typed)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (json.dumps(ROWS, indent=2), [2, 10]),
        ("\n".join(json.dumps(row, indent=2) for row in ROWS), [1, 9]),
        (json.dumps(ROWS), [1, 1]),
        ("".join(map(json.dumps, ROWS)), [1, 1]),
        (f"```json\n{jsonl(*ROWS)}```\n", [2, 3]),
    ],
)
def test_rows_keep_their_access_and_line_in_any_layout(text, lines):
    records, findings = read_records(FACTS, text.encode(), False)
    assert not findings
    assert [record.text for record in records] == ["每周五发布", "tea"]
    assert [record.line for record in records] == lines
    assert records[0].statement.read == ("home",)


def test_a_gb18030_file_cut_inside_a_character_keeps_its_other_rows(town):
    rows = '{"text": "绿茶要用八十度的水"}\n{"text": "红茶'.encode("gb18030")[:-1]
    [fact] = town({"vault/facts.jsonl": rows}).view("k").facts.values()
    assert fact.text == "绿茶要用八十度的水"
