"""Narrow a workspace to one seat. Nothing has been resolved, counted or indexed before this."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.inferred_settings import inferred
from teaparty_site.access.page_files import page_files
from teaparty_site.access.records import facts_and_relations
from teaparty_site.access.sample import sample_verdicts
from teaparty_site.base.names import NotePath, Seat, folder_of, is_base_or_canvas
from teaparty_site.view import Attachment, Note, Scope, Settings, View
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.files import open_file
from teaparty_site.workspace.properties import EVERY_KEY
from teaparty_site.workspace.seat_settings import SeatConfig


def view_for(decisions: Decisions, seat: Seat, today: str = Settings.today) -> View:
    workspace, config = decisions.workspace, decisions.workspace.config
    notes: dict[NotePath, Note] = {}
    scopes: dict[NotePath, tuple[Scope, ...]] = {}
    readers: dict[NotePath, tuple[Seat, ...]] = {}
    for path, verdict in decisions.notes.items():
        if seat not in verdict.readers:
            continue
        notes[path] = note_for(decisions, path, seat)
        if found := scopes_of(decisions, path):
            scopes[path] = found
        if seat in verdict.owners:
            # Who gets a base or canvas depends on links in notes that its owner may not read.
            readers[path] = () if is_base_or_canvas(path) else tuple(sorted(verdict.readers))
    facts, relations = facts_and_relations(decisions.records_for(seat), notes)
    view = View(
        seat=seat,
        settings=replace(_settings(config, seat), today=today),
        notes=notes,
        attachments=_attachments(decisions, seat, set().union(*scopes.values())),
        scopes=scopes,
        facts=facts,
        relations=relations,
        projects=tuple(p.declared for p in workspace.projects if p.declared.protocol in notes),
        readers=readers,
        page_files=page_files(decisions, seat),
    )
    return _with_inferred_settings(view, config)


def view_after(view: View, decisions: Decisions, edited: Sequence[NotePath]) -> View:
    """The view once these notes' prose has changed; see `Decisions.carried_to`."""
    changed = {path: note_for(decisions, path, view.seat) for path in edited if path in view.notes}
    view = replace(view, notes={**view.notes, **changed})
    return _with_inferred_settings(view, decisions.workspace.config)


def _with_inferred_settings(view: View, config: Config) -> View:
    return view if config.has_file else replace(view, settings=inferred(view.settings, view.notes))


def every_variant(decisions: Decisions) -> Iterator[Note]:
    """Each note whole, and as each of its readers reads it."""
    for path, file in decisions.workspace.notes.items():
        yield file.without((), decisions.workspace.config.dialect, (EVERY_KEY,))
        if file.passages or file.unreleased:
            yield from (note_for(decisions, path, seat) for seat in decisions.notes[path].readers)


def note_for(decisions: Decisions, path: NotePath, seat: Seat) -> Note:
    file, hidden = decisions.workspace.notes[path], []
    for passage in file.passages:
        if seat not in decisions.passage_readers(passage, decisions.notes[path]):
            hidden.append(passage)
    config = decisions.workspace.config
    seen = config.keys_seen(seat, seat in decisions.notes[path].owners) if file.unreleased else ()
    return file.without(tuple(hidden), config.dialect, seen)


def whole_view(decisions: Decisions, today: str = Settings.today) -> View:
    """Every note and file, as no seat sees them. For findings only: never publish it."""
    workspace, dialect = decisions.workspace, decisions.workspace.config.dialect
    notes = {
        path: file.without((), dialect, (EVERY_KEY,)) for path, file in workspace.notes.items()
    }
    facts, relations = facts_and_relations(workspace.records, notes)
    attachments = {
        path: Attachment(path, None, partial(open_file, workspace.files[path]))
        for path in workspace.attachments
    }
    settings = Settings(dialect=dialect, today=today)
    return View(Seat("*"), settings, notes, attachments, facts=facts, relations=relations)


def scopes_of(decisions: Decisions, path: NotePath) -> tuple[Scope, ...]:
    verdict = decisions.notes[path]
    return _scopes(verdict.scope, not decisions.workspace.config.owners.isdisjoint(verdict.owners))


@cache
def _scopes(folder: str | None, is_workspace_owners: bool) -> tuple[Scope, ...]:
    """A note has its folder's scope. The workspace owner's notes may also use ungoverned files."""
    own = () if folder is None else (Scope(folder),)
    return (*own, Scope(None)) if is_workspace_owners else own


def _attachments(decisions: Decisions, seat: Seat, scopes: set[Scope]) -> dict[str, Attachment]:
    attachments = {}
    denies = [deny for deny in decisions.workspace.config.denies if seat in deny.seats]
    for path in decisions.workspace.attachments:
        folder = decisions.policy.of_folder(folder_of(path))
        scope = Scope(folder.scope)
        is_open = seat in folder.readers
        carried = scope in scopes and not folder.in_doubt
        if (is_open or carried) and not any(deny.matches(path) for deny in denies):
            opener = partial(open_file, decisions.workspace.files[path])
            attachments[path] = Attachment(path, None if is_open else scope, opener)
    return attachments


def _settings(config: Config, seat: Seat) -> Settings:
    own = config.seat_configs.get(seat, SeatConfig())
    return Settings(
        name=config.name,
        language=config.language,
        seat_title=own.title,
        is_plain_vault=seat == "owner" and len(config.seats) == 1 and not config.protocol_pages,
        home=own.home,
        dashboard=own.dashboard,
        badge=own.badge,
        url=own.url,
        gate=own.gate,
        dialect=config.dialect,
        protocol_pages=config.protocol_pages,
        recall_model=config.recall_model,
        sample=sample_verdicts() if config.protocol_pages else (),
        theme=config.theme,
        hosting=config.hosting._replace(root_files=config.root_files.get(seat, ())),
        order=tuple(path for path, _ in config.order),
    )
