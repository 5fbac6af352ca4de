"""The part of Cloudflare's REST API that a deploy needs."""

import json
import os
import re
from dataclasses import dataclass, field
from itertools import count
from time import sleep
from typing import Any
from urllib.parse import quote

from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.deploy.network import Reply, is_loopback, send

Json = dict[str, Any]

_LIVE = "https://api.cloudflare.com/client/v4"
_NO_SUCH_PROJECT = 8000007
_POLLS = 30
_JWT = re.compile(r"eyJ[\w=+/-]+\.[\w=+/-]+\.[\w=+/-]*")


class ApiError(TeaPartyError):
    def __init__(self, message: str, codes: tuple[object, ...] = ()) -> None:
        super().__init__(message)
        self.codes = codes


@dataclass(frozen=True)
class Cloudflare:
    base: str
    account: str
    token: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Cloudflare":
        names = "CLOUDFLARE_ACCOUNT_ID", "CLOUDFLARE_API_TOKEN"
        given = {name: os.environ.get(name, "").strip() for name in names}
        if bad := [name for name, value in given.items() if not re.fullmatch("[!-~]+", value)]:
            raise UsageError(
                f"{' and '.join(bad)} must be set, with no spaces inside\n"
                "  help: the token needs the right to edit Cloudflare Pages; --dry-run needs none"
            )
        base = os.environ.get("CLOUDFLARE_API_BASE_URL", "").strip().rstrip("/") or _LIVE
        if not (base.startswith("https://") or (base.startswith("http://") and is_loopback(base))):
            raise UsageError(
                "CLOUDFLARE_API_BASE_URL would carry the token unencrypted\n"
                "  help: give an https:// address, or one on loopback"
            )
        return cls(base, *given.values())

    def redact(self, text: str) -> str:
        """`text` without the API token, or the upload token that wrangler obtains with it."""
        return _JWT.sub("[token]", text.replace(self.token, "[token]"))

    def project(self, name: str) -> Json | None:
        try:
            return self._object("GET", f"/{name}")
        except ApiError as error:
            if _NO_SUCH_PROJECT in error.codes:
                return None
            raise

    def create_project(self, name: str, configs: Json) -> Json:
        body = {"name": name, "production_branch": "main", "deployment_configs": configs}
        try:
            return self._object("POST", "", body)
        except ApiError:
            if made := self.project(name):  # an earlier try made it, but its reply was lost
                return made
            raise

    def configure_project(self, name: str, configs: Json) -> Json:
        return self._object("PATCH", f"/{name}", {"deployment_configs": configs})

    def deployment(self, project: str, id: str) -> Json:
        return self._object("GET", f"/{project}/deployments/{quote(id, safe='')}")

    def await_deployment(self, project: str, id: str) -> None:
        """Wrangler exits 0 even when it has not seen the deployment go live."""
        for _ in range(_POLLS):
            stage = self.deployment(project, id).get("latest_stage") or {}
            if (stage.get("name"), stage.get("status")) == ("deploy", "success"):
                return
            if stage.get("status") in ("failure", "canceled"):
                break
            sleep(2)
        raise ApiError(f"the deployment {id} did not go live\n  help: see its log at Cloudflare")

    def deployments(self, project: str) -> list[Json]:
        found: dict[str, Json] = {}
        for page in count(1):
            answer = self._call("GET", f"/{project}/deployments?page={page}&per_page=25")
            before = len(found)
            found.update((item["id"], item) for item in answer.get("result") or ())
            if len(found) == before or page == (answer.get("result_info") or {}).get("total_pages"):
                break
        return list(found.values())

    def delete_deployment(self, project: str, id: str) -> None:
        self._call("DELETE", f"/{project}/deployments/{quote(id, safe='')}?force=true")

    def _object(self, method: str, path: str, body: Json | None = None) -> Json:
        result = self._call(method, path, body).get("result")
        if not isinstance(result, dict):
            raise ApiError(f"Cloudflare gave no result for {method} projects{path}")
        return result

    def _call(self, method: str, path: str, body: Json | None = None) -> Json:
        url = f"{self.base}/accounts/{quote(self.account, safe='')}/pages/projects{path}"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        reply = send(method, url, headers, json.dumps(body).encode() if body else None, retry=True)
        try:
            answer = json.loads(reply.body)
        except ValueError:
            answer = None
        answer = answer if isinstance(answer, dict) else {}
        if 200 <= reply.status < 300 and answer.get("success"):
            return answer
        errors = [error for error in answer.get("errors") or () if isinstance(error, dict)]
        said = "".join(f"; {error.get('message')} ({error.get('code')})" for error in errors)
        status = f"HTTP {reply.status}" if reply.status else reply.body.decode()
        message = f"{method} projects{path} failed: {status}{said}\n  help: {_remedy(reply)}"
        raise ApiError(self.redact(message), tuple(error.get("code") for error in errors))


def _remedy(reply: Reply) -> str:
    if reply.status in (401, 403):
        return "check CLOUDFLARE_ACCOUNT_ID, and that the token may edit Cloudflare Pages"
    if reply.status < 400:
        return "check the network and CLOUDFLARE_API_BASE_URL; no redirect is followed"
    if reply.status == 429 or reply.status >= 500:
        return "Cloudflare is busy; deploy again later"
    return "look at the project in Cloudflare's dashboard"
