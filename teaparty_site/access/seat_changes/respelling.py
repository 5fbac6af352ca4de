"""Put a seat's new name wherever a file names it, and change no other character.

Nothing rests on finding every place: a rename is refused unless it leaves access as it was.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator
from urllib.parse import quote, unquote

import yaml

from teaparty_site.base.names import ending_of, fold, word
from teaparty_site.notes.body import Body
from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.document import Source
from teaparty_site.notes.header import raw_header
from teaparty_site.notes.private import with_seats_respelt
from teaparty_site.workspace.identity import IDENTITY
from teaparty_site.workspace.notes import is_protocol
from teaparty_site.workspace.records import FACTS, LINKS, read_records
from teaparty_site.workspace.retractions import BY_CONTENT, content_name

# Each matches the keys that lead to a list of seats, joined by dots.
_STATEMENT = r"owner|deny|access\. ?(?:read|write|share|deploy|deny)"
_HEADER = re.compile(rf"{_STATEMENT}|acting_seat|(?:approved|started|reviewed)_by")
_PROJECT = re.compile(rf"{_STATEMENT}|project\.owner[_ -]seats")
_BINDINGS = re.compile(rf"{_STATEMENT}|bindings\.seat")
_RECORD = re.compile(rf"{_STATEMENT}|by")
_SETTINGS = re.compile(rf"owner|seats|retired|groups\..*|deny\.seats|folders\..*\.(?:{_STATEMENT})")

_LISTED = re.compile(
    r"(?:^[&!]\S+\s+)?([^\s,，、;；|\[\]\"'“”](?:[^\n,，、;；|\[\]\"'“”]*[^\s,，、;；|\[\]\"'“”])?)"
)
_JSON_TOKEN = re.compile(r'("(?:[^"\\\n]|\\.)*+")(\s*:)?|[{}]|(?<![\w.])[0-9]+(?![\w.])')
_TOML_ENTRY = re.compile(
    r"""^[ \t]*\[(?P<table>[\w. ]+)\]|(?P<key>[\w.]+)["']?[ \t]*=[ \t]*"""
    r"""(?:(?P<value>\[[^\]]*\]|"[^"\n]*"|'[^'\n]*')|\{)|\}""",
    re.MULTILINE,
)
_FOLDER = re.compile(
    r"""(?<![a-z0-9_/\\.-])(?:\.{1,2}/|\*\*/|/)*seats[/\\]"""
    r"""([^/\\\n"'`\[\]()|#,:{}<>]+)""",
    re.IGNORECASE,
)
# A link may leave out the start of a path, as in `[[ben/profile]]` and `[me](../ben/profile.md)`.
_SHORT_LINK = re.compile(r"(?:\[\[|\]\(<?|\]: +)(?:\.{1,2}/)*([^/\n\[\]()]+)/([^\n\[\]()|#>\\]+)")
_ODD_SPACES = str.maketrans("\t\u00a0\u3000", "   ")


