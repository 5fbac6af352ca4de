"""A file as people really save it gives the same result as a clean one."""

import json

import pytest
from support import SITE_YML, jsonl, note

from teaparty_site.access.header_edit import widened
from teaparty_site.base.data import Quoted
from teaparty_site.base.dates import is_ambiguous, read_date
from teaparty_site.base.decoding import decode
from teaparty_site.base.editing import edit_file
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.notes.header import split_header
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
        ("gb18030", "茶|你好|会议|a茶b|K的笔记|用Git和Go写"),
        ("cp1252", "café|Größe|ação|años|Ärger|Übung|20°C|Straße|“hi”|¿Qué?|£5"),
        ("big5", "這是今天的會議筆記"),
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


def test_a_facts_file_cut_inside_a_character_keeps_its_other_rows(town):
    rows = '{"text": "绿茶要用八十度的水，不要用开水"}\n{"text": "红茶'.encode()[:-1]
    workspace = town({FACTS: rows + b'"}\n'})
    [fact] = workspace.view("k").facts.values()
    assert fact.text == "绿茶要用八十度的水，不要用开水"
    assert [(f.line, f.code) for f in workspace.findings()] == [(2, "bad-record")]


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        ("绿茶要用八十度的水，泡两分钟就好。", "gb18030", "gb18030"),
        ("綠茶要用八十度的水，泡兩分鐘就好。", "big5", "big5"),
        ("Le thé vert se prépare à 80°C, pas plus.", "cp1252", "windows-1252"),
    ],
)
def test_a_file_that_is_not_unicode_opens_and_names_its_encoding(town, text, encoding, name):
    files = {
        SITE_YML: f"name: {text}\nowner: k\nseats: [k, home]\n",
        "a.md": note("visibility: shared", text),
        FACTS: jsonl({"text": text}),
    }
    workspace = town({path: typed.encode(encoding) for path, typed in files.items()})
    assert workspace.site("home") == town(files).site("home")
    found = workspace.findings()
    assert {(f.path, f.code, f.level) for f in found} == {(p, "not-utf8", "warn") for p in files}
    assert all(name in f.message for f in found)


@pytest.mark.parametrize(
    "data",
    [
        "绿茶要用八十度的水，不要用开水".encode() + b"\xff",
        "private: true".encode("utf-16-le"),
        note("private: true", "tea").encode("utf-16")[:-1],
        note("private：true", "tea").encode() + b"caf\xe9",
        note("title: a\n\u3000visibility: private", "tea").encode() + b"caf\xe9",
        ">\u3000[!private]\n> tea ".encode() + b"caf\xe9",
        "绿茶要用八十度的水，不要用开水\n\n> [!".encode("gb18030") + b"\xb2private]\n> tea",
    ],
)
def test_a_note_that_is_damaged_or_has_a_garbled_access_key_is_withheld(town, data):
    policy = "owner: k\nseats: [k, home]\nfolders: {x: {visibility: shared}}"
    workspace = town({"x/a.md": data, "x/b.md": "café".encode("cp1252")}, policy=policy)
    assert workspace.readers("x/a.md") == set()
    assert workspace.readers("x/b.md") == {"k", "home"}
    assert {f.path for f in workspace.findings("unclear-access")} == {"x/a.md"}


def test_a_misread_policy_stops_the_command_and_a_well_read_one_holds(town):
    policy = "owner: k\nseats: [k, home]\ndeny: [{path: 会议笔记/, seats: [home]}]\n"
    files = {"会议笔记/a.md": note("visibility: shared")}
    assert town(files | {SITE_YML: policy.encode("gb18030")}).readers("会议笔记/a.md") == {"k"}
    result = town(files | {SITE_YML: policy.encode() + b"# caf\xe9"}).run("check")
    assert result.exit_code == 2
    assert "save it as UTF-8" in result.output


@pytest.mark.parametrize(
    ("before", "added"),
    [("café au lait\n".encode("cp1252"), "绿茶"), (b"caf\xe9\n", "“"), (b"a\0b", "c")],
)
def test_an_edit_that_might_spoil_a_file_is_refused(tmp_path, before, added):
    (file := tmp_path / "a.md").write_bytes(before)
    with pytest.raises(TeaPartyError, match="UTF-8"):
        edit_file(file, lambda text: text + added)
    assert file.read_bytes() == before


def test_a_toml_header_says_what_a_yaml_one_does(town):
    toml = 'title = "茶会"\ndate = 2026-05-18\ntags = ["a"]\n[access]\nread = ["home"]'
    yaml = "title: 茶会\ndate: 2026-05-18\ntags: [a]\naccess:\n  read: [home]"
    site = town({"a.md": f"+++\n{toml}\n+++\n喝茶\n"}).site("home")
    assert "喝茶" in site.text
    assert site == town({"a.md": note(yaml, "喝茶")}).site("home")
    assert site == town({"a.md": f"+++\n{yaml}\n+++\n喝茶\n"}).site("home")


def test_sharing_keeps_the_rest_of_a_toml_header(town):
    before = "+++\ntitle  = 'Tea' # kept\n\n[extra]\ncups = 2\n+++\nbody\n"
    after = widened(before, ["home"])
    assert town({"a.md": after}).readers("a.md") == {"k", "home"}
    assert after.replace('access = {read = ["home"]}\n', "") == before
    assert "public" in town({"a.md": widened(after, None)}).readers("a.md")


@pytest.mark.parametrize(
    "text", ["---\na: 1.10\nb: '1.10'\n---\n", "+++\na = 1.10\nb = '1.10'\n+++\n"]
)
def test_a_scalar_keeps_its_spelling_its_line_and_whether_it_was_quoted(text):
    entries = [(e.value, e.line, isinstance(e.value, Quoted)) for e in split_header(text).header]
    assert entries == [("1.10", 2, False), ("1.10", 3, True)]


@pytest.mark.parametrize(
    "line", ["a = " + "[" * 5000, "a." * 5000 + "a = 1", "[" + "a." * 5000 + "a]"]
)
def test_a_deep_toml_header_is_over_the_limit(line):
    assert [p.code for p in split_header(f"+++\n{line}\n+++\n").problems] == ["over-limit"]
