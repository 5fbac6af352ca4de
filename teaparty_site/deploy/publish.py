"""One seat's upload, and what follows it: the probe, then a take-down or the pruning."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import PUBLIC
from teaparty_site.deploy.cloudflare import ApiError, Cloudflare, Json
from teaparty_site.deploy.preflight import CONTROL_FILES, count_problems, file_sizes
from teaparty_site.deploy.probe import probe
from teaparty_site.deploy.projects import live_deployment, origins
from teaparty_site.deploy.report import Options, Outcome
from teaparty_site.deploy.withdrawals import Holdings, cover, holdings, withdrawn_urls
from teaparty_site.deploy.wrangler import upload

_NOTHING = Holdings(frozenset(), {})
_CLOSED_SITE = {
    "index.html": "Closed.\n",
    "404.html": "Closed.\n",
    "_worker.js": 'export default { fetch: () => new Response("Closed.", { status: 403 }) };\n',
}


@dataclass
class Publication:
    api: Cloudflare
    wrangler: str
    options: Options
    site: Outcome
    project: Json
    folder: Path
    files: frozenset[str]
    before: Holdings | None = _NOTHING

    def prepare(self) -> list[str]:
        """Learn what is live and cover what is withdrawn. Gives the problems."""
        if live := live_deployment(self.project):
            self.before = self._holdings(live, *origins(self.project)[:1])
        if self.site.seat != PUBLIC:
            return []
        cover(self.folder, self.project, self.files, self.before or _NOTHING, time())
        count = len(file_sizes(self.folder).keys() - CONTROL_FILES)
        return list(count_problems(self.site, count, self.options.paid_plan))

    def publish(self) -> None:
        site = self.site
        site.status = "failed"
        # Listed first, so that pruning cannot take a deployment that someone makes meanwhile.
        pruning = self.options.prune or self.options.prune_all
        older = self.api.deployments(site.project) if pruning else []
        site.deployment, own = self._upload(self.folder)
        site.url = [*origins(self.project), own][0]
        try:
            self.api.await_deployment(site.project, site.deployment)
        finally:  # it may be live even though the API would not say so
            self._probe(own)
        site.status = "published"
        if self.before is None:
            risk = "; a withdrawn one may be served for a week" * (site.seat == PUBLIC)
            site.warnings.append(f"Cloudflare did not tell which pages were there before{risk}")
        site.withdrawn = withdrawn_urls(self.before or _NOTHING, self.files)
        if site.withdrawn and not pruning:
            site.warnings.append("old deployments still hold these; --prune deletes them")
        self._prune(older)

    def _upload(self, folder: Path) -> tuple[str, str]:
        branch = self.project.get("production_branch") or "main"
        return upload(self.wrangler, self.api, folder, self.site.project, branch)

    def _holdings(self, deployment: Json, *also_at: str) -> Holdings | None:
        addresses = filter(None, (deployment.get("url"), *also_at))
        ledger_at = addresses if self.site.seat == PUBLIC else ()
        return holdings(self.api, self.project, deployment["id"], ledger_at)

    def _probe(self, own: str) -> None:
        site, private = self.site, self.site.seat != PUBLIC
        for origin in dict.fromkeys([own, *origins(self.project)]):
            site.probes[origin] = answer = probe(self.api.base, origin)
            if private and answer == "open":
                raise TeaPartyError(
                    f"THE PRIVATE SITE ANSWERED A STRANGER at {origin}\n  {self._take_down()}"
                )
            if answer == "unconfirmed":
                site.warnings.append(f"{origin} neither served the site nor refused it")
        if private and "unconfirmed" in (site.probes[own], site.probes[site.url]):
            raise TeaPartyError(
                "the site is uploaded, but nothing shows that its gate is closed\n"
                f"  help: open {own} in a private window, and see that it refuses you"
            )

    def _take_down(self) -> str:
        site = self.site
        site.status = "exposed"
        try:
            try:
                self.api.delete_deployment(site.project, site.deployment)
            except ApiError:
                # The live one cannot be deleted, and a rollback would bring withdrawn pages back.
                with TemporaryDirectory(prefix="teaparty-closed-") as closed:
                    for name, text in _CLOSED_SITE.items():
                        Path(closed, name).write_text(text)
                    self.api.await_deployment(site.project, self._upload(Path(closed))[0])
                self.api.delete_deployment(site.project, site.deployment)
        except TeaPartyError as error:
            return f"IT MAY STILL BE UP: delete the project {site.project} now.\n  {error}"
        site.status = "taken down"
        return (
            "That deployment is deleted; older ones may be as open.\n"
            "  help: find what serves that address without the gate before you deploy again"
        )

    def _prune(self, older: list[Json]) -> None:
        failures = []
        for old in older:
            try:
                held = None if self.options.prune_all else self._holdings(old)
                if held is None or withdrawn_urls(held, self.files):
                    self.api.delete_deployment(self.site.project, old["id"])
                    self.site.pruned.append(old["id"])
            except ApiError as error:
                failures.append(f"the old deployment {old['id']} still stands: {error}")
        if failures:
            raise TeaPartyError("\n".join(failures))
