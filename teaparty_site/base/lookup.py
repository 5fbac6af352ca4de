"""Find the file that a typed name means, among a given set of files and no others."""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from teaparty_site.base.names import fold, folder_of, folders_above, name_of, nfc

Usable = Callable[[str], bool]


class Found(NamedTuple):
    path: str
    ties: tuple[str, ...] = ()  # others that match as well


class Lookup:
    """In order: relative to the note; from the root; the nearest suffix or name; an alias."""

    def __init__(self, paths: Iterable[str], aliases: Mapping[str, Sequence[str]]) -> None:
        ordered = sorted(paths)
        folded = fold("\0".join(ordered)).split("\0") if ordered else []  # one call is quicker
        self._by_path = _grouped(folded, ordered)
        self._by_name = _grouped([path.rpartition("/")[2] for path in folded], ordered)
        self._by_alias: dict[str, list[str]] = {}
        for path in filter(aliases.get, ordered):
            for alias in dict.fromkeys(map(fold, aliases[path])):
                self._by_alias.setdefault(alias, []).append(path)
        self._by_suffix: dict[tuple[str, int], dict[str, list[str]]] = {}
        self._nearest: dict[tuple[str, bool, Usable | None], dict[str, list[str]]] = {}

    def find(self, typed: str, folder: str = "", usable: Usable | None = None) -> Found | None:
        """`usable` filters the files. It is a cache key, so pass the same object each time."""
        target = nfc(typed).replace("\\", "/").strip()
        anchored = target.startswith(("/", "./", "../"))
        spellings = [s for s in _spellings(target) if fold(name_of(s)) in self._by_name]
        for base in ("",) if target.startswith("/") or not folder else (folder, ""):
            for spelling in spellings:
                if found := self._at(_joined(base, spelling), usable):
                    return found
        if anchored:
            return None
        for spelling in spellings:
            if found := self._near(spelling, False, folder, usable):
                return found
        if fold(target) in self._by_alias:
            return self._near(target, True, folder, usable)
        return None

    def sole(self, typed: str) -> str | None:
        """The path that a name means ("" for none), or None if that depends on the folder."""
        name = fold(typed.strip())
        if "/" in name or "\\" in name:
            return None
        plain, notes = self._by_name.get(name), self._by_name.get(f"{name}.md")
        if plain and notes:
            return None
        paths = notes or plain or self._by_alias.get(name, ())
        if len(paths) > 1 or (paths and "/.teaparty/" in paths[0].lower()):
            return None
        return paths[0] if paths else ""

    def every(self, typed: str) -> Sequence[str]:
        """Every path that a name could mean, for names that are not typed inside a note."""
        target = nfc(typed).replace("\\", "/").strip()
        for spelling in _spellings(target):
            if found := self._at(_joined("", spelling), None):
                return [found.path, *found.ties]
        for spelling in _spellings(target):
            if paths := self._ending_in(spelling):
                return paths
        return self._by_alias.get(fold(target), [])

    def _at(self, path: str, usable: Usable | None) -> Found | None:
        paths = self._by_path.get(fold(path))
        if paths and usable:
            paths = list(filter(usable, paths))
        if not paths:
            return None
        return Found(path) if path in paths else Found(paths[0], tuple(paths[1:]))

    def _ending_in(self, suffix: str) -> Sequence[str]:
        folded = fold(suffix)
        name, depth = name_of(folded), folded.count("/") + 1
        if depth == 1:
            return self._by_name.get(name, [])
        if (name, depth) not in self._by_suffix:
            groups = self._by_suffix[name, depth] = {}
            for path in self._by_name.get(name, []):
                groups.setdefault("/".join(fold(path).split("/")[-depth:]), []).append(path)
        return self._by_suffix[name, depth].get(folded, [])

    def _near(self, name: str, alias: bool, folder: str, usable: Usable | None) -> Found | None:
        key = name, alias, usable
        if key not in self._nearest:
            paths = self._by_alias[fold(name)] if alias else self._ending_in(name)
            usable_paths = filter(usable, paths) if usable else paths
            self._nearest[key] = _best_below(usable_paths, name, alias or "/" not in name)
        best = self._nearest[key]
        for exact in ("=", "~"):
            for above in folders_above(folder + "/" if folder else "/"):
                if paths := best.get(exact + above, []):
                    return Found(paths[0], tuple(paths[1:4]))
        return None


def _grouped(keys: list[str], paths: list[str]) -> Mapping[str, Sequence[str]]:
    """The paths that have each key. Most keys have one, which is kept in a tuple for speed."""
    groups: dict[str, Sequence[str]] = dict(zip(keys, zip(paths), strict=True))
    if len(groups) < len(paths):
        earlier: dict[str, list[str]] = {}
        for key, path in zip(keys, paths, strict=True):
            if groups[key][0] is not path:
                earlier.setdefault(key, []).append(path)
        groups |= {key: [*others, *groups[key]] for key, others in earlier.items()}
    return groups


def _best_below(paths: Iterable[str], name: str, bare: bool) -> dict[str, list[str]]:
    """For each folder, the shallowest of `paths` under it; exact spellings are kept apart."""
    best: dict[str, list[str]] = {}
    for path in paths:
        exact = "=" if path.endswith(name) else "~"
        # Each seat and project has its own `progress.md`: a bare name stays out of the others'.
        home = _home_of(path) if bare else ""
        depth = path.count("/")
        for above in folders_above(path):
            rivals = best.get(exact + above)
            if not rivals or depth < rivals[0].count("/"):
                best[exact + above] = [path]
            elif depth == rivals[0].count("/"):
                rivals.append(path)
            if above == home:
                break
    return best


def _home_of(path: str) -> str:
    """The seat's or project's folder whose `.teaparty/` holds `path`, else the root."""
    return next((folder_of(f) for f in folders_above(path) if fold(name_of(f)) == ".teaparty"), "")


def _spellings(target: str) -> tuple[str, ...]:
    return target, target + ".md"


def _joined(folder: str, path: str) -> str:
    joined = f"{folder}/{path}" if folder else path.lstrip("/")
    return posixpath.normpath(joined) if "./" in joined or "//" in joined else joined
