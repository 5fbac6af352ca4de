"""An attempt to hide a passage either hides it or withholds the note."""

import pytest

from teaparty_site.notes.document import Dialect
from teaparty_site.workspace.notes import read_note


def read(text):
    file = read_note("a.md", f"Open.\n\n{text}\n\nEnd.\n".encode(), (), False)
    return file, file.without(file.passages, Dialect()).source.text, {p.code for p in file.problems}


@pytest.mark.parametrize(
    "text",
    [
        "> [!private] Pay\n- zq",
        "> [!private]\n\n> zq",
        "> [!private]\n\nzq",
        ">> [!private]\n> a\n>\n> zq",
        "> [!private] Pay\n\n> zq",
        "> [!private]\n> a\n!!! note\n    zq",
        "> [!private]\n> a\n>\nzq",
        "> [!private]\n> a\n```\nzq\n```",
        *(f"> {marker}\n> zq" for marker in ("[private]", "![private]", "【！私密】", "[私密]")),
        "```\na\n``\n\n> [!private]\n> zq",
        "```\na\n``\n\n> [!private]\n> zq\n\n```\nb\n```",
        "```\na\n\n> [!private]\n> zq\n\n```py\nb\n```",
        "```\na\n``\n\n%% zq %%",
        *("％％ zq ％％", "<！-- zq -->", "<!— zq —>", "zq\n-->", "a % zq %%"),
        "%% a\n\nb %% zq %%",
    ],
)
def test_a_slip_withholds_the_note(text):
    assert "unclear-access" in read(text)[2]


@pytest.mark.parametrize(
    "text",
    [
        "%%\n```mermaid\nA-->B\n%% zq\nzq\n```\nzq\n%%",
        "<!-- zq <!-- zq --> zq -->",
        "<div hidden>zq<div>zq</div>\n\n`</div>` zq</div>",
        'a <SPAN style="color: red; DISPLAY: none">zq</SPAN>',
        "<template>zq</template>",
        '<img hidden src="zq.png">',
        "%% a[^1] %%\n\n[^1]: zq",
    ],
)
def test_what_is_like_a_comment_reaches_nobody(text):
    file, shown, codes = read(text)
    assert "zq" not in file.source.text and "End." in shown and codes <= {"nested-comment"}


@pytest.mark.parametrize(
    "text",
    [
        "> [!私密]\n> zq",
        "```mermaid\nA-->B\n  %% zq\n```",
        "> [!private]\n> a[^1]\n\n[^1]: zq [b][c]\n    zq\n\n    zq\n\n[c]: http://zq.org",
        '> [!private]\n> [a][B]\n\n`[b]` [[b]] [b](c)\n\n[b]:\n  http://zq.org\n  "zq"',
    ],
)
def test_only_the_owners_get(text):
    file, shown, codes = read(text)
    assert text in file.source.text
    assert "zq" not in shown and "End." in shown and not codes


@pytest.mark.parametrize(
    "text",
    [
        "> [!private]\n> a[^1]\n\nb[^1]\n\n[^1]: kept",
        "> [!private]\n> a\n\n> kept",
        "> [!private] a\n\nkept",
        "- > [!private]\n  > a\n- kept",
        "> [private](a) kept\n\n> [[private]]",
        "```mermaid\n%%{init: kept}%%\nA-->B\n```",
        "name=<template> `<div hidden>` <b aria-hidden='true' title='a hidden b'>kept</b>",
        "a <-- kept --> b, 50％ \\<!-- c -->",
        "````\n```md\n> [!private]\n> kept\n```\n````",
        "%%\n```\n%%\nkept\n```\na\n```\n%% b %%",
    ],
)
def test_ordinary_text_raises_no_doubt(text):
    _, shown, codes = read(text)
    assert "kept" in shown and not codes
