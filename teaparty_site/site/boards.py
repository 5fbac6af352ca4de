"""Every board."""

from teaparty_site.protocols.dispatch import board as dispatch
from teaparty_site.protocols.handoff import board as handoff
from teaparty_site.protocols.lanes import board as lanes
from teaparty_site.protocols.team import board as team
from teaparty_site.site.context import Site
from teaparty_site.site.page import Pages

BOARDS = (dispatch.BOARD, handoff.BOARD, lanes.BOARD, team.BOARD)


def board_pages(site: Site) -> Pages:
    for board in BOARDS:
        if board.is_in(site.view):
            yield from board.pages(site)
