"""Attachments that a site should hold and cannot."""

from collections.abc import Iterator

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.errors import AttachmentVanished
from teaparty_site.base.findings import Finding
from teaparty_site.base.streams import pieces
from teaparty_site.view import Attachment


def attachment_findings(views: WorkspaceViews) -> Iterator[Finding]:
    if not views.workspace.attachments:
        return
    from teaparty_site.site.attachments import published

    readers: dict[tuple[Attachment, bool], list[str]] = {}
    for seat in views.seats:
        links = views.seen_by(seat)
        for path in links.used_attachments:
            file = Attachment(path, None, links.view.attachments[path].open)
            readers.setdefault((file, path in links.own_attachments), []).append(seat)
    for (file, is_own), seats in readers.items():
        try:
            next(pieces(published(file, is_own)), None)
        except AttachmentVanished:
            yield vanished(file.path)
        except OSError as error:
            problem = f"it cannot be read ({error.strerror}), so no site holds it"
            yield Finding(file.path, 1, "bad-file", problem, "mend its permissions")
        except ValueError as error:
            who = ", ".join(sorted(seats))
            problem = f"its metadata cannot be removed, so it is withheld from {who}: {error}"
            remedy = "export it again, as a PNG or JPEG of ordinary size"
            yield Finding(file.path, 1, "bad-file", problem, remedy)


def vanished(path: str) -> Finding:
    problem = "it vanished while the workspace was being read, so no site holds it"
    return Finding(path, 1, "bad-file", problem, "put it back, or remove the links to it")
