"""The promise as statements about any workspace, each with a way to try it on many."""

import json
import os
import re
import shutil
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import naive_model as model
from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st
from support import Built, Town, files_in
from support import note as with_header
from world_strategies import (
    SEATS,
    WORDS,
    linking_titles,
    tangled_names,
    tangled_worlds,
    tangles,
    world_pairs,
    worlds,
)
from worlds import World, protocol_of, readable_part, with_hidden_part

from teaparty_site.access.listing import items_of
from teaparty_site.build.build import build
from teaparty_site.build.indexes import index_of
from teaparty_site.notes.document import Dialect
from teaparty_site.notes.render import document_of

MARK = re.compile(r"zq[a-z][0-9]+x")
SIDE_MARK = re.compile(r"wv[a-z][0-9]+y")  # of a property, a base or a canvas
QUERIES = (*WORDS, " ".join(WORDS))
readers = st.sampled_from(("public", *SEATS))


# Shrinking a failure builds sites for minutes on end, so it is done only when asked for.
SHRINK = bool(os.environ.get("SHRINK"))


class Property(NamedTuple):
    check: Callable
    cases: st.SearchStrategy
    examples: int

    def run(self, shrink=SHRINK, chosen_seed=None):
        """With no seed, every run tries the same cases."""

        @settings(
            max_examples=self.examples,
            derandomize=chosen_seed is None,
            database=None,
            deadline=None,
            phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        @given(self.cases)
        def holds(case):
            self.check(*case)

        (holds if chosen_seed is None else seed(chosen_seed)(holds))()


def for_all(*strategies, examples):
    return lambda check: Property(check, st.tuples(*strategies), examples)


@contextmanager
def on_disk(world):
    with TemporaryDirectory() as folder:
        yield Town(Path(folder).resolve() / "w", world.files(), policy=None)


def build_all(town):
    """Each seat's site as `teaparty build` writes it: all together, with its caches and workers."""
    folder = town.root.parent / "out"
    report = build(town.root, folder)
    return {site.seat: Built(files_in(folder / site.seat)) for site in report.sites}


def hits_of(town, seat, queries=QUERIES):
    index = index_of(town.root, seat)
    # A readable note's own line numbers are outside the promise.
    return [[replace(hit, line=0) for hit in index.search(query, 100)] for query in queries]


def made_alone(town, seat, queries=QUERIES):
    """A seat's site and recall, made in memory with no other seat's beside it."""
    index_of(town.root, seat).update(town.view(seat))
    return town.site(seat), hits_of(town, seat, queries)


@cache
def embed_of(file):
    return document_of(f"![[/{file}]]", Dialect()).refs[0]


def differing(one, other):
    return sorted(path for path in one.keys() | other.keys() if one.get(path) != other.get(path))


@for_all(world_pairs(), readers, examples=12)
def hidden_things_change_nothing(pair, chosen):
    """The second build finds the caches and the sites of the first."""
    world, donor = pair
    expected = {}
    for seat in world.readers:
        with on_disk(readable_part(world, seat)) as town:
            expected[seat] = made_alone(town, seat)
    other = with_hidden_part(readable_part(world, chosen), chosen, donor)
    with on_disk(world) as town:
        for files, seats in ((world.files(), world.readers), (other.files(), [chosen])):
            shutil.rmtree(town.root)
            town.write(files)
            sites = build_all(town)
            for seat in seats:
                site, hits = expected[seat]
                assert not (paths := differing(site, sites[seat])), f"the site differs: {paths}"
                assert hits == hits_of(town, seat), "recall differs"


@for_all(worlds(), examples=15)
def exactly_what_is_readable_is_present(world):
    with on_disk(world) as town:
        for seat, site in build_all(town).items():
            holds_exactly_the_readable_part(world, seat, site, town)
            holds_exactly_its_properties_bases_and_canvases(world, seat, site)


def holds_exactly_its_properties_bases_and_canvases(world, seat, site):
    bare = readable_part(world, seat)
    needed = set(SIDE_MARK.findall(repr([note.properties for note in bare.notes.values()])))
    text = " ".join(p.text for note in bare.notes.values() for p in note.passages)
    for path, file in bare.drawn.items():
        if model.owns_file(world, path, seat) or f"[[/{path}]]" in text:
            needed.add(file.mark)
    found = set(SIDE_MARK.findall(site.text))
    allowed = needed | {file.mark for file in bare.drawn.values()}
    assert not (missing := needed - found), f"missing from the site: {missing}"
    assert not (leaked := found - allowed), f"leaked into the site: {leaked}"


@for_all(worlds(), readers, examples=15)
def a_query_agrees_with_the_model(world, seat):
    """Its rows, their order and a sum are those of the readable notes' visible properties."""
    notes = {path: dict(note.properties) for path, note in readable_part(world, seat).notes.items()}
    rated = [[path, p["rating"], p.get("mood")] for path, p in notes.items() if "rating" in p]
    expected = sorted(rated, key=lambda row: row[1])
    base = (
        "filters: rating > 0\nviews:\n- {type: table, order: [file.path, rating, mood], "
        "sort: [{property: rating, direction: ASC}], summaries: {rating: Sum}}"
    )
    with on_disk(world) as town:
        for text in ("TABLE WITHOUT ID file.path, rating, mood WHERE rating SORT rating", base):
            table = json.loads(town.run("query", text, "--seat", seat, "--json").stdout)
            assert sorted(table["rows"]) == sorted(expected), "the rows differ"
            assert [row[1] for row in table["rows"]] == [row[1] for row in expected]
    if rated:
        assert table["summaries"][0]["value"] == sum(row[1] for row in rated)


def holds_exactly_the_readable_part(world, seat, site, town):
    bare = readable_part(world, seat)
    passages = {p.mark: path for path, note in bare.notes.items() for p in note.passages}
    facts = {record.mark for record in bare.records if not record.ends}
    for mark, path in passages.items():
        assert mark in site.body(path), f"a passage of {path} is missing"
    every = MARK.findall(repr(world))
    recalled = {m for m, hits in zip(every, hits_of(town, seat, every), strict=True) if hits}
    assert recalled == {*passages, *facts}, "recall holds too much or too little"
    needed, allowed = {*passages, *facts}, {record.mark for record in bare.records}
    needed |= {r.mark for r in bare.records if r.ends and set(r.ends) <= bare.notes.keys()}
    for path, note in bare.notes.items():
        text = " ".join(passage.text for passage in note.passages)
        for file, mark in world.attachments.items():
            if seat in model.attachment_readers(world, file, path):
                needed |= {mark} if f"![[/{file}]]" in text else set()
                allowed |= {mark} if "pic.png" in text else set()
    found = set(MARK.findall(site.text))
    assert not (missing := needed - found), f"missing from the site: {missing}"
    assert not (leaked := found - needed - allowed), f"leaked into the site: {leaked}"


@for_all(tangled_worlds(), examples=8)
def malformed_markdown_leaks_nothing(world):
    """No model says how far a tangle reaches, so this holds what is true however it is read."""
    with on_disk(world) as town:
        result = town.run("verify")
        assert result.exit_code == 0, f"the site differs: {result.output}"
        for seat, site in build_all(town).items():
            grep = town.run("grep", "zq", "--seat", seat).stdout
            found = set(MARK.findall(site.text + grep))
            for path, note in world.notes.items():
                if seat not in model.note_readers(world, path):
                    assert found.isdisjoint(MARK.findall(repr(note))), f"{seat} reads {path}"


def public_reading(title, text):
    """For one public note under `redact`: its site, the marks there or in grep, and any doubts."""
    with on_disk(World(SEATS, "k", {}, [], {}, redact=True)) as town:
        town.write({"a.md": with_header(f"visibility: public\ntitle: {json.dumps(title)}", text)})
        site, grep = town.site("public"), town.run("grep", "zq", "--seat", "public").stdout
        return site, set(MARK.findall(site.text + grep)), town.findings("unclear-access")


@for_all(tangles, tangles, examples=80)
def no_tangle_uncovers_a_private_callout(before, inside):
    assume(not re.search("\n(```|~~~)", before))  # in a fence, a marker is plain text
    callout = f"> [!private]\ntea{inside} zqp0x".replace("\n", "\n> ")
    site, shown, in_doubt = public_reading("Tea", f"zqm0x\n\ntea{before}\n\n{callout}")
    assert "zqp0x" not in shown, "the callout is shown"
    # Where the marker opens no callout, the whole note is withheld.
    assert "zqm0x" in site.text or in_doubt, "the note is withheld, and no finding says so"


@for_all(linking_titles, tangled_names(), examples=60)
def a_name_that_the_page_redacts_is_nowhere(title, text):
    """Malformed Markdown may make a link plain text. Then the page shows it, as the author sees."""
    site, shown, in_doubt = public_reading(title, f"tea{text}")
    leaked = shown - set(MARK.findall("" if in_doubt else site.body("a.md")))
    assert not leaked, f"redacted on the page, but not everywhere: {leaked}"


@for_all(worlds(), readers, examples=4)
def a_whole_build_equals_a_build_of_one_seat(world, seat):
    with on_disk(world) as town:
        site, hits = build_all(town)[seat], hits_of(town, seat)
    with on_disk(world) as town:
        build(town.root, town.root.parent / "out", [seat])
        assert not differing(site, files_in(town.root.parent / "out" / seat))
        assert hits == hits_of(town, seat)
    assert "index.html" in site


@for_all(worlds(), examples=25)
def retiring_a_seat_changes_nothing_for_the_others(world):
    before = replace(world, seats=(*world.seats, *world.retired), retired=())
    with on_disk(before) as town:
        was = town.views()
        town.write(world.files())
        now = town.views()
        assert set(now.seats) == set(world.readers)
        for seat in world.readers:
            assert items_of(now, seat) == items_of(was, seat), seat


@for_all(worlds(), examples=100)
def access_agrees_with_the_model(world):
    with on_disk(world) as town:
        views = town.views()
    decisions = views.decisions
    for path in [*world.notes, *map(protocol_of, world.projects)]:
        assert decisions.notes[path].readers == model.note_readers(world, path), path
    real = {MARK.search(r.text or r.type)[0]: verdict.readers for r, verdict in decisions.records}
    assert real == {r.mark: model.record_readers(world, r) for r in world.records}
    for seat in world.readers:
        links = views.seen_by(seat)
        for path, note in readable_part(world, seat).notes.items():
            shown = links.view.notes[path]
            assert MARK.findall(shown.source.text) == [p.mark for p in note.passages], (seat, path)
            for file in world.attachments:
                found = links.find(path, embed_of(file))
                expected = seat in model.attachment_readers(world, file, path)
                assert bool(found and found.path == file) == expected, (seat, path, file)
