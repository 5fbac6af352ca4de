"""The sites of retired seats: taking them down, and noticing those that are still up."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, SITE_YML, Seat, suggest, word
from teaparty_site.build.progress import Progress
from teaparty_site.deploy.cloudflare import ApiError, Cloudflare, Json
from teaparty_site.deploy.names import is_legal, project_name
from teaparty_site.deploy.probe import probe
from teaparty_site.deploy.projects import (
    fail_closed,
    holder,
    is_closed,
    live_deployment,
    mark_closed,
    origins,
)
from teaparty_site.deploy.publish import upload_closed_site
from teaparty_site.deploy.published import forget_site, published_sites
from teaparty_site.deploy.report import Outcome, Report
from teaparty_site.deploy.withdrawals import Ledgers
from teaparty_site.deploy.wrangler import Wrangler, find_wrangler
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.load import load_workspace


def take_down(root: Path, names: Sequence[str], dry_run: bool, progress: Progress) -> Report:
    """One project's problem does not stop the others: closing a site exposes nothing."""
    config = load_workspace(root).config
    report = Report([])
    for seat in dict.fromkeys(_retired_seat(config, name) for name in names):
        for project in _project_names(root, config, seat):
            if problem := _name_problem(config, project):
                report.problems.append(f"{seat}: {problem}")
            else:
                report.sites.append(Outcome(seat, project, None, "to be closed"))
    if dry_run or not report.sites:
        return report
    api, wrangler = Cloudflare.from_environment(), find_wrangler()
    for site in report.sites:
        progress.begin(f"Taking down the site of {site.seat}")
        site.status = "failed"
        try:
            _take_down(root, api, wrangler, site)
            forget_site(root, site.seat, site.project)
        except TeaPartyError as error:
            report.problems.append(f"{site.seat}: {error}")
    return report


def reminders(root: Path, config: Config, api: Cloudflare | None) -> Iterator[str]:
    """The retired seats that are still up. Without `api`, those that this machine deployed."""
    for seat in config.retired:
        remedy = f"\n  help: run `teaparty deploy --take-down {shlex.quote(seat)}`"
        here = {site.project for site in published_sites(root, config, seat) if site.deployed_here}
        for name in _project_names(root, config, seat):
            if _name_problem(config, name):
                continue
            maybe = f"{seat} is retired, and its site may still be up in the project {name}{remedy}"
            if api is None:
                yield from [maybe] if name in here else []
                continue
            try:
                project = api.project(name)
                if project and _is_up(api, project, seat):
                    place = [*origins(project), name][0]
                    yield f"{seat} is retired, and its site is still up at {place}{remedy}"
                else:
                    forget_site(root, seat, name)
            except ApiError:
                yield maybe


def _is_up(api: Cloudflare, project: Json, seat: Seat) -> bool:
    if word(holder(project)) != word(seat) or not live_deployment(project):
        return False
    return not is_closed(project) or len(api.deployments(project["name"])) > 1


def _retired_seat(config: Config, name: str) -> Seat:
    for seat in config.retired:
        if word(seat) == word(name):
            return seat
    if word(name) == PUBLIC:
        remedy = "to empty the public site, make its notes private and deploy with --prune-all"
    elif word(name) in map(word, config.seats):
        remedy = f"retire it first, with `teaparty seat remove {shlex.quote(name)}`"
    elif config.retired:
        remedy = suggest(name, config.retired)
    else:
        remedy = f"if it once was a seat, list it under `retired:` in {SITE_YML}"
    raise UsageError(f"{quoted(name)} is no retired seat\n  help: {remedy}")


def _project_names(root: Path, config: Config, seat: Seat) -> list[str]:
    known = (site.project for site in published_sites(root, config, seat))
    return list(dict.fromkeys([project_name(config, seat), *known]))


def _name_problem(config: Config, project: str) -> str:
    remedy = f"\n  help: check the retired seat's `pages_project` in {SITE_YML}"
    for seat in (*config.seats, PUBLIC):
        if project_name(config, seat) == project:
            return f"{seat} uses the project {project}, so it is left alone{remedy}"
    return "" if is_legal(project) else f"{quoted(project)} cannot name a Pages project{remedy}"


def _take_down(root: Path, api: Cloudflare, wrangler: Wrangler, site: Outcome) -> None:
    """The project is kept, so that no stranger can take the address that readers know."""
    project = api.project(site.project)
    if project is None or not live_deployment(project):
        site.status = "not found"
        return
    if word(whose := holder(project)) != word(site.seat):
        held = f"the site of {quoted(whose)}" if whose else "a site that teaparty did not deploy"
        raise TeaPartyError(
            f"the project {site.project} holds {held}, so it is left alone\n"
            f"  help: check the retired seat's `pages_project` in {SITE_YML}"
        )
    fail_closed(api, project)  # else Pages would serve its cache once the day's quota is spent
    if is_closed(project):
        site.deployment = (live_deployment(project) or {})["id"]
    else:
        site.deployment = upload_closed_site(wrangler, api, project)
        mark_closed(api, project, site.deployment)
    site.url = [*origins(project), ""][0]
    failures = [*_delete_the_rest(api, Ledgers(root, api, project), site)]
    for origin in origins(project):
        site.probes[origin] = answer = probe(api.base, origin)
        if answer == "open":
            failures.append(f"{origin} still serves pages\n  help: find what serves that address")
        elif answer == "unconfirmed":
            site.warnings.append(f"{origin} neither served the site nor refused it")
    if failures:
        raise TeaPartyError("\n".join(failures))
    site.status = "closed"


def _delete_the_rest(api: Cloudflare, ledgers: Ledgers, site: Outcome) -> Iterator[str]:
    """Delete every deployment but the closed one, and name each that still stands."""
    for old in api.deployments(site.project):
        if old["id"] == site.deployment:
            continue
        try:
            api.delete_deployment(site.project, old["id"])
        except ApiError as error:
            yield f"the old deployment {old['id']} still stands: {error}"
        else:
            ledgers.forget(old["id"])
            site.pruned.append(old["id"])
