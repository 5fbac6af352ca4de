"""The dispatch board, and who sees what on it."""

from support import note

PROTOCOL = "projects/p/.teaparty/protocol.md"
BOARD = "-/dispatch/index.html"


def test_the_board_shows_a_request_to_those_who_read_its_project_today(town):
    workspace = town({PROTOCOL: note("project: {owner_seats: [k]}\naccess: {read: [work_k]}")})
    workspace.run(
        "dispatch", "new", "p", "--provider", "codex", "--goal", "<b>Fire</b> it", "--seat", "k"
    )
    assert b"&lt;b&gt;Fire&lt;/b&gt; it" in workspace.site("work_k")[BOARD]
    assert BOARD not in workspace.site("home")
    workspace.write({PROTOCOL: note("project: {owner_seats: [k]}")})
    assert "Fire" not in workspace.site("work_k").text
    assert b"Awaiting approval" in workspace.site("k")[BOARD]
    assert workspace.run("verify").exit_code == 0


def test_a_card_shows_the_approved_mode_and_its_page_the_terms(town):
    w = town({PROTOCOL: note("project: {owner_seats: [k]}")})
    terms = ("--provider", "codex", "--goal", "Fire", "--scope", "kiln/", "--scope", "clay/")
    w.run("dispatch", "new", "p", *terms, "--seat", "k")
    [request] = (w.root / ".teaparty/dispatch/requests").glob("*.md")
    w.run("dispatch", "approve", request.stem, "--mode", "implement", "--yes", "--seat", "k")
    site = w.site("k")
    assert b">implement</span>" in site[BOARD] and b">plan</span>" not in site[BOARD]
    assert "<dd>kiln/, clay/</dd>" in site.text and "no result yet" in site.text
