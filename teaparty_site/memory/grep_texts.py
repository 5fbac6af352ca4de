"""The lines that grep may look at: notes as the seat reads them, their shown headers, and facts."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold, folders_above, note_path
from teaparty_site.base.patterns import Matcher, matcher
from teaparty_site.graph.links import Links
from teaparty_site.memory.markdown import markdown_of, property_lines
from teaparty_site.view import Fact, Note, View

# A view keeps no place for a header value or a fact: a row's number would count hidden rows.
NO_LINE = 0
KINDS = ("note", "fact")
_FACTS_FILE = "vault/facts.jsonl"


class Text(NamedTuple):
    path: str  # a note's path, or "fact:" and an id
    kind: str  # "note" or "fact"
    lines: list[str]
    numbers: list[int]


def texts(
    view: View, paths: Sequence[str] = (), globs: Sequence[str] = (), kinds: Collection[str] = KINDS
) -> Iterator[Text]:
    """Notes by path, then facts by id. For `paths` and `globs`, facts stand in their usual file."""
    wanted = {fold(note_path(path.strip())): path for path in paths}
    notes, facts = sorted(view.notes), sorted(view.facts)
    if wanted:
        notes = [path for path in notes if not wanted.keys().isdisjoint(_places(path))]
        if wanted.keys().isdisjoint(_places(_FACTS_FILE)):
            facts = [id for id in facts if fold(f"fact:{id}") in wanted]
        known = {place for path in (*notes, _FACTS_FILE) for place in _places(path)}
        known.update(fold(f"fact:{id}") for id in facts)
        if unknown := [quoted(typed, 200) for key, typed in wanted.items() if key not in known]:
            raise UsageError(
                f"this seat reads no note or folder at {', '.join(unknown)}\n"
                "  help: give a path from the top of the workspace"
            )
    passes, links = _glob_filter(globs), Links(view)
    if "note" in kinds:
        yield from (_of_note(links, view.notes[path]) for path in notes if passes(path))
    if "fact" in kinds and passes(_FACTS_FILE):
        yield from (_of_fact(view.facts[id]) for id in facts)


def _places(path: str) -> tuple[str, ...]:
    return fold(path), *folders_above(fold(path))


def _glob_filter(globs: Sequence[str]) -> Matcher:
    """The last glob that matches decides; with none, a path passes if all of them exclude."""
    rules = []
    for glob in reversed(globs):
        try:
            rules.append((matcher(_alternatives(glob.removeprefix("!"))), glob[:1] != "!"))
        except ValueError:
            raise UsageError(
                f"{quoted(glob)} is not a glob\n  help: write it as in .gitignore, such as `*.md`"
            ) from None
    otherwise = not any(admits for _, admits in rules)
    return lambda path: next((admits for matches, admits in rules if matches(path)), otherwise)


def _alternatives(glob: str) -> list[str]:
    """`*.{md,jsonl}` as two globs."""
    head, _, rest = glob.partition("{")
    choices, closed, tail = rest.partition("}")
    if not closed:
        return [glob]
    if glob.count("{") > 8:
        raise ValueError(glob)
    tails = _alternatives(tail)
    if len(tails) * (choices.count(",") + 1) > 1000:
        raise ValueError(glob)
    return [head + choice + end for choice in choices.split(",") for end in tails]


def _of_note(links: Links, note: Note) -> Text:
    header, source = property_lines(links, note), note.source
    body = markdown_of(links, note).split("\n")
    if not body[-1]:
        body.pop()
    numbers = map(source.line_in_file, range(1, len(body) + 1))
    return Text(note.path, "note", header + body, [*[NO_LINE] * len(header), *numbers])


def _of_fact(fact: Fact) -> Text:
    about = [fact.subject, fact.date, " ".join(f"#{tag}" for tag in fact.tags)]
    if fact.superseded_by:
        about.append(f"superseded by {', '.join(fact.superseded_by)}")
    line = f"{fact.text} ({'; '.join(filter(None, about))})" if any(about) else fact.text
    return Text(f"fact:{fact.id}", "fact", [" ".join(line.split())], [NO_LINE])
