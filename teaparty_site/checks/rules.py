"""Policy entries that match nothing, or more than was meant."""

from collections.abc import Iterator

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.names import PUBLIC, SITE_YML, fold, folder_of, folders_above, name_of
from teaparty_site.checks.suggestions import Suggestions

_INBOX = ".teaparty/inbox"


def public_inbox(views: WorkspaceViews) -> Iterator[Finding]:
    """Said even while the inbox is empty, since whatever is dropped there goes out unreviewed."""
    path = f"{_INBOX}/new.md"
    verdict = views.decisions.policy.of_path(path)
    is_read = not views.workspace.config.excluded(path)
    is_there = any(views.workspace.root.glob(".teaparty/[Ii]nbox"))
    if is_there and is_read and PUBLIC in verdict.readers and verdict.scope != _INBOX:
        message = f"this rule also publishes whatever is put in {_INBOX}/"
        remedy = f"add `{_INBOX}: {{visibility: private}}` under `folders`"
        line = next(rule.line for rule in verdict.because if rule.kind == "folder")
        yield Finding(SITE_YML, line, "public-inbox", message, remedy)


def unused_rules(views: WorkspaceViews) -> Iterator[Finding]:
    workspace, config = views.workspace, views.workspace.config
    parents = {folder_of(path) for path in workspace.files}
    folders = {above for parent in parents for above in folders_above(parent + "/")} | {""}
    folded = set(map(fold, folders))

    def unused(line: int, entry: str, typed: str) -> Finding:
        near = Suggestions([*folders, *map(name_of, folders)]).nearest(typed.strip("*/"))
        remedy = f"did you mean `{near}`?" if near else "mend its path, or remove it"
        if typed in workspace.files:
            remedy = "this is a file: put the statement in its header, or use `deny`"
        message = f"the {entry} entry {quoted(typed)} matches nothing"
        return Finding(SITE_YML, line, "unused-rule", message, remedy, about=typed)

    for path, statement in config.folders:
        if fold(path) not in folded and not (workspace.root / path).is_dir():
            yield unused(statement.line, "`folders`", path)
    for deny in config.denies:
        if not any(map(deny.matches, workspace.files)):
            yield unused(deny.line, "`deny`", deny.pattern)
