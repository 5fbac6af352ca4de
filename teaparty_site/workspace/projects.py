"""What a project's `.teaparty/protocol.md` declares, in its header or in fenced `yaml` blocks."""

import posixpath
import re
from typing import NamedTuple

from teaparty_site.base.data import Entry, Table, as_list
from teaparty_site.base.decoding import decode
from teaparty_site.base.findings import Problem, quoted
from teaparty_site.base.names import NotePath, edit_distance, folder_of, name_of, note_path
from teaparty_site.base.yaml import YamlError, read_yaml
from teaparty_site.notes.access_keys import PROJECT_RIGHTS, doubt, misspelt
from teaparty_site.notes.body import Body
from teaparty_site.notes.bounds import excess
from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.encoding import encoding_problems
from teaparty_site.notes.header import cut_misplaced_header, split_header
from teaparty_site.notes.parse import parse
from teaparty_site.view import Project
from teaparty_site.workspace.misplaced_policy import Misplaced
from teaparty_site.workspace.records import bare_name
from teaparty_site.workspace.statement import Statement, read_statement

_POLICY_LINE = re.compile(
    r"""^[\s>{"'-]*(?:owner[_ -]?seats?\b|access["']?\s*[:：]\s*(?:\{|\n[\s>]*(?:read|write)\b)"""
    r"|access\.read)",
    re.IGNORECASE | re.MULTILINE,
)
_OWNERS_LINE = re.compile(r"^[ \t>]*owner_seats: *\[?\w", re.IGNORECASE | re.MULTILINE)
_POLICY_KEY = re.compile(r"""^[\s{"']*(?:project|access|owner)""", re.IGNORECASE | re.MULTILINE)
_LEGAL_ID = re.compile(r"[^\s./\\][^/\\\x00-\x1f]{0,99}")


class ProjectFile(NamedTuple):
    declared: Project
    statement: Statement  # with no audience where the project names no reader


def unreadable_project(protocol: NotePath, reason: str) -> ProjectFile:
    folder = folder_of(folder_of(protocol))
    problem = doubt(1, f"the project is withheld whole: {reason}", "make it a readable file")
    return ProjectFile(Project(name_of(folder), folder, protocol), Statement(doubts=(problem,)))


def withheld_folder(misplaced: Misplaced) -> ProjectFile:
    folder, path, problem, remedy = misplaced
    doubts = (doubt(1, f"{quoted(folder, 200)} is withheld whole: {problem}", remedy),)
    return ProjectFile(Project(name_of(folder), folder, NotePath(path)), Statement(doubts=doubts))


def read_project(protocol: NotePath, data: bytes) -> ProjectFile:
    decoded = decode(data)
    if any(problem.code == "unclear-access" for problem in encoding_problems(data, decoded)):
        return unreadable_project(protocol, "its protocol's encoding is in doubt")
    text = decoded.text
    header, body, problems = split_header(text)
    if excess(body):
        return unreadable_project(protocol, "its protocol is past a limit on notes")
    doubts = [problem for problem in problems if problem.code == "unclear-access"]
    if problems and _POLICY_KEY.search(text[: len(text) - len(body.text)]):
        doubts = doubts or [doubt(1, "the project's header cannot be read", "mend its YAML")]
    visible = cut_comments(body)[0]
    doubts += [p for p in cut_misplaced_header(visible, True)[1] if p.code == "unclear-access"]
    parsed = Body(visible)
    entries, unreadable = yaml_entries(parsed)
    entries = [*header, *entries]
    for code, error in unreadable:
        if _POLICY_KEY.search(code):
            message = f"the project's policy cannot be read: {error.problem}"
            doubts.append(doubt(error.line, message, "mend the YAML of this block"))
    project, policy = _policy(entries, doubts)
    statement = read_statement(policy, PROJECT_RIGHTS, lone_owner=True) or Statement()
    names_readers = statement.owner or statement.audiences
    unread = _OWNERS_LINE if policy.entries else _POLICY_LINE
    if not (names_readers or doubts) and (
        stray := unread.search(rest := _without_examples(text, parsed))
    ):
        line = rest.count("\n", 0, stray.end()) + 1
        remedy = "move it into the header, or into a ```yaml block outside any list or quotation"
        doubts.append(doubt(line, "the project's policy stands where it is not read", remedy))
    if statement.owner:
        says = statement.says.replace("owner:", "owner_seats:")
        statement = statement._replace(audiences=("restricted",), says=says)
    folder = folder_of(folder_of(protocol))
    name = project.text("id") or name_of(folder)
    if not _LEGAL_ID.fullmatch(name):
        doubts.append(doubt(1, f"{quoted(name)} cannot be a project's id", "use a plain name"))
        name = name_of(folder)
    context = next((e.value for e in entries if e.key == "context"), None)
    context = context if isinstance(context, Table) else Table()
    declared = Project(
        id=name,
        folder=folder,
        protocol=protocol,
        source_idea=_path("", project.text("source_idea")),
        required=tuple(_path(folder, item) for item in as_list(context.get("required"))),
        related=tuple(_path("", item) for item in as_list(context.get("related"))),
    )
    return ProjectFile(declared, statement._replace(doubts=(*doubts, *statement.doubts)))


