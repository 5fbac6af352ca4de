"""The words in which a header, a folder or a record says who may read it.

Spelling is forgiven, meaning never: whatever cannot be understood becomes a doubt.
"""

from typing import NamedTuple

from teaparty_site.base.data import Entry, Table, as_flag, as_list
from teaparty_site.base.findings import Problem, quoted
from teaparty_site.base.names import suggest, word
from teaparty_site.notes.access_keys import (
    ACCESS_KEYS,
    RIGHTS,
    VISIBILITIES,
    doubt,
    misspelt,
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


def read_statement(
    table: Table, rights: Names = RIGHTS, lone_owner: bool = False
) -> Statement | None:
    """What `table` says about access, or None if nothing.

    `owner` is a common property, so it counts only beside `visibility` or `access`, unless
    `lone_owner` is set.
    """
    entries = [
        entry
        for entry in table
        if entry.key in ACCESS_KEYS
        or entry.key.startswith("access.")
        or (entry.key == "published" and as_flag(entry.value) is False)
        or misspelt(entry.key)
    ]
    if lone_owner or any(entry.key.startswith(("visibility", "access")) for entry in entries):
        entries += [entry for entry in table if entry.key == "owner"]
    if not entries:
        return None
    builder = _StatementBuilder(rights)
    for entry in entries:
        builder.add(entry)
    return builder.statement(entries[0].line)


class _StatementBuilder:
    def __init__(self, rights: Names) -> None:
        self.rights = rights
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
        if known := misspelt(key):
            message = f"the key {quoted(entry.typed_key)} looks like `{known}`"
            self.doubt(entry, message, f"write `{known}: …`, or give the property another name")
        elif key == "visibility":
            self.visibility(entry)
        elif key == "access":
            self.access(entry)
        elif key == "owner" or key.startswith("access."):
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
            self.doubt(entry, "`access` holds no `read`, `write` or `share`", remedy)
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
            self.lists[right] = names
            self.named += [(name, entry.line) for name in names]
            self.says.append(f"{entry.key}: [{', '.join(names)}]")

    def flag(self, entry: Entry) -> None:
        flag = as_flag(entry.value)
        if flag is None:
            if entry.value is not None and entry.value != "":
                message = f"`{entry.key}` is neither true nor false"
                self.doubt(entry, message, f"write `{entry.key}: true` or `{entry.key}: false`")
            return
        if flag and entry.key in ("publish", "private"):
            self.audiences.append("public" if entry.key == "publish" else "private")
        elif flag == (entry.key == "draft") and entry.key != "private":
            self.never_public = True
        self.says.append(f"{entry.key}: {str(flag).lower()}")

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
        )
