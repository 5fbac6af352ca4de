"""FROM: the notes that a query starts with, looked up in indexes that a view's queries share."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Set

from teaparty_site.base.names import fold
from teaparty_site.notes.document import REDACTED
from teaparty_site.query.dataview.operators import resolved
from teaparty_site.query.dataview.tree import Source
from teaparty_site.query.evaluator import Scope
from teaparty_site.query.vault import File, Vault

_NOTHING: Set[str] = frozenset()


def notes_from(source: Source, scope: Scope) -> list[File]:
    """In the order of their paths."""
    return [scope.vault.files[path] for path in sorted(_paths(source, scope))]


def _paths(source: Source, scope: Scope) -> Set[str]:
    found = _look_up(source, scope)
    scope.work.spend(1 + len(found))
    return found


def _look_up(source: Source, scope: Scope) -> Set[str]:
    vault = scope.vault
    parts = [_paths(part, scope) for part in source.parts]
    places = _index(vault, _places)
    everything = places.get("", _NOTHING)
    match source.kind:
        case "and":
            return parts[0] & parts[1]
        case "or":
            return parts[0] | parts[1]
        case "not":
            return everything - parts[0]
        case "tag":
            return _index(vault, _tags).get(fold(source.text), _NOTHING)
        case "path":  # a folder wins over a note of the same name
            path = source.text.strip("/")
            return places.get(path) or places.get(f"{path}.md", _NOTHING)
    link = resolved(scope, source.link)
    if not link.exists:
        is_known = source.kind == "incoming" and link.path != REDACTED
        return _index(vault, _missing).get(fold(link.path), _NOTHING) if is_known else _NOTHING
    file = vault.files[link.path]
    if source.kind == "incoming" and not file.note:
        return _index(vault, _attachments).get(file.path, _NOTHING)
    others = file.backlinks if source.kind == "incoming" else file.links
    return {other.path for other in others if other.exists and other.path in everything}


def _index(vault: Vault, keys_of: Callable[[File], Iterable[str]]) -> Mapping[str, Set[str]]:
    """For each key, the Markdown notes that have it."""
    if keys_of not in vault.memo:
        paths = defaultdict(set)
        for file in vault.files.values():
            if file.note and file.ending not in ("base", "canvas", "html", "htm"):
                for key in keys_of(file):
                    paths[key].add(file.path)
        vault.memo[keys_of] = dict(paths)
    index: Mapping[str, Set[str]] = vault.memo[keys_of]
    return index


def _with_parents(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(len(parts) + 1)]


def _places(file: File) -> list[str]:
    return _with_parents(file.path)


def _tags(file: File) -> list[str]:
    return [parent for tag in file.tags for parent in _with_parents(fold(tag))]


def _missing(file: File) -> list[str]:
    return [fold(link.path) for link in file.links if not link.exists]


def _attachments(file: File) -> list[str]:
    files = file.vault.files
    return [link.path for link in file.links if link.exists and not files[link.path].note]
