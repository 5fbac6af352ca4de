"""The promise as statements about any workspace, each with a way to try it on many."""

import re
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import naive_model as model
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from support import Built, Town
from world_strategies import SEATS, WORDS, world_pairs, worlds
from worlds import protocol_of, readable_part, with_hidden_part

from teaparty_site.build.build import build
from teaparty_site.build.indexes import index_of
from teaparty_site.notes.document import Dialect
from teaparty_site.notes.parse import parse
from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files

MARK = re.compile(r"zq[a-z][0-9]+x")
QUERIES = (*WORDS, " ".join(WORDS))
readers = st.sampled_from(("public", *SEATS))


class Property(NamedTuple):
    check: Callable
    cases: st.SearchStrategy
    examples: int

    def run(self, shrink=True):
        @settings(
            max_examples=self.examples,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        @given(self.cases)
        def holds(case):
            self.check(*case)

        holds()


def for_all(*strategies, examples):
    return lambda check: Property(check, st.tuples(*strategies), examples)


@contextmanager
def on_disk(world):
    with TemporaryDirectory() as folder:
        yield Town(Path(folder).resolve() / "w", world.files(), policy=None)


def site_of(view):
    return Built((path, make()) for path, make in site_files(Site(view)).items())


def hits_of(town, seat, queries=QUERIES):
    index = index_of(town.root, seat)
    # A readable note's own line numbers are outside the promise.
    return [[replace(hit, line=0) for hit in index.search(query, 100)] for query in queries]


def outputs_of(world, seat):
    with on_disk(world) as town:
        view = town.view(seat)
        index_of(town.root, seat).update(view)
        return site_of(view), hits_of(town, seat)


@cache
def embed_of(file):
    return parse(f"![[/{file}]]", Dialect()).refs[0]


def differing(one, other):
    return sorted(path for path in one.keys() | other.keys() if one.get(path) != other.get(path))


@for_all(world_pairs(), readers, examples=35)
def hidden_things_change_nothing(pair, seat):
    world, donor = pair
    bare = readable_part(world, seat)
    site, hits = outputs_of(bare, seat)
    for other in (world, with_hidden_part(bare, seat, donor)):
        other_site, other_hits = outputs_of(other, seat)
        assert not (paths := differing(site, other_site)), f"the site differs: {paths}"
        assert hits == other_hits, "recall differs"


@for_all(worlds(), readers, examples=50)
def exactly_what_is_readable_is_present(world, seat):
    bare = readable_part(world, seat)
    with on_disk(world) as town:
        view = town.view(seat)
        site = site_of(view)
        index_of(town.root, seat).update(view)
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


@for_all(worlds(), examples=20)
def seats_together_equal_seats_alone(world):
    with on_disk(world) as town:
        views = town.views()
        together = {seat: site_of(views.seen_by(seat).view) for seat in world.readers}
        for seat in world.readers:
            paths = differing(together[seat], town.site(seat))
            assert not paths, f"the site of {seat} differs when built alone: {paths}"


@for_all(worlds(), readers, examples=4)
def a_whole_build_equals_a_build_of_one_seat(world, seat):
    results = []
    for seats in ((), (seat,)):
        with on_disk(world) as town:
            out = town.root.parent / "out"
            build(town.root, out, seats)
            files = (file for file in (out / seat).rglob("*") if file.is_file())
            site = {str(file.relative_to(out)): file.read_bytes() for file in files}
            results.append((site, hits_of(town, seat)))
    (site, hits), (alone, hits_alone) = results
    assert f"{seat}/index.html" in site
    assert not differing(site, alone)
    assert hits == hits_alone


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