def yaml_entries(body: Body) -> tuple[list[Entry], list[tuple[str, YamlError]]]:
    """The entries of a text's top-level `yaml` fences, and the fences that cannot be read."""
    entries: list[Entry] = []
    unreadable = []
    for code, line in map(body.code_of, body.fences("yaml", "yml")):
        try:
            table = read_yaml(code, line)
            if not isinstance(table, Table | None):
                raise YamlError(line, "it is not a list of `key: value` lines")
            entries += table or ()
        except YamlError as error:
            unreadable.append((code, error))
    return entries, unreadable


def _without_examples(text: str, body: Body) -> str:
    """`text` without the fences that quote a whole fence. Nobody meant those as policy."""
    examples = [
        fence
        for fence in body.tree.find("fence")
        if "info" in fence.attributes
        and any("closed" in f.attributes for f in parse(fence.text).find("fence"))
    ]
    gone = {number for fence in examples for number, _ in body.lines_of(fence)}
    return "\n".join("" if n in gone else line for n, line in enumerate(text.split("\n"), 1))


def _policy(entries: list[Entry], doubts: list[Problem]) -> tuple[Table, Table]:
    """The `project` block, and the access keys put in the words of a statement."""
    project, policy = Table(), Table()
    for entry in entries:
        if entry.key == "project" and isinstance(entry.value, Table):
            project.entries += entry.value
        elif entry.key.startswith("project."):
            project.entries.append(entry._replace(key=entry.key.removeprefix("project.")))
        elif entry.key.partition(".")[0] in ("access", "deny") or misspelt(entry.key) == "access":
            policy.entries.append(entry)
        elif entry.key == "owner_seats" or (
            isinstance(entry.value, Table) and entry.value.find("owner_seats")
        ):
            remedy = "indent `owner_seats` under `project:`"
            doubts.append(doubt(entry.line, "`owner_seats` is not under `project`", remedy))
    for entry in project:
        key = entry.key.replace("-", "_").replace(" ", "_")
        if key == "owner_seats":
            policy.entries.insert(0, entry._replace(key="owner"))
        elif key in ("owner", "owners", "access", "visibility", "private", "read") or (
            edit_distance(key[:20], "owner_seats") <= 2
        ):
            remedy = (
                "name owners in `project.owner_seats`, and readers in a top-level `access.read`"
            )
            doubts.append(doubt(entry.line, f"`project` has no key {quoted(entry.key)}", remedy))
    return project, policy


def _path(folder: str, typed: str) -> str:
    if not typed:
        return ""
    return posixpath.normpath(posixpath.join(folder, note_path(bare_name(typed))))
