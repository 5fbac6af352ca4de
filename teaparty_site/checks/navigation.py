"""Entries of `order:` and values of `translation_of` that lead nowhere."""

from collections.abc import Iterator

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.lookup import Lookup
from teaparty_site.base.names import SITE_YML, fold, folder_of, folders_above
from teaparty_site.checks.suggestions import Suggestions


def unused_order(views: WorkspaceViews) -> Iterator[Finding]:
    if not (order := views.workspace.config.order):
        return
    files = views.workspace.files
    paths = {*files, *(above for path in files for above in folders_above(path))}
    known = {fold(path).removesuffix(".md") for path in paths}
    lookup, suggestions = Lookup(paths, {}), Suggestions(sorted(paths))
    for typed, line in order:
        if fold(typed).removesuffix(".md") not in known:
            near = found.path if (found := lookup.find(typed)) else suggestions.nearest(typed)
            remedy = f"did you mean `{near}`?" if near else "give its whole path, or remove it"
            message = f"the `order` entry {quoted(typed)} matches nothing"
            yield Finding(SITE_YML, line, "unused-rule", message, remedy, about=typed)


def translation_findings(views: WorkspaceViews) -> Iterator[Finding]:
    notes, default = views.workspace.notes, views.workspace.config.language
    translations = [note for note in notes.values() if note.shown.translation_of]
    if not translations:
        return
    lookup = Lookup(notes, {path: note.shown.aliases for path, note in notes.items()})
    languages = {str(path): note.shown.lang or default for path, note in notes.items()}
    for note in translations:
        typed = note.shown.translation_of
        line = next((p.line for p in note.properties if p.key.startswith("translation")), 1)
        found = lookup.find(typed, folder_of(note.path))
        if not found or found.path == note.path:
            message = f"`translation_of` names {quoted(typed)}, which is no other note"
            remedy = "give the original's path from the workspace's root"
            yield Finding(note.path, line, "broken-property-link", message, remedy, about=typed)
        elif languages[found.path] == languages[note.path]:
            message = f"this note and its original are both in `{languages[note.path]}`"
            remedy = "give each its own `lang`, such as `lang: zh`"
            yield Finding(note.path, line, "bad-header", message, remedy, about=typed)
