"""An entry as the short texts that each get a vector: its title, sentences and turns of talk."""

import re
from collections.abc import Iterator
from hashlib import blake2b
from typing import NamedTuple

from teaparty_site.recall.entries import IndexEntry, Section

# Lengths are in bytes, by which a Chinese character says about as much as three letters.
WHOLE_LINE = 320  # a line up to this long is one thought, such as a turn or an item of a list
SHORTEST = 50  # a sentence shorter than this says little without the next
KEY_SIZE = 16

# A line that starts in lower case goes on from the last: the paragraph was wrapped by hand.
_LINE = re.compile(r"\S(?:[^\n]|\n(?=[a-z]))*")
# The bound cuts up text that has no full stops, of which a model would read only the start.
_SENTENCE = re.compile(r"\S.{0,400}?(?:[.!?][\"”’)]*(?=\s)|[。！？；][”」）]*|$)|\S.{0,300}", re.S)
_WORD = re.compile(r"[^\W\d_]{2}")


class Sentence(NamedTuple):
    section: Section
    start: int  # in the section's text
    text: str

    @property
    def key(self) -> bytes:
        """Names its vector. It is made from the text alone, as the vector is."""
        return blake2b(self.text.encode(errors="replace"), digest_size=KEY_SIZE).digest()


def sentences_of(entry: IndexEntry) -> list[Sentence]:
    opening = entry.sections[0] if entry.sections else Section("", 1, entry.about)
    found = [
        Sentence(section, start, " ".join(section.text[start:end].split()))
        for section in (*entry.sections, opening._replace(text=entry.about))
        for start, end in _spans(section.text)
    ]
    if entry.kind == "note":
        found.append(Sentence(opening, 0, entry.title))
    return [sentence for sentence in found if _WORD.search(sentence.text)]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for line in _LINE.finditer(text):
        if _length(line[0]) <= WHOLE_LINE:
            yield line.span()
            continue
        start = None
        for sentence in _SENTENCE.finditer(text, *line.span()):
            start = sentence.start() if start is None else start
            if _length(text[start : sentence.end()]) >= SHORTEST:
                yield start, sentence.end()
                start = None
        if start is not None:
            yield start, line.end()


def _length(text: str) -> int:
    return len(text.encode(errors="replace"))