class Respelling:
    def __init__(self, old: str, new: str, paths: Collection[str]) -> None:
        """`paths` are those of all the workspace's files."""
        self._old, self._new = word(old), new
        self._paths = {fold(path).removesuffix(".md") for path in paths}

    def settings(self, text: str) -> str:
        return self._folder_paths(self._yaml(text, _SETTINGS))

    def file(self, path: str, text: str) -> str:
        if path.lower() in (FACTS, LINKS):
            return self._records(path, text)
        if ending_of(path) == "canvas":
            return _each_json_text(text, lambda _, value: self._markdown(value))
        return self._note(path, text) if ending_of(path) == "md" else self._links(text)

    def _note(self, path: str, text: str) -> str:
        keys = _BINDINGS if fold(path) == IDENTITY else _PROJECT if is_protocol(path) else _HEADER
        head, body = "", text
        if raw := raw_header(text):
            lines = (self._toml if raw.is_toml else self._yaml)(raw.lines, keys)
            head, body = raw.opening + lines + raw.closing, raw.body
        if keys is not _HEADER:
            body = self._fences(body, keys)
        return self._links(head) + self._markdown(body)

    def _fences(self, text: str, keys: re.Pattern[str]) -> str:
        body = Body(cut_comments(Source(text))[0])
        lines = text.split("\n")
        for code, line in map(body.code_of, body.fences("yaml", "yml")):
            pairs = zip(code.split("\n"), self._yaml(code, keys).split("\n"), strict=True)
            for index, (was, now) in enumerate(pairs, line - 1):
                if was != now:
                    lines[index] = lines[index].replace(was, now)
        return "\n".join(lines)

    def _markdown(self, text: str) -> str:
        return self._links(with_seats_respelt(text, self._names))

    def _names(self, listed: str) -> str:
        return _replace_group(_LISTED, listed, lambda found: word(found[1]) == self._old, self._new)

    def _links(self, text: str) -> str:
        text = self._folder_paths(text)
        return _replace_group(_SHORT_LINK, text, self._leads_into_folder, self._new)

    def _folder_paths(self, text: str) -> str:
        return _replace_group(
            _FOLDER, text, lambda found: word(unquote(found[1])) == self._old, self._new
        )

    def _leads_into_folder(self, link: re.Match[str]) -> bool:
        if word(unquote(link[1])) != self._old:
            return False
        end = fold(unquote(f"{link[1]}/{link[2]}")).strip().removesuffix(".md")
        return f"seats/{end}" in self._paths and end not in self._paths

    def _yaml(self, text: str, keys: re.Pattern[str]) -> str:
        try:
            top = yaml.compose(text.translate(_ODD_SPACES), yaml.BaseLoader)
            places = set(_seat_lists(top, "", keys, set()))
        except (yaml.YAMLError, RecursionError):
            return text  # the workspace drops such a header too
        for start, end in sorted(places, reverse=True):
            text = text[:start] + self._names(text[start:end]) + text[end:]
        return text

    def _toml(self, text: str, keys: re.Pattern[str]) -> str:
        above: list[str] = []

        def respelt(found: re.Match[str]) -> str:
            if found["table"]:
                above[:] = [word(found["table"])]
            elif not found["key"]:
                del above[-1:]
            elif not found["value"]:
                above.append(word(found["key"]))
            elif keys.fullmatch(".".join([*above, word(found["key"])])):
                return found[0].removesuffix(found["value"]) + self._names(found["value"])
            return found[0]

        return _TOML_ENTRY.sub(respelt, text)

    def _records(self, path: str, text: str) -> str:
        """A retraction may name its row by a digest that covers the row's readers and source."""
        edited = _each_json_text(
            text,
            lambda keys, value: (self._names if _RECORD.fullmatch(keys) else self._links)(value),
        )
        if edited == text or BY_CONTENT not in text:
            return edited
        digests: dict[str, str] = {}
        for redact in (False, True):
            was, now = (read_records(path, t.encode(), redact)[0] for t in (text, edited))
            digests |= zip(map(content_name, was), map(content_name, now), strict=True)
        return re.sub(rf"{BY_CONTENT}\w+", lambda found: digests.get(found[0], found[0]), edited)


def _replace_group(
    pattern: re.Pattern[str], text: str, is_meant: Callable[[re.Match[str]], bool], new: str
) -> str:
    """Put `new` for the first group of each match that is meant."""

    def respelt(found: re.Match[str]) -> str:
        if not is_meant(found):
            return found[0]
        is_address = "%" in found[1] or (
            " " in new and "](" in text[max(found.start() - 2, 0) : found.start(1)]
        )
        start, end = found.start(1), found.start(1) + len(found[1].rstrip())
        name = quote(new) if is_address else new
        return text[found.start() : start] + name + text[end : found.end()]

    return pattern.sub(respelt, text)


def _seat_lists(
    node: yaml.Node | None, above: str, keys: re.Pattern[str], seen: set[tuple[int, str]]
) -> Iterator[tuple[int, int]]:
    """Where each value that names seats starts and ends."""
    if (id(node), above) in seen or above.count(".") > 12:  # aliases can repeat without end
        return
    seen.add((id(node), above))
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _seat_lists(item, above, keys, seen)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            if above == "seats":  # the keys of this table are the seats
                yield from _seat_lists(key, above, keys, seen)
            if isinstance(key.value, str):
                inner = above if key.value == "<<" else f"{above}.{word(key.value)}".lstrip(".")
                yield from _seat_lists(value, inner, keys, seen)
    elif node and keys.fullmatch(above):
        yield node.start_mark.index, node.end_mark.index


def _each_json_text(text: str, change: Callable[[str, str], str]) -> str:
    """Pass each text in JSON to `change`, with the keys that lead to it joined by dots."""
    keys: list[str] = []

    def respelt(found: re.Match[str]) -> str:
        token = found[0]
        if token == "{":
            # An object that opens a line is a new row, even after a row that was cut short.
            keys[:] = [""] if text[found.start() - 1] == "\n" else [*keys, ""]
        elif token == "}":
            del keys[-1:]
        else:
            try:
                value = str(json.loads(found[1] or token, strict=False))
            except ValueError:
                return token
            if found[2]:
                keys[-1:] = [word(value)]
            elif (changed := change(".".join(keys), value)) != value:
                return json.dumps(changed, ensure_ascii="\\u" in token)
        return token

    return _JSON_TOKEN.sub(respelt, text)
