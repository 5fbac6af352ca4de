"""Change the lists of one access statement: a header's, a project's or a folder's."""

from typing import Any, NamedTuple

from teaparty_site.base.data import as_list
from teaparty_site.base.names import word
from teaparty_site.notes.header import raw_header, split_header, with_header
from teaparty_site.workspace.settings_edit import Keys, YamlEditor
from teaparty_site.workspace.yaml_nodes import Uneditable

_DENY_KEYS = (("deny",), ("access.deny",), ("access", "deny"))
_READ_KEYS = (("access", "read"), ("access.read",))


class Change(NamedTuple):
    visibility: str = ""  # "" leaves it as it is
    read: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    undeny: tuple[str, ...] = ()


def changed_yaml(text: str, at: Keys, change: Change) -> str:
    """`text`, with the change made to the table that the keys `at` lead to."""
    editor = YamlEditor(text)

    def present(spellings: tuple[tuple[str, ...], ...]) -> list[Keys]:
        found: list[Keys] = [(*at, *keys) for keys in spellings if editor.has(*at, *keys)]
        return found or [(*at, *spellings[0])]

    was_restricted = editor.items(*at, "visibility") == ["restricted"]
    if change.visibility == "restricted" and not was_restricted:
        for keys in present(_READ_KEYS):  # a list beside `private` let nobody in
            for name in editor.items(*keys) if editor.has(*at, "visibility") else ():
                editor.remove_item(keys, name)
    if change.visibility and editor.has(*at, "private"):
        editor.set((*at, "private"), "false")
    # A list of readers says `restricted` by itself.
    if change.visibility and (not change.read or editor.has(*at, "visibility")):
        editor.set((*at, "visibility"), change.visibility)
    for spellings, added, removed in (
        (_READ_KEYS, change.read, change.unread),
        (_DENY_KEYS, change.deny, change.undeny),
    ):
        for name in added:
            editor.add_item(present(spellings)[0], name)
        for keys in present(spellings):
            for name in removed:
                editor.remove_item(keys, name)
    # An empty `deny` would still keep `public` out, and so would any list of readers.
    needless = [k for k in present(_DENY_KEYS) if change.undeny and not editor.items(*k)]
    for keys in needless + (present(_READ_KEYS) if change.visibility == "public" else []):
        is_alone = len(keys) > len(at) + 1 and len(editor.keys(*keys[:-1])) == 1
        editor.remove(keys[:-1] if is_alone and editor.has(*keys) else keys)
    if at and editor.has(*at) and not editor.keys(*at):
        editor.remove(at)
    return editor.text


def changed_header(text: str, change: Change) -> str:
    if split_header(text).problems:
        raise Uneditable
    raw = raw_header(text)
    if raw is None:
        lines = changed_yaml("", (), change)
        return with_header(lines, text) if lines else text
    lines = _changed_toml(raw.lines, change) if raw.is_toml else changed_yaml(raw.lines, (), change)
    return "".join(raw._replace(lines=lines))


def changed_block(text: str, line: int, change: Change) -> str:
    """`text`, with the change made to the header or fenced block of YAML that holds `line`."""
    lines = text.split("\n")
    edges = [n for n, each in enumerate(lines) if each.startswith(("```", "~~~", "---"))]
    first = max((n + 1 for n in edges if n < line - 1), default=0)
    end = min((n for n in edges if n >= line), default=0)
    if not 0 < first < end:
        raise Uneditable
    block = changed_yaml("\n".join(lines[first:end]), (), change)
    return "\n".join([*lines[:first], block, *lines[end:]])


def _changed_toml(lines: str, change: Change) -> str:
    import tomlkit

    header: Any = tomlkit.parse(lines)

    def update(table: Any, key: str, added: tuple[str, ...], removed: tuple[str, ...]) -> None:
        names = as_list(table.get(key, []))
        kept = [name for name in names if word(name) not in map(word, removed + added)]
        if added or kept != names:
            table[key] = [*kept, *added]
            if key == "deny" and not table[key]:
                del table[key]

    if change.visibility:
        header["visibility"] = change.visibility
    update(header.get("access", {}), "read", (), change.unread)
    update(header.get("access", {}), "deny", (), change.undeny)
    update(header, "deny", change.deny, change.undeny)
    return tomlkit.dumps(header)
