"""What hides a passage and what renders a note must agree: on code, and on where a callout ends."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teaparty_site.notes import comments
from teaparty_site.notes.document import Dialect
from teaparty_site.workspace.notes import read_note

SCRAPS = (
    *("`", "`", "``", "\n```\n", "\n~~~\n", "$", "$$", "$`$", "\\", " ", "a", "|", "\n|-|-|\n"),
    *("[[a|", "[[", "]]", "[a](", "![", "]", ")", "^[", "[^1]", "\n[^1]: ", "www.a.com/"),
    *("<repo>", "<div>", "<pre>", '<b title="', '">', "\n", "\n", "\n\n", "\n    ", "\n> ", "\n- "),
    *("\n!!! note\n    ", "\n# ", "\n---\n", "\n```ad-note\n", "\n$$\n", "\n\n<!-- -->\n"),
)
COMMENTS = (" %% zq %% ", " <!-- zq --> ", "`%% zq %%`")
CALLOUTS = ("\n\n> [!private]\n> ", "\n> [!private]\n", "zq", "\nzq")


def texts(*more):
    scraps = st.one_of(st.sampled_from(SCRAPS), st.sampled_from(more))
    return st.lists(scraps, min_size=2, max_size=12).map("".join)


def numbered(text):
    first, *rest = text.split("zq")
    return "a\n\n" + first + "".join(f"zq{n}x{part}" for n, part in enumerate(rest))


def read(text):
    return read_note("a.md", text.encode(), (), False)


def seen(file, by_owner=False):
    """The document of a note, or None if it is withheld."""
    if any(problem.code == "unclear-access" for problem in file.problems):
        return None
    return file.without(() if by_owner else file.passages, Dialect()).document


class Drawn(HTMLParser):
    """The marked words of a document: in its private callouts, and outside its code."""

    def __init__(self, document):
        super().__init__()
        self.open, self.private, self.prose = [], set(), set()
        self.feed(document.html)
        self.prose |= set(re.findall(r"zq\d+x", " ".join(r.target for r in document.refs)))

    def handle_starttag(self, tag, attributes):
        if tag in ("div", "details", "code"):
            self.open.append(dict(attributes).get("data-callout", tag))

    def handle_endtag(self, tag):
        if tag in ("div", "details", "code"):
            self.open.pop()

    def handle_data(self, data):
        words = set(re.findall(r"zq\d+x", data))
        self.private |= words if "private" in self.open else set()
        self.prose |= set() if "code" in self.open else words


def comments_show_only_as_code(text):
    document = seen(read(numbered(text)))
    assert not (document and Drawn(document).prose)


def what_is_drawn_as_private_is_cut(text):
    file = read(numbered(text))
    if document := seen(file, by_owner=True):
        left = file.without(file.passages, Dialect()).source.text
        assert not any(word in left for word in Drawn(document).private)


many = settings(max_examples=200, derandomize=True, database=None, deadline=None)


@many
@given(texts(*COMMENTS))
def test_a_comment_reaches_a_page_only_as_code(text):
    comments_show_only_as_code(text)


@many
@given(texts(*CALLOUTS))
def test_what_its_owner_sees_in_a_private_callout_reaches_nobody_else(text):
    what_is_drawn_as_private_is_cut(text)


@pytest.mark.parametrize(
    "text",
    [
        "$a`b$ %% zq %% $c`d$",
        "$$a`b$$ %% zq %% `[[a]]",
        "www.a.com/` %% zq %% `",
        "- ```\n\n%% zq %%",
        "$`$ %% zq ` b %% c %% zq %%",
    ],
)
def test_backticks_that_make_no_code_shield_no_comment(text, monkeypatch):
    assert "zq" not in read(text).source.text
    monkeypatch.setattr(comments, "_corrections", lambda text, reading: {})
    with pytest.raises(AssertionError):
        comments_show_only_as_code(text)


@pytest.mark.parametrize(
    "text",
    [
        "> [!private]\n> a\n<div> zq",
        "> [!private]\n>\n> <repo>\nzq",
        "<repo>\n```\n\n```\n> [!private]\n> zq",
    ],
)
def test_a_private_callout_ends_no_sooner_than_it_is_drawn(text):
    what_is_drawn_as_private_is_cut(text)
    file = read(text)
    assert "zq" in file.source.text
    assert not seen(file) or "zq" not in file.without(file.passages, Dialect()).source.text


@pytest.mark.parametrize(
    "text",
    [
        "!!! note\n    ```mermaid\n    %% kept\n    ```\n\n%% zq %% end",
        "<!-- zq --> type `%% kept`\n\n%% zq %% end",
        "<repo>\n```\n%% kept\n```\n%% zq %% end",
        "%%\n<div>\n%%\n```\n%% kept\n```\n%% zq %% end",
        "[^1]: unused `%% kept`\n\n%% zq %% end",
        "%% $zq %% `%% kept`$ %% zq %% end",
    ],
)
def test_a_mark_in_code_pairs_with_no_comment(text):
    file = read(text)
    assert "%% kept" in file.source.text and file.source.text.endswith("end")
    assert "zq" not in file.source.text and not file.problems
