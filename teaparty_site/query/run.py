"""Run a query's text. The grammars are imported late, so a vault with no query pays nothing."""

from teaparty_site.notes.document import Fence
from teaparty_site.query.outcomes import Call, Outcome, outcomes_in
from teaparty_site.query.results import Failure, Result
from teaparty_site.query.vault import Vault
from teaparty_site.query.work import QueryError


def run_fence(vault: Vault, fence: Fence, this: str, view_name: str = "") -> list[Result | Failure]:
    """`this` is the path of the note that shows it. A base gives one answer for each view."""
    answers = _answers(vault, fence, this, view_name)
    outcomes_in(vault.view)[Call(fence.language, fence.code, this, view_name)] = Outcome.of(answers)
    return answers


def _answers(vault: Vault, fence: Fence, this: str, view_name: str) -> list[Result | Failure]:
    if fence.language == "base":
        return run_base(vault, fence.code, this, view_name)
    if fence.language == "dataview":
        return [run_dataview(vault, fence.code, this)]
    if fence.language == "dataview-inline":
        return [run_inline(vault, fence.code, this)] if _is_meant_as_query(fence.code) else []
    return [Failure("scripts are never run", "write it as a Dataview query or as a base")]


def _is_meant_as_query(expression: str) -> bool:
    """Inline code such as a spreadsheet's formula also starts with `=`. It gets no answer."""
    from teaparty_site.query.dataview.parser import parse_expression

    try:
        parse_expression(expression)
    except (QueryError, RecursionError):
        return "this." in expression
    return True


def run_base(vault: Vault, text: str, this: str, view_name: str = "") -> list[Result | Failure]:
    """Every view of a base, or just the named one."""
    from teaparty_site.query.bases.views import run_views

    return run_views(vault, text, this, view_name)


def run_dataview(vault: Vault, text: str, this: str) -> Result | Failure:
    from teaparty_site.query.dataview.queries import run_query

    return run_query(vault, text, this)


def run_inline(vault: Vault, expression: str, this: str) -> Result | Failure:
    """`expression` has no `=` in front."""
    from teaparty_site.query.dataview.queries import run_expression

    return run_expression(vault, expression, this)
