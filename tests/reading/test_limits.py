"""Past each limit comes a finding, under a cap on memory, and the rest is built."""

import json
import subprocess
import sys

import pytest
from support import jsonl, note, public

from teaparty_site.base import limits
from teaparty_site.notes.document import Dialect
from teaparty_site.notes.render import document_of

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
from teaparty_site.cli import teaparty
teaparty()
"""


def capped(*args, status):
    done = subprocess.run([sys.executable, "-c", CAPPED, *args], capture_output=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout


def test_past_each_limit_comes_a_finding_and_the_rest_is_built(town, tmp_path):
    aliases = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    over = {
        "size.md": "a" * (limits.NOTE_BYTES + 1),
        "marks.md": "[[" * 5_000_000,
        "quotes.md": "> " * (limits.NESTING + 1) + "`a` %% b %%",
        "lists.md": "- " * (limits.NESTING + 1) + "a",
        "joined.md": ">" * limits.NESTING + "%% %%> a",
        "table.md": "|a" * 600 + "\n" + "|-" * 600 + "\n" + "a\n" * 30_000,
        "header.md": note("a: " + "b" * limits.YAML_BYTES),
        "nested.md": note("a: " + "[" * 10_000 + "]" * 10_000),
        "aliases.md": note("a0: &a0 [a]\n" + aliases),
        "chain0.md": "![[chain1]]",
        "many.md": "![[fine]]\n\n" * (limits.EMBED_COUNT + 1),
        "heavy.md": "![[long]]\n\n" * 30,
        "vault/facts.jsonl": jsonl({"text": "a" * limits.ROW_BYTES}, {"text": "oolong"}),
    }
    within = {f"chain{n}.md": f"![[chain{n + 1}]]" for n in range(1, limits.EMBED_DEPTH + 1)} | {
        f"chain{limits.EMBED_DEPTH + 1}.md": "end",
        "fine.md": public("jasmine"),
        "long.md": "a" * 100_000,
        "deep.md": "> " * limits.NESTING + "sencha",
    }
    too_deep = "/".join("d" * (limits.FOLDER_DEPTH + 1))
    within |= {"d/" * limits.FOLDER_DEPTH + "a.md": "matcha", f"{too_deep}/{'d/' * 300}a.md": "a"}
    root = town(over | within, policy=None).root
    found = json.loads(capped("check", "--json", "-w", root, status=1))
    assert {finding["path"] for finding in found if finding["code"] == "over-limit"} == {
        *over,
        too_deep,
    }
    capped("build", "--no-index", "-w", root, "-o", tmp_path / "s", status=0)
    pages = b"".join(page.read_bytes() for page in (tmp_path / "s" / "owner").rglob("*.html"))
    assert all(word in pages for word in (b"jasmine", b"oolong", b"sencha", b"matcha"))


def test_html_that_nests_too_deeply_is_flattened_and_keeps_its_text():
    html = document_of("<div>" * 5000 + "tea</div>", Dialect()).html
    assert html.count("<div>") == limits.HTML_DEPTH
    assert "tea" in html


def test_an_inline_footnote_that_never_ends_is_text():
    document = document_of("a^[tea [b]]\n\n" + "^[" * 100, Dialect())
    assert "^[" * 100 in document.text
    assert "footnotes" in document.html


def test_code_past_the_limit_is_shown_without_colour(monkeypatch):
    monkeypatch.setattr(limits, "HIGHLIGHTED_CHARACTERS", 15)
    html = document_of("```python\nimport tea\n```\n" * 2, Dialect()).html
    assert html.count("import tea") == html.count(">import<") == 1


@pytest.mark.parametrize(("extra", "tags"), [(0, 1), (1, 0)])
def test_a_tag_past_the_limit_is_text(extra, tags):
    assert len(document_of("#" + "a" * (limits.TAG_CHARACTERS + extra), Dialect()).tags) == tags
