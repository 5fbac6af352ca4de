"""The properties can fail: each leak planted here is one that a publisher easily makes."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import properties
import pytest

from teaparty_site.access import workspace_views
from teaparty_site.access.views import whole_view
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.streams import Streamed
from teaparty_site.build import rendering
from teaparty_site.graph.links import Links
from teaparty_site.query.values import Link
from teaparty_site.query.vault import File, Vault
from teaparty_site.recall.index import Index
from teaparty_site.workspace.notes import NoteFile


@pytest.fixture
def whole_of(monkeypatch):
    """The way back from a view to the whole workspace, which the product does not have."""
    wholes, seen_by = WeakKeyDictionary(), WorkspaceViews.seen_by

    def remembering(views, seat):
        links = seen_by(views, seat)
        wholes[links.view] = views.whole
        return links

    monkeypatch.setattr(WorkspaceViews, "seen_by", remembering)
    return wholes


def is_caught(by, saying):
    with pytest.raises(AssertionError, match=saying):
        by.run(shrink=False)


def test_resolving_names_in_the_whole_workspace_is_caught(monkeypatch, whole_of):
    find = Links.find

    def resolve_then_filter(links, note, ref):
        found = find(whole_of[links.view], note, ref)
        return found if found and found.path in links.view.notes else None

    def planted(links, note, ref):
        honest = find(links, note, ref)
        to_note = links.view in whole_of and honest and honest.path in links.view.notes
        return resolve_then_filter(links, note, ref) if to_note else honest

    monkeypatch.setattr(Links, "find", planted)
    is_caught(properties.hidden_things_change_nothing, "the site differs")


def test_term_statistics_of_the_whole_workspace_are_caught(monkeypatch, whole_of):
    update, search, views = Index.update, Index.search, {}

    def index_hidden_notes_too(index, view, *args, **options):
        views[index.folder] = view
        wider = replace(view, notes={**whole_of[view].view.notes, **view.notes})
        update(index, wider, *args, **options)

    def filter_the_hits(index, query, limit):
        notes = views[index.folder].notes
        return [h for h in search(index, query, limit) if h.kind == "fact" or h.path in notes]

    monkeypatch.setattr(Index, "update", index_hidden_notes_too)
    monkeypatch.setattr(Index, "search", filter_the_hits)
    is_caught(properties.hidden_things_change_nothing, "recall differs")


def test_copying_every_attachment_is_caught(monkeypatch, whole_of):
    site_files = rendering.site_files

    def with_every_attachment(site):
        every = whole_of[site.view].view.attachments
        return site_files(site) | {path: Streamed(file.open) for path, file in every.items()}

    monkeypatch.setattr(rendering, "site_files", with_every_attachment)
    is_caught(properties.hidden_things_change_nothing, "the site differs.*pic.png")
    is_caught(properties.exactly_what_is_readable_is_present, "leaked into the site")
    is_caught(properties.malformed_markdown_leaks_nothing, "the site differs")


def test_a_query_that_counts_hidden_backlinks_is_caught(monkeypatch, whole_of):
    def of_the_whole_workspace(file):
        links = whole_of.get(file.vault.view, file.vault.links)
        return [Link(file.path) for _ in links.backlinks.get(file.path, ())]

    monkeypatch.setattr(File, "backlinks", property(of_the_whole_workspace))
    is_caught(properties.hidden_things_change_nothing, "the site differs")


def test_a_query_that_sorts_and_sums_by_an_unseen_property_is_caught(monkeypatch, whole_of):
    start = Vault.__init__

    def with_every_rating(vault, links):
        start(vault, links)
        whole = whole_of.get(links.view, links).view.notes
        for path, file in vault.files.items():
            every = whole[path].properties if path in whole else ()
            file.properties.update({p.name: p.value for p in every if p.name == "rating"})

    monkeypatch.setattr(Vault, "__init__", with_every_rating)
    is_caught(properties.hidden_things_change_nothing, "the site differs")


def test_giving_every_seat_every_base_and_canvas_is_caught(monkeypatch):
    view_for = workspace_views.view_for

    def with_every_one(decisions, seat, today):
        view, whole = view_for(decisions, seat, today), whole_view(decisions).notes
        drawn = {path: note for path, note in whole.items() if not path.endswith(".md")}
        return replace(view, notes=dict(sorted((drawn | view.notes).items())))

    monkeypatch.setattr(workspace_views, "view_for", with_every_one)
    is_caught(properties.hidden_things_change_nothing, "the site differs")
    is_caught(properties.exactly_what_is_readable_is_present, "leaked into the site|too much")


def test_a_cache_shared_by_seats_is_caught(monkeypatch):
    without, cache = NoteFile.without, WeakKeyDictionary()

    def as_the_first_seat_read_it(file, hidden, *how):
        return cache.setdefault(file, without(file, hidden, *how))

    monkeypatch.setattr(NoteFile, "without", as_the_first_seat_read_it)
    is_caught(properties.hidden_things_change_nothing, "the site differs")


def test_a_callout_that_a_tangle_keeps_from_being_cut_is_caught(monkeypatch):
    without = NoteFile.without

    def confused(file, hidden, *how):
        return without(file, () if "$" in file.source.text else hidden, *how)

    monkeypatch.setattr(NoteFile, "without", confused)
    is_caught(properties.no_tangle_uncovers_a_private_callout, "the callout is shown")
