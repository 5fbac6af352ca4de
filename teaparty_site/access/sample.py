"""The guide's fictional workspace, judged by the real policy. It never touches a user's own."""

from functools import cache
from pathlib import Path

from teaparty_site.access.decisions import Decisions
from teaparty_site.base.names import NotePath
from teaparty_site.view import SampleVerdict
from teaparty_site.workspace.config import read_config
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.notes import read_note
from teaparty_site.workspace.projects import read_project

POLICY = """\
owner: mei
seats: [mei, mei_work, family]
folders:
  bazaar: {visibility: shared}
deny:
  - {path: "**/gifts/**", seats: [family]}
"""
PROTOCOL = NotePath("projects/kettle/.teaparty/protocol.md")
PROJECT = "---\nproject: {owner_seats: [mei, mei_work]}\n---\n"
NOTES = {
    "projects/kettle/map.md": "",
    "seats/mei_work/review.md": "",
    "bazaar/recipes.md": "",
    "bazaar/gifts/birthday.md": "",
    "parties/essay.md": "---\nvisibility: public\n---\n",
    "parties/sketch.md": "",
    "bazaar/typo.md": "---\nvisibility: privat\n---\n",
}


@cache
def sample_verdicts() -> tuple[SampleVerdict, ...]:
    notes = {
        NotePath(path): read_note(NotePath(path), text.encode(), (), False)
        for path, text in NOTES.items()
    }
    workspace = Workspace(
        root=Path(),
        config=read_config(Path(), POLICY, ()),
        files={},
        notes=notes,
        attachments=(),
        records=(),
        projects=(read_project(PROTOCOL, PROJECT.encode()),),
        outside={},
        findings=(),
    )
    return tuple(
        SampleVerdict(
            path,
            tuple(sorted(verdict.readers)),
            tuple((rule.kind, rule.path, rule.says) for rule in verdict.because),
        )
        for path, verdict in Decisions(workspace).notes.items()
    )
