"""Rare input, and changes at awkward moments."""

import queue
import threading
import time

import pytest
from serving import get
from support import SITE_YML, jsonl, note, public, run

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.preview.session import Preview

OPEN = "owner: k\nseats: [k, home]\nfolders: {pub: {visibility: public}}\n"


@pytest.mark.parametrize(
    "header",
    [
        "tags: tea %% quince jam %%",
        "tags: [tea <!-- fig, quince -->]",
        "tags: tea\naliases: brew %% fig, quince %%",
    ],
)
def test_a_comment_among_tags_or_aliases_is_hidden(town, header):
    workspace = town({"pub/a.md": note(header, "Open")}, policy=OPEN)
    assert "quince" not in workspace.site("public").text
    assert workspace.view("public").notes["pub/a.md"].tags == ("tea",)


def test_a_comment_among_a_facts_tags_is_hidden(town):
    row = {"text": "Open", "visibility": "public", "tags": ["tea", "%% quince %%"]}
    [fact] = town({"vault/facts.jsonl": jsonl(row)}).view("public").facts.values()
    assert fact.tags == ("tea",)


def test_a_header_that_opens_with_a_yaml_comment_is_obeyed(town):
    workspace = town({"pub/a.md": "--- # mine\nvisibility: private\n---\nquince"}, policy=OPEN)
    assert workspace.readers("pub/a.md") == {"k"}


@pytest.mark.parametrize(
    "text",
    [
        "Open with <!-- as in HTML.\n\n> [!private]\n> offer --> quince",
        "Half is 50%% here.\n\n> [!private]\n> Mine is 20%%\n> quince",
    ],
)
def test_a_stray_comment_cannot_take_the_marker_off_a_private_callout(town, text):
    workspace = town({"a.md": public(text)})
    assert "quince" not in workspace.site("public").text
    assert [finding.line for finding in workspace.findings("unclear-access")] == [4]


@pytest.mark.parametrize("closer", ["\n%%\n", " %%\n\n"])
def test_a_whole_private_callout_may_be_commented_out(town, closer):
    workspace = town({"a.md": public(f"%%\n> [!private]\n> quince{closer}Open")})
    assert workspace.site("public").body("a.md") == "<p>Open</p>"


def test_a_name_may_start_with_a_tilde(town):
    workspace = town({"~draft.md": public("Open")})
    assert "public" in workspace.run("access", "show", "~draft.md").output
    assert run("check", "-w", "~nobody-here/notes").exit_code == 2
    workspace.write({SITE_YML: "projects: [~nobody-here/amber]"})
    assert "is no folder" in workspace.run("check").output


def test_team_lint_takes_a_workspace_like_every_command(town):
    assert town({}).run("team", "lint", "STOP").exit_code == 0


def test_a_seat_from_a_binding_is_not_remembered_for_another_device(town, monkeypatch):
    bindings = "{principal: p, device: phone, seat: k}, {principal: p, device: tablet, seat: home}"
    workspace = town({".teaparty/protocol/identity.md": note(f"bindings: [{bindings}]")})
    later = time.time_ns() + 10**10
    monkeypatch.setattr(time, "time_ns", lambda: later)  # so that every file is at rest
    monkeypatch.setenv("TEAPARTY_SEAT", " ")
    monkeypatch.setenv("TEAPARTY_PRINCIPAL", "p")
    for device, seat in (("phone", "k"), ("tablet", "home")):
        monkeypatch.setenv("TEAPARTY_DEVICE", device)
        actor = ActingSeat(workspace.root, None)
        actor.index()
        assert actor.seat == seat


def test_a_note_made_private_while_the_preview_starts_is_not_served(town):
    workspace, said = town({"a.md": public("quince")}), queue.Queue()
    preview = Preview(workspace.root, ("public", "k"), 0, said.put)
    workspace.write({"a.md": note("visibility: private", "quince")})
    thread = threading.Thread(target=preview.run)
    thread.start()
    try:
        while len(preview.servers) < 2:
            said.get(timeout=30)
        assert get(preview.servers["public"], "/a/").status == 404
        assert b"quince" in get(preview.servers["k"], "/a/").body
    finally:
        preview.stop()
        thread.join()


def test_a_link_that_leads_to_itself_is_refused_in_words(town, monkeypatch):
    workspace = town({})
    (workspace.root / "loop").symlink_to("loop")
    monkeypatch.chdir(workspace.root)
    for call in (["access", "show"], ["lanes", "status", "--seat", "k", "--project"]):
        assert workspace.run(*call, "loop").output.startswith("error:")
