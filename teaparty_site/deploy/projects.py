"""A seat's Pages project: whose it is, and whether it can keep a site private."""

from collections.abc import Iterator

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, word
from teaparty_site.deploy.cloudflare import Cloudflare, Json
from teaparty_site.deploy.network import origin_of
from teaparty_site.deploy.report import Outcome

# A project records its seat in a variable at Cloudflare: site.yml may have changed since.
_SEAT = "TEAPARTY_SEAT"
_CLOSED = "TEAPARTY_CLOSED"  # the id of the empty deployment that took a site down
_PASSWORD = "TEAPARTY_PASSWORD"
_ENVIRONMENTS = "production", "preview"


def _settings(project: Json, environment: str) -> Json:
    return (project.get("deployment_configs") or {}).get(environment) or {}


def _variable(project: Json, name: str) -> Json:
    return (_settings(project, "production").get("env_vars") or {}).get(name) or {}


def holder(project: Json) -> str:
    """The seat that the project was made for, or "" if teaparty did not make it."""
    return _variable(project, _SEAT).get("value") or ""


def is_closed(project: Json) -> bool:
    live = live_deployment(project)
    return live is not None and _variable(project, _CLOSED).get("value") == live["id"]


def live_deployment(project: Json) -> Json | None:
    return project.get("canonical_deployment") or project.get("latest_deployment")


def newest_deployments(project: Json) -> list[Json]:
    """The last one made, which may not be live yet, and the live one."""
    return list(filter(None, map(project.get, ("latest_deployment", "canonical_deployment"))))


def origins(project: Json) -> list[str]:
    """The project's subdomain, then its custom domains."""
    hosts = project.get("subdomain"), *(project.get("domains") or ())
    return list(dict.fromkeys(origin_of(host) for host in hosts if host))


def project_problems(site: Outcome, project: Json) -> Iterator[str]:
    about = f"{site.seat}: the project {site.project}"
    whose = holder(project)
    if whose and word(whose) != word(site.seat):
        yield (
            f"{about} holds the site of {quoted(whose)}\n"
            "  help: give this seat another `pages_project` in site.yml; or, if that was its "
            f"former name, set the project's variable {_SEAT} to {site.seat}"
        )
    elif not whose and live_deployment(project):
        yield (
            f"{about} holds a site that teaparty did not deploy\n  help: choose another "
            f"`pages_project`; or, to replace that site, set its variable {_SEAT} to {site.seat}"
        )
    if site.seat != PUBLIC and _fails_open(project):
        yield (
            f"{about} has `fail_open` on, so it would skip the gate once the day's quota is spent\n"
            "  help: choose Fail closed under the project's Settings > Runtime, "
            "for both Production and Preview"
        )
    if site.gate == "password" and _variable(project, _PASSWORD).get("type") != "secret_text":
        yield (
            f"{about} has no secret {_PASSWORD}\n  help: run `wrangler pages secret put "
            f"{_PASSWORD} --project-name {site.project}`, and deploy again"
        )


def claim(api: Cloudflare, site: Outcome, project: Json | None, paid_plan: bool) -> Json:
    """Create the seat's project, or mark an empty one as the seat's."""
    wanted = {_SEAT: str(site.seat)}
    if paid_plan:
        wanted["PAGES_WRANGLER_MAJOR_VERSION"] = "4"  # Cloudflare's switch for the higher limit
    missing = {name: value for name, value in wanted.items() if not _variable(project or {}, name)}
    if project is None:
        project = api.create_project(site.project, _configs(missing, fail_open=False))
        site.created = True
    elif missing:
        project = api.configure_project(site.project, _configs(missing, _fails_open(project)))
    return project


def fail_closed(api: Cloudflare, project: Json) -> None:
    if _fails_open(project):
        api.configure_project(project["name"], _configs({}, fail_open=False))


def mark_closed(api: Cloudflare, project: Json, deployment: str) -> None:
    api.configure_project(project["name"], _configs({_CLOSED: deployment}, fail_open=False))


def _fails_open(project: Json) -> bool:
    return any(_settings(project, name).get("fail_open") is not False for name in _ENVIRONMENTS)


def _configs(variables: dict[str, str], fail_open: bool) -> Json:
    """For both environments: Cloudflare refuses a request whose `fail_open` differs in them."""
    settings: Json = {"fail_open": fail_open}
    if variables:
        settings["env_vars"] = {
            name: {"type": "plain_text", "value": value} for name, value in variables.items()
        }
    return dict.fromkeys(_ENVIRONMENTS, settings)
