"""Find generated files, maps and memory that disagree with the protocol, as one seat sees them."""

from collections.abc import Iterator
from typing import NamedTuple

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import fold
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.projects import map_is_stale
from teaparty_site.notes.body import read_body
from teaparty_site.protocols.adapters.entry_sections import sections_of
from teaparty_site.protocols.adapters.inventory import provider_files
from teaparty_site.protocols.adapters.providers import PROVIDERS, marking
from teaparty_site.protocols.adapters.providers.homes import PACKAGE, Homes
from teaparty_site.protocols.adapters.sync import Adapters

_DRIFT = {
    "create": "it has not been generated",
    "update": "it is out of step with the protocol",
    "remove": "its source is gone",
}


class AuditIssue(NamedTuple):
    path: str
    code: str
    problem: str
    help: str
    line: int = 1


def audit(actor: ActingSeat) -> list[AuditIssue]:
    homes = Homes(actor)
    issues = [*_adapters(homes), *_projects(actor, homes), *_unmigrated_memory(homes)]
    return sorted([*issues, *_one_provider(homes)])


def _one_provider(homes: Homes) -> Iterator[AuditIssue]:
    """Rules in a provider's own files that the protocol does not hold."""
    remedy = "run `teaparty protocol migrate --yes`, and move by hand what it cannot place"
    entries = {provider.entry for provider in PROVIDERS}
    for found in provider_files(homes):
        home, path = found.home, found.item.path
        if found.item.action == "move" and found.item.target not in homes.view.notes:
            yield AuditIssue(path, "one-provider", "only one provider loads this text", remedy)
        if (inside := path.removeprefix(home.path(""))) not in entries:
            continue
        try:
            sections = sections_of(home.read(inside) or "")
        except TeaPartyError:
            continue  # reported as drift
        shared = (home.path(home.texts), PACKAGE, *(home.path(e) for e in entries - {inside}))
        texts = (n.source.text for p, n in homes.view.notes.items() if p.startswith(shared))
        known = {line for text in texts for line in _statements(text)} if sections else set()
        for section in sections:
            matters = section.gives_orders or (home.folder and section.topic)
            if matters and section.topic != "provider" and _statements(section.body) - known:
                name = f'the section "{section.heading}"' if section.heading else "the opening text"
                problem = f"only one provider sees {name}"
                yield AuditIssue(path, "one-provider", problem, remedy, section.line)


def _adapters(homes: Homes) -> Iterator[AuditIssue]:
    for home in homes.all():
        if not home.has_protocol:
            remedy = "run `teaparty protocol migrate --yes` or `teaparty project new`"
            yield AuditIssue(home.folder, "no-protocol", "this project has no protocol", remedy)
            continue
        for change in Adapters(homes, home).drift():
            problem = change.problem or _DRIFT[change.action]
            remedy = change.help or "run `teaparty protocol sync`"
            yield AuditIssue(change.path, "adapter-drift", problem, remedy, change.line)


def _projects(actor: ActingSeat, homes: Homes) -> Iterator[AuditIssue]:
    files = {fold(path): path for path in homes.decisions.workspace.files}
    for project in homes.view.projects:
        for path in project.required:
            found = files.get(fold(path)) or files.get(fold(f"{path}.md"))
            if not (found and homes.may("read", found)):
                problem = f"the required file {path} is missing"
                remedy = "write it, or take it out of `context.required`"
                yield AuditIssue(project.protocol, "missing-context", problem, remedy)
        if map_is_stale(actor, project.folder):
            problem = "the map does not match the project's files"
            remedy = f"run `teaparty project map {project.id}`"
            yield AuditIssue(f"{project.folder}/map.md", "stale-map", problem, remedy)


def _unmigrated_memory(homes: Homes) -> Iterator[AuditIssue]:
    known: set[str] | None = None
    for found in provider_files(homes):
        if not found.is_memory:
            continue
        if known is None:
            texts = [note.source.text for note in homes.view.notes.values()]
            texts += [fact.text for fact in homes.view.facts.values()]
            known = {line for text in texts for line in _statements(text)}
        if left := _statements(marking.split(found.text)[1]) - known:
            problem = f"no note or fact holds {len(left)} of its lines"
            remedy = "move them home by hand, or run `teaparty protocol migrate --yes`"
            yield AuditIssue(found.item.path, "agent-memory", problem, remedy)


def _statements(text: str) -> set[str]:
    """The words of each line, apart from headings."""
    blocks = read_body(text).tree.root.walk()
    texts = (
        block.words() for block in blocks if block.kind in ("paragraph", "fence", "row", "html")
    )
    return {fold(" ".join(line.split())) for text in texts for line in text.split("\n")} - {""}
