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
