"""A header that tries to hide a note hides it, or fails the check."""

import json

import pytest
from support import SITE_YML, jsonl, note

POLICY = "owner: k\nseats: [k, mum]\nfolders:\n  open: {visibility: public}\n"
SEATS = {"k", "mum"}
EVERYONE = {*SEATS, "public"}


@pytest.mark.parametrize(
    "text",
    [
        "title: Pay\nvisibility: private\n---\ntext",
        "--\nvisibility: private\n--\ntext",
        "# Pay\n\n---\ntitle: Pay\nvisibility: private\n---\ntext",
        "Pasted words.\n---\naccess:\n  read: [k]\n---\ntext",
        "－－－\ndraft：true\n－－－\ntext",
        note("tags:\n  visibility: private"),
        note("description: |\n  Pay\n  private: true"),
        note("title: Pay visibility: private"),
        note("pubish: false"),
        note("darft: true"),
        note("dney: [mum]"),
        note("deny: [mom]"),
        note("title: a: b\npublic: false"),
    ],
)
def test_a_slip_withholds_the_note_and_names_it(town, text):
    workspace = town({"open/a.md": text}, policy=POLICY)
    assert workspace.readers("open/a.md") == set()
    assert [finding.path for finding in workspace.findings("unclear-access")] == ["open/a.md"]


@pytest.mark.parametrize(
    ("text", "readers", "warnings"),
    [
        (note("deny: [mum]"), {"k"}, 0),
        (note("visibility: public\naccess: {deny: mum}"), {"k"}, 0),
        (note("access.deny: [public]"), SEATS, 0),
        (note("deny:"), SEATS, 1),
        (note("public: false"), SEATS, 0),
        (note("public: flase"), SEATS, 1),
        (note("publish: Penguin"), SEATS, 1),
        (note("publish: true\ndraft: 2"), SEATS, 1),
        (note("craft: true\npublic: library\npublisher: no"), EVERYONE, 0),
        (note("comments:\n  public: false\n  order: new"), EVERYONE, 0),
        ("# Hiding\n\n```yaml\n---\nvisibility: private\n---\n```\n", EVERYONE, 0),
        ("Write this:\n\n    ---\n    draft: true\n    ---\n", EVERYONE, 0),
        ("We asked the club.\n\nPrivate: yes\n\n---\n", EVERYONE, 0),
    ],
)
def test_what_can_be_understood_is_honoured(town, text, readers, warnings):
    workspace = town({"open/a.md": text}, policy=POLICY)
    assert workspace.readers("open/a.md") == readers
    assert len(workspace.findings("bad-header")) == warnings


@pytest.mark.parametrize("line", ["私密: true", "保密: 是", "公开: 否", "发布: false"])
def test_an_access_key_in_chinese_is_doubt(town, line):
    files = {"a.md": f"---\n{line}\n---\nresign", "b.md": "---\n发布: 2026\n私密: 否\n---\npicnic"}
    workspace = town(files, policy="owner: k\nseats: [k, home]\nfolders: {.: {publish: true}}")
    assert [finding.path for finding in workspace.findings("unclear-access")] == ["a.md"]
    text = workspace.site("public").text
    assert "picnic" in text and "resign" not in text


def test_a_nested_comment_in_a_title_is_cut_to_its_outer_end(town):
    header = "---\npublish: true\ntitle: Tea <!-- a <!-- b --> resign --> time\n---\n"
    text = town({"a.md": header}).site("public").text
    assert "Tea time" in text and "resign" not in text


def test_public_true_opens_nothing(town):
    assert town({"a.md": note("public: true")}, policy=POLICY).readers("a.md") == {"k"}


def test_a_deny_wins_over_nearer_statements(town):
    files = {
        "gifts/a.md": note("visibility: public"),
        "vault/facts.jsonl": jsonl(
            {"id": "f", "text": "a scarf", "source": "gifts/a.md", "visibility": "shared"}
        ),
    }
    workspace = town(files, policy=POLICY + "  gifts: {deny: [mum]}\n")
    assert workspace.readers("gifts/a.md") == {"k"}
    fact = json.loads(workspace.run("access", "show", "f", "--json").stdout)
    assert fact["readers"] == ["k"]
    assert "deny: [mum]" in workspace.run("access", "show", "gifts/a.md").stdout


def test_publish_key_means_publish(town):
    files = {
        "a.md": note("dg-publish: true"),
        "open/b.md": note("publish: true\ndg-publish: false"),
        "open/c.md": note("title: a: b\ndg-publish: false"),
        "open/d.md": note("dg-pubish: false"),
    }
    workspace = town(files, policy=POLICY + "publish_key: dg-publish\n")
    assert [workspace.readers(path) for path in files] == [EVERYONE, SEATS, set(), set()]
    assert "public" in workspace.run("access", "show", "a.md").stdout
    (workspace.root / SITE_YML).write_text(POLICY)
    assert "public" not in workspace.run("access", "show", "a.md").stdout
