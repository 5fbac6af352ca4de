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
