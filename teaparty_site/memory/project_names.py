"""Which of a seat's projects a typed name means."""

from collections.abc import Collection, Mapping, Sequence

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import name_of, note_path, suggest, word
from teaparty_site.view import Project

Titles = Mapping[Project, Sequence[str]]  # equally many for each project, the best first


def find_project(
    projects: Collection[Project], typed: str, titles: Titles | None = None
) -> Project:
    if project := project_called(projects, typed, titles):
        return project
    known = {project.id for project in projects}
    remedy = suggest(typed, known) if known else "start it with `teaparty project new`"
    raise TeaPartyError(f"no project is called {quoted(typed)}\n  help: {remedy}")


def project_called(
    projects: Collection[Project], typed: str, titles: Titles | None = None
) -> Project | None:
    """By its folder, else its id, else its folder's name, else a title, in any letter case."""
    wanted = word(note_path(typed))
    names = [(p.folder, p.id, name_of(p.folder), *(titles[p] if titles else ())) for p in projects]
    for kind in zip(*names, strict=True) if wanted else ():
        found = [p for p, its in zip(projects, kind, strict=True) if word(note_path(its)) == wanted]
        if len(found) > 1:
            folders = ", ".join(quoted(project.folder, 200) for project in found)
            raise TeaPartyError(
                f"several projects are called {quoted(typed)}\n  help: choose from {folders}"
            )
        if found:
            return found[0]
    return None
