"""The words in which a header, a folder or a record says who may read it.

Spelling is forgiven, meaning never: whatever cannot be understood becomes a doubt.
"""

from typing import NamedTuple

from teaparty_site.base.data import Entry, Table, as_flag, as_list
from teaparty_site.base.findings import Problem, quoted
from teaparty_site.base.names import PUBLIC, suggest, word
from teaparty_site.notes.access_keys import (
    ACCESS_KEYS,
    PUBLIC_FLAGS,
    RIGHTS,
    VISIBILITIES,
    doubt,
    is_nearly_false,
    meant_key,
)

Names = tuple[str, ...]  # folded, and not yet checked against the workspace's seats


class Statement(NamedTuple):
    line: int = 1
    says: str = ""  # the statement in a normal spelling, for messages
    audiences: Names = ()  # one of VISIBILITIES for each part that names an audience
    never_public: bool = False
    owner: Names = ()
    read: Names = ()
    write: Names | None = None
    share: Names | None = None
    deploy: Names | None = None
    named: tuple[tuple[str, int], ...] = ()  # every seat named, with its line
    doubts: tuple[Problem, ...] = ()
    deny: Names = ()  # `public` is among them, if there are any
    warnings: tuple[Problem, ...] = ()


def read_statement(
    table: Table, rights: Names = RIGHTS, lone_owner: bool = False, publish_key: str = ""
) -> Statement | None:
    """What `table` says about access, or None if nothing.

    `owner` is a common property, so it counts only beside `visibility` or `access`, unless
    `lone_owner` is set. `publish_key` is a further key that means `publish`.
    """
    return statement_of(access_entries(table, publish_key, lone_owner), rights, publish_key)


def statement_of(entries: list[Entry], rights: Names, publish_key: str) -> Statement | None:
    """What a table's `access_entries` say, or None if it has none."""
    if not entries:
        return None
    builder = _StatementBuilder(rights, publish_key)
    for entry in entries:
        builder.add(entry)
    return builder.statement(entries[0].line)


def access_entries(table: Table, publish_key: str = "", lone_owner: bool = False) -> list[Entry]:
    entries = [
        entry
        for entry in table
        if entry.key in ACCESS_KEYS
        or entry.key.startswith("access.")
        or (entry.key in PUBLIC_FLAGS and is_nearly_false(entry))
        or (publish_key and entry.key == publish_key)
        or meant_key(entry, publish_key)
    ]
    if lone_owner or any(entry.key.startswith(("visibility", "access")) for entry in entries):
        entries += [entry for entry in table if entry.key == "owner"]
    return entries


class _StatementBuilder:
    def __init__(self, rights: Names, publish_key: str) -> None:
        self.rights = (*rights, "deny")
        self.publish_key = publish_key
        self.warnings: list[Problem] = []
        self.seen: set[str] = set()
        self.says: list[str] = []
        self.audiences: list[str] = []
        self.never_public = False
        self.lists: dict[str, Names] = {}
        self.named: list[tuple[str, int]] = []
        self.doubts: list[Problem] = []

    def add(self, entry: Entry) -> None:
        key = entry.key
        if key in self.seen:
            self.doubt(entry, f"{quoted(key)} is given twice", "keep one of them")
        self.seen.add(key)
        if known := meant_key(entry, self.publish_key):
            message = f"the key {quoted(entry.typed_key)} looks like `{known}`"
            self.doubt(entry, message, f"write `{known}: …`, or give the property another name")
        elif key == "visibility":
            self.visibility(entry)
        elif key == "access":
            self.access(entry)
        elif key in ("owner", "deny") or key.startswith("access."):
            self.seats(entry, key.removeprefix("access.").strip())
        else:
            self.flag(entry)

    def visibility(self, entry: Entry) -> None:
        value = entry.value
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        name = word(value) if isinstance(value, str) else ""
        if name in VISIBILITIES:
            self.audiences.append(name)
            self.says.append(f"visibility: {name}")
        else:
            problem = f"no visibility is called {quoted(name)}"
            if not name:
                problem = "`visibility` is not one word" if value else "`visibility` is empty"
            self.doubt(entry, problem, suggest(name, VISIBILITIES))

    def access(self, entry: Entry) -> None:
        if not isinstance(entry.value, Table):
            remedy = "indent `read: [seat]` under it, or give the property another name"
            self.doubt(entry, "`access` holds no `read`, `write`, `share` or `deny`", remedy)
            return
        for inner in entry.value:
            self.add(inner._replace(key=f"access.{inner.key}"))

    def seats(self, entry: Entry, right: str) -> None:
        items = entry.value if isinstance(entry.value, list) else [entry.value]
        if entry.key != "owner" and right not in self.rights:
            self.doubt(entry, f"`access` has no key {quoted(right)}", suggest(right, self.rights))
        elif not all(item is None or isinstance(item, str) for item in items):
            self.doubt(entry, f"`{right}` is no list of seats", f"write `{right}: [seat, seat]`")
        else:
            names = tuple(word(name) for item in items for name in as_list(item))
            self.says.append(f"{entry.key}: [{', '.join(names)}]")
            if right == "deny":
                self.deny(entry, names)
            else:
                self.lists[right] = names
                self.named += [(name, entry.line) for name in names]

    def deny(self, entry: Entry, names: Names) -> None:
        if not names:
            self.warn(entry, "`deny` names no seat", "write `deny: [seat]`, or remove the line")
        self.lists["deny"] = (*self.lists.get("deny", (PUBLIC,)), *names)
        self.named += [(name, entry.line) for name in names if name != PUBLIC]

    def flag(self, entry: Entry) -> None:
        key = "publish" if entry.key == self.publish_key else entry.key
        flag = as_flag(entry.value)
        if flag is None:
            if entry.value is not None and entry.value != "":
                self.no_flag(entry)
            return
        if flag and key in ("publish", "private"):
            self.audiences.append("public" if key == "publish" else "private")
        elif flag == (key == "draft") and key != "private":
            self.never_public = True
        self.says.append(f"{entry.key}: {str(flag).lower()}")

    def no_flag(self, entry: Entry) -> None:
        message = f"`{entry.key}` is neither true nor false"
        remedy = f"write `{entry.key}: true` or `{entry.key}: false`"
        if entry.key == "private":
            self.doubt(entry, message, remedy)
            return
        # It may be a book's publisher or a draft's number, so the seats keep the note.
        self.never_public = True
        self.says.append(message)
        self.warn(entry, message, f"{remedy}, or give the property another name")

    def warn(self, entry: Entry, problem: str, remedy: str) -> None:
        message = f"{problem}, so this is never public"
        self.warnings.append(Problem(entry.line, "bad-header", message, remedy))

    def doubt(self, entry: Entry, message: str, remedy: str) -> None:
        self.doubts.append(doubt(entry.line, message, remedy))

    def statement(self, line: int) -> Statement:
        if "read" in self.lists:
            self.audiences.append("restricted")
        return Statement(
            line=line,
            says=", ".join(self.says),
            audiences=tuple(dict.fromkeys(self.audiences)),
            never_public=self.never_public,
            owner=self.lists.get("owner", ()),
            read=self.lists.get("read", ()),
            write=self.lists.get("write"),
            share=self.lists.get("share"),
            deploy=self.lists.get("deploy"),
            named=tuple(self.named),
            doubts=tuple(self.doubts),
            deny=self.lists.get("deny", ()),
            warnings=tuple(self.warnings),
        )
