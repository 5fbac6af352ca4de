"""One seat's upload, and what follows it: the probe, then a take-down or the pruning."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time

from teaparty_site.base.disk import write_atomically
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import PUBLIC
from teaparty_site.deploy.cloudflare import ApiError, Cloudflare, Json
from teaparty_site.deploy.network import origin_of
from teaparty_site.deploy.preflight import count_problems, served_files
from teaparty_site.deploy.probe import probe
from teaparty_site.deploy.projects import live_deployment, newest_deployments, origins
from teaparty_site.deploy.report import Options, Outcome
from teaparty_site.deploy.withdrawals import DeployedFiles, Ledgers, cover, withdrawn_urls
from teaparty_site.deploy.wrangler import Wrangler, upload

_NOTHING = DeployedFiles(frozenset(), {})
_CLOSED_SITE = {
    "index.html": "Closed.\n",
    "404.html": "Closed.\n",
    "_worker.js": 'export default { fetch: () => new Response("Closed.", { status: 403 }) };\n',
}


def upload_closed_site(wrangler: Wrangler, api: Cloudflare, project: Json) -> str:
    """Replace the live site by one that refuses every request, and return that deployment's id."""
    with TemporaryDirectory(prefix="teaparty-closed-") as closed:
        for name, text in _CLOSED_SITE.items():
            Path(closed, name).write_text(text)
        deployment, _ = upload(wrangler, api, Path(closed), project)
    api.await_deployment(project["name"], deployment)
    return deployment


@dataclass
class Publication:
    api: Cloudflare
    wrangler: Wrangler
    options: Options
    site: Outcome
    ledgers: Ledgers
    folder: Path
    before: DeployedFiles | None = _NOTHING
    after: DeployedFiles = _NOTHING

    @property
    def project(self) -> Json:
        return self.ledgers.project

    def prepare(self) -> list[str]:
        """Find out what is live, add blank files for withdrawn URLs, and return any problems."""
        if live := live_deployment(self.project):
            self.before = self._deployed_files(live, *origins(self.project)[:1])
        self.after = DeployedFiles(served_files(self.folder), {})
        if self.site.seat != PUBLIC:
            return []
        self.after = cover(self.folder, self.after.files, self.before or _NOTHING, time())
        write_atomically(self.folder / self.ledgers.path, self.after.ledger)
        count = len(served_files(self.folder))
        return list(count_problems(self.site, count, self.options.paid_plan))

    def publish(self) -> None:
        site = self.site
        site.status = "failed"
        # Listed first, so that pruning cannot take a deployment that someone makes meanwhile.
        pruning = self.options.prune or self.options.prune_all
        older = self.api.deployments(site.project) if pruning else []
        try:
            site.deployment, own = upload(self.wrangler, self.api, self.folder, self.project)
        except TeaPartyError as error:
            raise TeaPartyError("\n  ".join([str(error), *self._probe_after_failure()])) from None
        self.ledgers.save(site.deployment, self.after)
        site.url = [*origins(self.project), own][0]
        try:
            self.api.await_deployment(site.project, site.deployment)
        finally:  # it may be live even though the API would not say so
            self._probe([own, *origins(self.project)], needed=[own, site.url])
        site.status = "published"
        self._report_withdrawn(pruning)
        self._prune(older)

    def _deployed_files(self, deployment: Json, *also_at: str) -> DeployedFiles | None:
        addresses = filter(None, (deployment.get("url"), *also_at))
        return self.ledgers.load(deployment["id"], addresses if self.site.seat == PUBLIC else ())

    def _report_withdrawn(self, pruning: bool) -> None:
        site = self.site
        if self.before is None:
            risk = "; a withdrawn one may be served for a week" * (site.seat == PUBLIC)
            site.warnings.append(f"this machine cannot tell which pages were there before{risk}")
        site.withdrawn = withdrawn_urls(self.before or _NOTHING, self.after.files)
        if site.withdrawn and not pruning:
            site.warnings.append("old deployments still hold these; --prune deletes them")

    def _probe_after_failure(self) -> Iterator[str]:
        """Wrangler can fail after Cloudflare has taken its upload, so report what is live."""
        addresses = origins(self.project)
        try:
            now = self.api.project(self.site.project) or {}
        except ApiError:
            yield "Cloudflare does not say whether it made a deployment"
        else:
            known = {old["id"] for old in newest_deployments(self.project)}
            made = next((new for new in newest_deployments(now) if new["id"] not in known), None)
            if made is None:
                return
            self.site.deployment = made["id"]
            self.ledgers.save(made["id"], self.after)
            addresses = [origin_of(made["url"]), *addresses] if made.get("url") else addresses
            yield f"Cloudflare made the deployment {made['id']} all the same"
        try:
            self._probe(addresses, needed=addresses[:1])
        except TeaPartyError as error:
            yield str(error)

    def _probe(self, addresses: list[str], needed: list[str]) -> None:
        """A private site may answer at no address, and must refuse at those that are `needed`."""
        site, private = self.site, self.site.seat != PUBLIC
        for origin in dict.fromkeys(addresses):
            site.probes[origin] = answer = probe(self.api.base, origin)
            if private and answer == "open":
                raise TeaPartyError(
                    f"THE PRIVATE SITE ANSWERED A STRANGER at {origin}\n  {self._take_down()}"
                )
            if answer == "unconfirmed":
                site.warnings.append(f"{origin} neither served the site nor refused it")
        for origin in needed if private else ():
            if site.probes[origin] == "unconfirmed":
                raise TeaPartyError(
                    "the site is uploaded, but nothing shows that its gate is closed\n"
                    f"  help: open {origin} in a private window, and see that it refuses you"
                )

    def _take_down(self) -> str:
        site = self.site
        site.status = "exposed"
        alarm = f"IT MAY STILL BE UP: delete the project {site.project} now."
        if not site.deployment:
            return alarm
        try:
            try:
                self.api.delete_deployment(site.project, site.deployment)
            except ApiError:
                # The live one cannot be deleted, and a rollback would bring withdrawn pages back.
                upload_closed_site(self.wrangler, self.api, self.project)
                self.api.delete_deployment(site.project, site.deployment)
        except TeaPartyError as error:
            return f"{alarm}\n  {error}"
        site.status = "taken down"
        return (
            "That deployment is deleted; older ones may be as open.\n"
            "  help: find what serves that address without the gate before you deploy again"
        )

    def _prune(self, older: list[Json]) -> None:
        failures = []
        for old in older:
            try:
                held = None if self.options.prune_all else self._deployed_files(old)
                if held is None or withdrawn_urls(held, self.after.files):
                    self.api.delete_deployment(self.site.project, old["id"])
                    self.ledgers.forget(old["id"])
                    self.site.pruned.append(old["id"])
            except ApiError as error:
                failures.append(f"the old deployment {old['id']} still stands: {error}")
        if failures:
            raise TeaPartyError("\n".join(failures))
