"""What `teaparty init --site-only` says."""

import shlex
from collections import defaultdict
from collections.abc import Iterator

from teaparty_site.base.names import SITE_YML
from teaparty_site.memory.moving_in.set_up import SiteSetUp

_NAMED = 3  # notes of a folder; a folder with more is counted


def report(done: SiteSetUp) -> Iterator[str]:
    root = shlex.quote(done.root)
    verb = "Wrote" if done.created else "Changed" if done.changed else "Kept"
    source = f", from the settings of {done.found}" if done.found and done.created else ""
    yield f"{verb} {SITE_YML} in {done.root}{source}."
    if done.already_public:
        cause = " by their own headers" if done.created else ""
        yield f"Public already{cause}: {len(done.already_public)} of {done.notes} notes."
        yield from _by_folder(done.already_public)
    if done.would_be_public:
        state = "Now public" if done.published else "Would become public"
        yield f"{state}: {len(done.would_be_public)} of {done.notes} notes."
        yield from _by_folder(done.would_be_public)
    if done.attachments:
        yield f"Attachments that go with them: {len(done.attachments)}. --json lists every file."
    if not (done.already_public or done.would_be_public):
        yield "No note is public. To publish one, put `publish: true` in its header."
    yield from (f"note: {notice}" for notice in done.notices)
    if done.would_be_public and not done.published:
        yield f"Nothing was made public. To agree: teaparty init {root} --site-only --publish"
    yield f"To see the site: teaparty serve -w {root}"


def _by_folder(paths: list[str]) -> Iterator[str]:
    folders = defaultdict(list)
    for path in paths:
        folders[path.partition("/")[0]].append(path)
    for folder, notes in folders.items():
        if len(notes) > _NAMED:
            yield f"  {folder}/ ({len(notes)} notes)"
        else:
            yield from (f"  {path}" for path in notes)
