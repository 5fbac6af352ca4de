"""A workspace as plain data, which the naive model reads, and the files that spell it."""

import json
import re
from dataclasses import dataclass, field, replace
from posixpath import basename, dirname, join
from typing import NamedTuple

import naive_model as model
from support import SITE_YML, jsonl

LAZY = "\0"  # starts a line that continues a callout without its `>`


class Passage(NamedTuple):
    kind: str  # plain, private, comment or html
    seats: tuple  # those that a private callout names
    mark: str  # a word that stands nowhere else
    text: str
    tail: str = ""  # malformed Markdown, after the mark


class Note(NamedTuple):
    header: dict  # access words: visibility, owner, read, publish, private, draft, deny, doubt
    shown: dict  # title, aliases, tags
    passages: tuple
    style: int = 0  # how the header is spelt
    ending: str = ""  # opens something that the note never closes
    properties: tuple = ()  # of (name, value)


class Base(NamedTuple):
    mark: str  # the name of its view
    filter: str

    def text(self):
        view = {"type": "table", "name": self.mark, "order": ["file.name", "rating", "mood", "see"]}
        view |= {"sort": [{"property": "rating", "direction": "DESC"}], "limit": 3}
        view |= {"summaries": {"rating": "Sum"}}
        cards = {"type": "cards", "name": "Cards", "order": ["file.name", "formula.n"]}
        cards |= {"groupBy": {"property": "see", "direction": "ASC"}}
        formulas = {"n": "file.backlinks.length + file.size"}
        return _yaml({"filters": self.filter, "formulas": formulas, "views": [view, cards]})


class Canvas(NamedTuple):
    mark: str  # in a text card
    comment: str  # a mark in that card's comment, or ""
    notes: tuple  # the paths on its two file cards, which an arrow joins

    def text(self):
        comment = f"\n\n%%{self.comment}%%" if self.comment else ""
        cards = [{"type": "text", "text": f"{self.mark} [[plan]]{comment}"}]
        cards += [{"type": "file", "file": path} for path in self.notes]
        box = {"y": 0, "width": 200, "height": 100}
        nodes = [card | box | {"id": f"n{n}", "x": 300 * n} for n, card in enumerate(cards)]
        arrow = {"id": "e", "fromNode": "n1", "toNode": "n2", "label": "needs"}
        return json.dumps({"nodes": nodes, "edges": [arrow]})


class Record(NamedTuple):
    words: dict
    source: str  # a note's path, or ""
    ends: tuple  # a link's
    mark: str  # in a fact's text, or a link's type
    row: dict


@dataclass(frozen=True)
class World:
    seats: tuple
    owner: str
    folders: dict
    deny: list  # of (pattern, seats)
    projects: dict  # id -> {owner, read, doubt}
    redact: bool
    notes: dict = field(default_factory=dict)
    attachments: dict = field(default_factory=dict)  # path -> its content, a mark
    records: tuple = ()
    properties: dict = field(default_factory=dict)  # a seat, or "everyone" -> names, or "*"
    hide_properties: tuple = ()
    drawn: dict = field(default_factory=dict)  # path -> a Base or a Canvas
    groups: dict = field(default_factory=dict)  # a name -> seats, retired seats and groups
    retired: tuple = ()

    @property
    def readers(self):
        return (*self.seats, "public")

    def files(self):
        files = {SITE_YML: self._site_yml(), **self.attachments}
        files |= {path: _note_text(note) for path, note in self.notes.items()}
        files |= {path: file.text() for path, file in self.drawn.items()}
        files |= {protocol_of(id): _protocol_text(id, b) for id, b in self.projects.items()}
        for name, is_link in (("facts", False), ("links", True)):
            rows = [r.row | _keys(r.words) for r in self.records if bool(r.ends) == is_link]
            files |= {f"vault/{name}.jsonl": jsonl(*rows)} if rows else {}
        return files

    def _site_yml(self):
        settings = {
            "owner": self.owner,
            "seats": {
                seat: {"properties": self.properties[seat]} if seat in self.properties else {}
                for seat in self.seats
            },
            "folders": {path: _keys(words) for path, words in self.folders.items()},
            "deny": [{"path": glob, "seats": seats} for glob, seats in self.deny],
        }
        settings |= {"groups": self.groups, "retired": self.retired}
        if "everyone" in self.properties:
            settings["properties"] = self.properties["everyone"]
        if self.hide_properties:
            settings["hide_properties"] = self.hide_properties
        return _yaml(settings | ({"unresolved_links": "redact"} if self.redact else {}))


def protocol_of(project):
    return f"projects/{project}/.teaparty/protocol.md"


