"""Signs that a private callout or a comment was damaged, and no longer hides what it should."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from teaparty_site.base.findings import Problem
from teaparty_site.notes.document import Source
from teaparty_site.notes.literals import in_code
from teaparty_site.notes.tree import Node, Tree

_DASH = "[-－—–]"
_NEAR_OPENER = re.compile(
    rf"(?!<!--)(?:[<＜] ?[!！]{{1,2}} ?{_DASH}|<-!-|!<--|(?<![<;!\w])!--(?=\s))"
)
_NEAR_CLOSER = re.compile(rf"{_DASH}[>＞]|→")
_WIDE_PERCENTS = re.compile("％[%％]|%％")
_LONE_CLOSER = re.compile(r"^[ \t]*-->(?=[ \t]*$)", re.MULTILINE)
_HINTS = ("％", "->", "－>", "—>", "–>", "＞", "→")
_SHORT_FENCE = re.compile(r"^[ \t>]*+(?:``|~~|[｀·'～]{3})[ \t]*$", re.MULTILINE)
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)


def unclear(line: int, message: str, remedy: str) -> Problem:
    return Problem(line, "unclear-access", message, remedy)


def damaged_comments(source: Source) -> list[Problem]:
    """What is left of comments that were mistyped, in a text whose true comments are cut."""
    text = source.text
    ends = set()
    if any(hint in text for hint in _HINTS):
        ends = {
            found.end() for mark in (_WIDE_PERCENTS, _LONE_CLOSER) for found in mark.finditer(text)
        }
        if openers := [found.end() for found in _NEAR_OPENER.finditer(text)]:
            last_closer = max((found.start() for found in _NEAR_CLOSER.finditer(text)), default=0)
            ends |= {end for end in openers if end <= last_closer}
    places = [(end, end) for end in sorted(ends)]
    problems = [
        unclear(
            source.line_at(end),
            "this looks like the mark of a comment, but hides nothing",
            "write `%% … %%` or `<!-- … -->` in ASCII; to mention a mark, put it in backticks",
        )
        for end, _ in sorted(set(places) - in_code(text, places))[:1]
    ]
    if ("%%" in text or "<!--" in text) and _SHORT_FENCE.search(text):
        from teaparty_site.notes.parse import parse  # most notes are read without the parser

        for fence in parse(text).find("fence"):
            if fence.language != "mermaid" and re.search("%%|<!--", _past_short_closer(fence)):
                problems.append(_runs_on(source.line_in_file(fence.first), "a comment"))
    return problems


def _past_short_closer(fence: Node) -> str:
    closer = _SHORT_FENCE.search(fence.text) if "info" in fence.attributes else None
    return fence.text[closer.end() :] if closer else ""


def _runs_on(line: int, what: str) -> Problem:
    return unclear(
        line,
        f"this fence is not closed properly, so {what} below it would be shown as code",
        "close the fence with the same marks that open it",
    )


def swallowed_callouts(source: Source, tree: Tree, marker: re.Pattern[str]) -> Iterator[Problem]:
    """Fences that run on over a private callout."""
    lines = source.text.split("\n")
    for fence in tree.find("fence"):
        if "info" not in fence.attributes or "raw" in fence.attributes:
            continue
        doubtful = _past_short_closer(fence) if "closed" in fence.attributes else fence.text
        # Where the closer was lost, the fence takes in the opener of the next one.
        marks = re.search("```+|~~~+", lines[fence.first - 1])
        if marks and (next_one := re.search(rf"(?m)^{marks[0]}\w", fence.text)):
            doubtful += "\n" + fence.text[: next_one.start()]
        if any(marker.match(line) for line in doubtful.split("\n")):
            yield _runs_on(source.line_in_file(fence.first), "a private callout")


def cut_short(source: Source, tree: Tree, ends: dict[Node, int]) -> Iterator[Problem]:
    """Private callouts, given with their last lines, that seem to end before their text does."""
    lines = [*source.text.split("\n"), ""]
    following = {a: b for parent in tree.root.walk() for a, b in pairwise(parent.nodes)}
    for node, last in ends.items():
        if "fenced" not in node.attributes and _ends_early(node, last, following.get(node), lines):
            yield unclear(
                source.line_in_file(node.first),
                "this private callout is empty or cut short, so the text below it is not hidden",
                "start each of its lines with `>`, blank ones too, and leave a blank line after it",
            )
    if ends and (conflict := _CONFLICT.search(source.text)):
        yield unclear(
            source.line_at(conflict.start()),
            "a merge conflict may have parted a private callout from its text",
            "resolve the conflict",
        )


def _ends_early(node: Node, last: int, after: Node | None, lines: Sequence[str]) -> bool:
    has_body = any(line.strip("> \t") for line in lines[node.first : last])
    if not has_body and not lines[node.first - 1].rpartition("[!")[2].partition("]")[2].strip(
        "+- \t"
    ):
        return True
    if after is None or after.first <= last:
        return False
    if after.first == last + 1:
        return not has_body or after.kind not in ("heading", "rule", "footnote")
    depth = lines[node.first - 1].partition("[")[0].count(">")
    if 0 < lines[last - 1].count(">") < depth:  # the marker's line has one `>` too many
        return True
    # A quotation further down is its own, unless one of the two has a loose end.
    return after.kind == "quote" and not (
        has_body and lines[last - 1].strip("> \t") and lines[after.first - 1].strip("> \t")
    )
