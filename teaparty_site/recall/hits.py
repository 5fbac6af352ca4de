"""What a search returns."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["note", "fact"]


@dataclass(frozen=True)
class Hit:
    kind: Kind
    path: str  # of a fact: its source note if the view shows one, else the file of facts
    title: str
    snippet: str  # plain text on one line
    score: float
    id: str = ""  # a fact's
    heading: str = ""  # of the note's best section
    line: int = 0  # where that section starts in the note's file; 0 for a fact
    highlights: tuple[tuple[int, int], ...] = ()  # where matches start and end in `snippet`
    date: str = ""
    superseded_by: tuple[str, ...] = ()  # the ids of the facts that replace this one
    via: str = ""  # of a graph neighbour: the path or id of the hit that led to it


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    suggestion: str | None = None  # the query, respelt in words that the seat reads
    notice: str = ""  # what kept the search by meaning from being complete