def may_use(world, seat, file):
    return any(seat in model.attachment_readers(world, file, path) for path in world.notes)


def may_get(world, seat, file):
    """Whether a base or canvas is the seat's own, or a passage that it reads may bring it."""
    return model.owns_file(world, file, seat) or any(
        basename(file) in passage.text
        and seat in model.passage_readers(world, path, passage)
        and seat in model.attachment_readers(world, file, path)
        for path, note in world.notes.items()
        for passage in note.passages
    )


def seen(world, path, properties, seat):
    return tuple(p for p in properties if model.sees_property(world, path, p[0], seat))


def readable_part(world, seat):
    """The policy, and only what the model lets `seat` read."""
    notes = {
        path: note._replace(
            passages=tuple(
                p for p in note.passages if seat in model.passage_readers(world, path, p)
            ),
            ending="" if note.ending.startswith(("%%", "<!--")) else note.ending,
            properties=seen(world, path, note.properties, seat),
        )
        for path, note in world.notes.items()
        if seat in model.note_readers(world, path)
    }
    files = {f: mark for f, mark in world.attachments.items() if may_use(world, seat, f)}
    records = tuple(r for r in world.records if seat in model.record_readers(world, r))
    drawn = {
        path: file._replace(comment="") if isinstance(file, Canvas) else file
        for path, file in world.drawn.items()
        if may_get(world, seat, path)
    }
    return replace(world, notes=notes, attachments=files, records=records, drawn=drawn)


def with_hidden_part(world, seat, donor):
    """`world`, and whatever of `donor`'s content `seat` could not read in it."""
    # Beside a readable note, a hidden one is the nearest answer to the links typed there.
    beside = {join(dirname(p), basename(d)): n for p in world.notes for d, n in donor.notes.items()}
    crowd = replace(donor, notes=beside | donor.notes)
    notes = {p: n for p, n in crowd.notes.items() if seat not in model.note_readers(crowd, p)}
    spare = [p for note in donor.notes.values() for p in note.passages]
    for number, (path, note) in enumerate(world.notes.items()):
        hidden = [p for p in spare[number::3] if seat not in model.passage_readers(world, path, p)]
        others = list(donor.notes.values())[number % len(donor.notes)].properties
        unseen = [p for p in others if p not in seen(world, path, others, seat)]
        notes[path] = note._replace(
            passages=(*hidden[:1], *note.passages, *hidden[1:]),
            properties=(*unseen, *note.properties),
        )
    mixed = replace(world, notes=notes)
    files = {f: mark for f, mark in donor.attachments.items() if not may_use(mixed, seat, f)}
    rows = [r for r in donor.records if seat not in model.record_readers(mixed, r)]
    records = (*rows[::2], *reversed(world.records), *rows[1::2])
    drawn = {
        p: file for p, file in donor.drawn.items() if not may_get(mixed, seat, p)
    } | world.drawn
    return replace(mixed, attachments=files | world.attachments, records=records, drawn=drawn)


def _keys(words):
    keys = {k: v for k, v in words.items() if k not in ("read", "doubt")}
    keys |= {"access": {"read": words["read"]}} if "read" in words else {}
    return keys | words.get("doubt", {})


def _yaml(keys):
    return "".join(f"{key}: {json.dumps(v, ensure_ascii=False)}\n" for key, v in keys.items())


def _note_text(note):
    header = _yaml(_keys(note.header))
    if note.style == 1:
        header = header.upper().replace("TRUE", "yes")
    elif note.style == 2:
        header = re.sub(r'access: \{"read": (.*)\}\n', r"access.read: \1\n", header)
    header += _yaml(note.shown) + _yaml(dict(note.properties))
    body = "".join(f"{_passage_text(passage)}\n\n" for passage in note.passages) + note.ending
    text = f"---\n{header}---\n{body}" if header else body
    return "\ufeff" + text.replace("\n", "\r\n") if note.style == 3 else text


def _passage_text(passage):
    text = f"{passage.text} {passage.mark}{passage.tail}"
    if passage.kind == "private":
        seats = "|" + ", ".join(passage.seats) if passage.seats else ""
        return "\n> ".join([f"> [!private{seats}]", *text.split("\n")]).replace(f"> {LAZY}", "")
    form = {"plain": "{}", "comment": "%%\n{}\n%%", "html": "<!--\n{}\n-->"}[passage.kind]
    return form.format(text.replace(LAZY, ""))


def _protocol_text(id, block):
    project = {"id": id} | ({"owner_seats": block["owner"]} if "owner" in block else {})
    keys = {"project": project} | _keys({k: v for k, v in block.items() if k != "owner"})
    return f"# Protocol\n\n```yaml\n{_yaml(keys)}```\n"
