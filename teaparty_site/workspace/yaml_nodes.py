"""Where each part of a YAML text stands, for edits that leave the rest of the text as it was."""

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import SITE_YML

_ODD_SPACES = str.maketrans("\t\u00a0\u3000\u200b\ufeff", "     ")  # each keeps its place


class Uneditable(TeaPartyError):
    """The text has a form, such as an alias, in which one part cannot be changed alone."""

    def __init__(self) -> None:
        super().__init__(
            f"{SITE_YML}: its form does not allow this edit, so nothing was written\n"
            "  help: write out its `*aliases`, indent it with spaces, or make the change by hand"
        )


def compose(text: str) -> Node | None:
    """The text's top node, or None if it is empty. Each node knows its place in `text`."""
    try:
        top: Node | None = yaml.compose(text.translate(_ODD_SPACES), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise Uneditable from error
    return top


def is_flow(node: Node) -> bool:
    return isinstance(node, MappingNode | SequenceNode) and bool(node.flow_style)


def spans_of(node: Node) -> list[tuple[int, int]]:
    """Where each entry of a table, or each item of a list, starts and ends."""
    if isinstance(node, MappingNode):
        return [(start_of(key), max(end_of(key), end_of(value))) for key, value in node.value]
    return [(start_of(item), end_of(item)) for item in node.value]


def start_of(node: Node) -> int:
    return int(node.start_mark.index)


def end_of(node: Node) -> int:
    """Where a node's text ends. The parser ends a block only at the next key, past comments."""
    if isinstance(node, ScalarNode) or is_flow(node):
        return int(node.end_mark.index)
    return spans_of(node)[-1][1]
