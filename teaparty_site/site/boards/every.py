"""Every board."""

from teaparty_site.site.boards import dispatch, handoff, lanes, team
from teaparty_site.site.context import Site
from teaparty_site.site.page import Pages

BOARDS = (dispatch.BOARD, handoff.BOARD, lanes.BOARD, team.BOARD)


def board_pages(site: Site) -> Pages:
    for board in BOARDS:
        if board.is_in(site.view):
            yield from board.pages(site)
