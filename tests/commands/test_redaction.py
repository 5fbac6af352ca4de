"""Under `unresolved_links: redact`, no answer names what the seat cannot find."""

import pytest
from support import only, shared

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.read import read

TYPED_AND_SHOWN = [
    ("茶 [[pot]] and [[quokka#Plan]]", "茶 [[pot]] and […]"),
    ("[[quokka|a plan]] ![[quokka|80]]", "a plan […]"),
    ('[a](/quokka.md "Quokka") [b](</quokka.md>) [c](/pot.md)', "[a]([…]) [b]([…]) [c](/pot.md)"),
    ('<a href="/quokka.md">d</a> [e](https://e.org/x)', "<a href=[…]>d</a> [e](https://e.org/x)"),
    ("茶茶茶茶茶 `[[sample]]` [[#Top]]", "茶茶茶茶茶 `[[sample]]` [[#Top]]"),
    ('[quokka]: /quokka.md "Quokka"', "[…]"),
]
PROTOCOL = "projects/amber/.teaparty/protocol.md"


@pytest.fixture
def workspace(town):
    return town(
        {
            ".teaparty/site.yml": "owner: k\nseats: [k, home]\nunresolved_links: redact",
            PROTOCOL: shared("\n\n".join(typed for typed, _ in TYPED_AND_SHOWN)),
            "pot.md": shared("A pot."),
            "quokka.md": only("k", "Resign."),
        }
    )


@pytest.mark.parametrize(("seat", "column"), [("k", 0), ("home", 1)])
def test_only_the_links_that_lead_nowhere_change(workspace, seat, column):
    lines = read(ActingSeat(workspace.root, seat).links(), PROTOCOL).lines
    assert [text for _, text in lines if text] == [pair[column] for pair in TYPED_AND_SHOWN]


@pytest.mark.parametrize(
    "command",
    [("grep", "."), ("grep", "quokka"), ("context", "amber"), ("graph", "backlinks", "pot")],
    ids=" ".join,
)
def test_no_command_prints_or_matches_a_hidden_name(workspace, command):
    assert "quokka" in workspace.run(*command, "--seat", "k").stdout
    assert "quokka" not in workspace.run(*command, "--seat", "home").output.lower()
