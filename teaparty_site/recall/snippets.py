"""The stretch of a text that shows why it was found."""

import re
from collections.abc import Mapping, Sequence

from teaparty_site.recall.entries import Section
from teaparty_site.recall.passages import Passage, fold_in_place, matches
from teaparty_site.recall.query import inside_word
from teaparty_site.recall.sentences import sentence_at

WIDTH = 180  # characters
LEAD = 30  # of them before the first match, in a sentence too long to show whole
LONGEST_SENTENCE = 320  # characters of a sentence that is shown whole

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_TIME_STAMP = re.compile(r"[0-9][-0-9:./T+Z年月日]*(?: ?(?:UTC|GMT|[AaPp][Mm])\b)?")


def excerpt(
    passage: Passage, weights: Mapping[str, float], sections: Sequence[Section] = ()
) -> str:
    """Without the heading, which a hit gives anyway, unless only that shows some match.

    A bare heading or time stamp is continued with what follows it in `sections`, the entry's.
    """
    heading, _, text = passage.section
    if more := next(filter(_says_something, _continuations(passage.section, sections)), None):
        text = f"{text}\n{more.text}".lstrip("\n")
    whole, body = snippet(text, passage.start), text.removeprefix(f"{heading}\n")
    if body == text or whole.startswith("…"):
        return whole
    shorter = snippet(body, max(0, passage.start - len(heading) - 1))
    return shorter if _terms(shorter, weights) >= _terms(whole, weights) else whole


def _continuations(section: Section, sections: Sequence[Section]) -> Sequence[Section]:
    if _says_something(section):
        return ()
    if section in sections:
        return sections[sections.index(section) + 1 :]
    # A listed decision may be a heading alone, and is complete. A date among the properties is not.
    return () if section.heading and section.text == section.heading else sections


def _says_something(section: Section) -> bool:
    return any(map(str.isalpha, _TIME_STAMP.sub("", section.text.removeprefix(section.heading))))


def _terms(line: str, weights: Mapping[str, float]) -> set[str]:
    return {match.term for match in matches(fold_in_place(line), weights, line)}


def snippet(text: str, match: int) -> str:
    """One line of plain text with the sentence at a place, and what follows if there is room."""
    first, last = sentence_at(text, match, LONGEST_SENTENCE) or (match - LEAD, match)
    start = max(0, min(first, len(text) - WIDTH))
    end = min(len(text), max(last, start + WIDTH))
    start = next((at for at in range(start, match) if not inside_word(text, at)), match)
    end = next((at for at in range(end, end - 20, -1) if not inside_word(text, at)), end)
    line = " ".join(_CONTROLS.sub(" ", text[start:end]).split())
    return f"{'…' if start else ''}{line}{'…' if end < len(text) else ''}"


def highlights(line: str, weights: Mapping[str, float]) -> tuple[tuple[int, int], ...]:
    """Where the terms start and end, in code points. Stretches that touch are one."""
    spans: list[tuple[int, int]] = []
    for start, end, _ in matches(fold_in_place(line), weights, line):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return tuple(spans)
