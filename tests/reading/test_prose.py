"""Prose, headers and rows as people write them."""

import pytest
from support import note


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**结论：**可以上线", "<strong>结论：</strong>可以上线"),
        ("打开**[[设置]]**。", '<strong><span class="tp-unresolved">设置</span></strong>。'),
        ("Bring:\n- cups\n  - small", "<p>Bring:</p>\n<ul>\n<li>cups\n<ul>\n<li>small"),
        ("Was $8, now $6; area $r^2$", 'Was $8, now $6; area <span class="tp-math">r^2</span>'),
        ("原价$8，现价$6", "<p>原价$8，现价$6</p>"),
        ("use List<String> and <repo>", "use List&lt;String&gt; and &lt;repo&gt;"),
        ("<repo>\n**b** <address> <time>", "<strong>b</strong> &lt;address&gt; &lt;time&gt;"),
        ("3~5天，7~9天 ~~no~~", "3~5天，7~9天 <del>no</del>"),
        ("见 https://example.org/a，然后", ">https://example.org/a</a>，然后"),
        ("{% raw %} {{ 7 * 7 }}", "{% raw %} {{ 7 * 7 }}"),
        ("\\#no #1 a#b `#c`", "#no #1 a#b <code>#c</code>"),
    ],
)
def test_prose_reads_as_it_was_meant(town, text, html):
    assert html in town({"a.md": text}).site("k").body("a.md")


@pytest.mark.parametrize(
    ("header", "field", "value"),
    [
        ("title: 2031", "title", "2031"),
        ("title: 1.10", "title", "1.10"),
        ("title: no", "title", "no"),
        ("title: x\ncreated: {{date}}\ncontent: y", "title", "x"),
        ("date: 2026-02-30", "created", ""),
        ("date: 待定", "created", ""),
        ("date: 2026/5/18", "created", "2026-05-18"),
        ("date: 2026年5月18日", "created", "2026-05-18"),
        ("Date Modified: May 18th, 2026", "updated", "2026-05-18"),
        ("tags: tea, ops", "tags", ("tea", "ops")),
        ("""tags: '["tea","ops"]'""", "tags", ("tea", "ops")),
        ("tags: ['#tea', 茶/绿]", "tags", ("tea", "茶/绿")),
        ("tags:", "tags", ()),
    ],
)
def test_header_values_are_read_as_typed(town, header, field, value):
    workspace = town({"a.md": note(header)})
    assert getattr(workspace.view("k").notes["a.md"].shown, field) == value
    assert workspace.findings() == []


def test_every_good_row_is_read_and_each_bad_one_reported(town):
    rows = [
        '\ufeff{"text": "one"}',
        "",
        '{"text": "cut o',
        '{"Fact": "two", "entity": "Tea", "timestamp": "2026-05-18T10:00:00Z"}',
        '{"id": 7}',
        '{"subject": "Tea", "predicate": "is", "object": "three"}',
    ]
    workspace = town({"vault/facts.jsonl": "\r\n".join(rows)})
    facts = {fact.text: (fact.subject, fact.date) for fact in workspace.view("k").facts.values()}
    assert facts == {"one": ("", ""), "two": ("Tea", "2026-05-18"), "Tea is three": ("Tea", "")}
    assert [(f.code, f.line) for f in workspace.findings()] == [
        ("bad-record", 3),
        ("bad-record", 5),
    ]
