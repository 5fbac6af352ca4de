"""What we tell an author about their files: place, problem and remedy."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Level = Literal["error", "warn", "ignore"]


class Code(NamedTuple):
    level: Level
    meaning: str


# The core's own. `registry.finding_codes` adds those of the protocols.
CODES: dict[str, Code] = {
    "unclear-access": Code("error", "Who may read this is in doubt, so it is withheld."),
    "undeclared-seat": Code("warn", "A folder under `seats/` is a seat that `seats:` leaves out."),
    "mixed-access": Code("warn", "A header disagrees with itself; the narrowest reading holds."),
    "broken-link": Code("error", "No such note or file is in the whole workspace."),
    "broken-anchor": Code("error", "The note has no such heading or block."),
    "unlisted-page": Code("warn", "A link leads to an HTML file that `pages:` does not list."),
    "broken-property-link": Code("warn", "A link in a property leads to no note, file or heading."),
    "ambiguous-link": Code("warn", "Several notes match equally well; the first is used."),
    "names-hidden-note": Code(
        "warn", "A link or embed targets what some reader may not read. An error for `public`."
    ),
    "copied-passage": Code(
        "warn", "A hidden passage stands in something more widely read. An error for `public`."
    ),
    "secret": Code("error", "A token or private key that `public` or several seats read."),
    "link-moves": Code("warn", "For some seat a link reaches another note, as its own is hidden."),
    "unused-rule": Code("warn", "A `folders`, `deny` or `order` entry matches nothing."),
    "public-inbox": Code("warn", "A wider folder's rule makes `.teaparty/inbox/` public."),
    "dangling-record": Code("warn", "An end of a link record names no note, fact or subject."),
    "duplicate-fact": Code("warn", "Two facts have the same id."),
    "not-shown": Code("warn", "A script, a failing query or an unknown view, which no site shows."),
    "hidden-property": Code(
        "warn", "A query is empty for a seat only because the seat may not see a property."
    ),
    "bad-address": Code("warn", "A permalink or redirect is taken, unsafe or leads to no note."),
    "bad-table": Code("warn", "A table of lanes or of a team is malformed."),
    "dead-url": Code("error", "A built site points at a file or anchor that it lacks."),
    "site-leak": Code("error", "A built site holds something that its seat may not read."),
    "stale-file": Code("warn", "A built site differs from what the workspace gives now."),
    "bad-header": Code("warn", "A header, or a value in it, cannot be read."),
    "bad-record": Code("warn", "A row of facts or links cannot be read, and is skipped."),
    "bad-file": Code("warn", "A file cannot be read as it is, and is skipped or repaired."),
    "not-utf8": Code("warn", "A file is not Unicode, so its encoding was guessed."),
    "symbolic-link": Code("warn", "A symbolic link, which is never followed."),
    "nested-comment": Code("warn", "A comment holds another; all of the outer one is hidden."),
    "unclosed-comment": Code("warn", "A comment never closes, and hides the rest of its note."),
    "over-limit": Code("error", "A note, folder, header, row or embed is past a stated limit."),
}
QUERY_CODES = ("not-shown", "hidden-property")  # those that are found by running queries


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int
    code: str
    message: str
    help: str = ""
    level: Level | None = field(default=None, compare=False)  # set by `checks.run.with_levels`
    about: str = field(default="", repr=False)  # for a baseline; may be private, so only hashed

    def __str__(self) -> str:
        level = self.level or CODES[self.code].level
        path = self.path.replace("\n", " ")
        text = f"{path}:{self.line}: {level}[{self.code}]: {self.message}"
        return f"{text}\n  help: {self.help}" if self.help else text


class Problem(NamedTuple):
    """A finding that does not know its file yet."""

    line: int
    code: str
    message: str
    help: str = ""

    def at(self, path: str) -> Finding:
        return Finding(path, *self)


def quoted(text: object, most: int = 60) -> str:
    """A user's words inside a message: short, on one line, with no terminal control codes."""
    plain = "".join(c if c.isprintable() else " " for c in str(text)[: most + 1])
    return f"`{plain[:most]}…`" if len(plain) > most else f"`{plain}`"
