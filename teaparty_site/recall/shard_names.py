"""Titles and aliases, dealt into files so that the browser finds one despite a typo.

A name is filed under its beginning and under its end, and one typo cannot change both.
`web/src/search/names.ts` reads these files.
"""

import zlib
from collections.abc import Iterable

from teaparty_site.recall.tokens import RUN, normalised, unaccented

SHORT_NAME = 4  # characters; such a name is filed under one at each end, a longer one under two

Row = tuple[str, int, int]  # the name, its entry, and 1 unless it is the title


def name_files(names: Iterable[tuple[int, str]], count: int) -> list[list[Row]]:
    """`names` gives each entry's number and its names, one to a line, the title first."""
    files: list[list[Row]] = [[] for _ in range(count)]
    for entry, lines in names:
        for place, name in enumerate(lines.split("\n")):
            key = _key(name)
            width = 1 if len(key) <= SHORT_NAME else 2
            ends = (key[:width], key[-width:])
            for number in {zlib.crc32(end.encode(errors="replace")) % count for end in ends}:
                files[number].append((name, entry, min(place, 1)))
    return files


def _key(name: str) -> str:
    """Without case, accents, spaces and punctuation, unless the name is nothing else."""
    text = normalised(name)
    return unaccented("".join(map("".join, RUN.findall(text)))) or text.strip()
