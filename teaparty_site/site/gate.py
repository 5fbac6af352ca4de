"""The worker that stands before a private site on Cloudflare Pages. Its code is `web/src/gate/`."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from teaparty_site.base.disk import SITE_MARKER
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.site.context import Site
from teaparty_site.site.headers import HAND_MADE, PAGE_POLICY, SIGN_IN_POLICY, site_headers

_Files = Mapping[str, Callable[[], bytes]]

_CODE = Path(__file__).parent / "bundle" / "gate" / "worker.js"
_NEVER_SERVED = {"_worker.js", "_routes.json", "_headers", "_redirects", SITE_MARKER}
_SIGN_OUT = "/-/sign-out"
# An excluded path would be served without the worker, so not even a style sheet is excluded.
_ROUTES = b'{"version":1,"include":["/*"],"exclude":[]}\n'


def gate_files(site: Site, files: _Files) -> _Files:
    """The gate for a site of these files. The public site has none."""
    if site.view.is_public:
        return {}
    return {
        "_worker.js": partial(_worker, site, list(files), files["404.html"]),
        "_routes.json": lambda: _ROUTES,
    }


def _worker(site: Site, files: list[str], not_found: Callable[[], bytes]) -> bytes:
    gate = site.view.settings.gate
    sign_out = f'<p><a href="{_SIGN_OUT}">{site.words["sign_out"]}</a></p>'
    settings = {
        "seat": site.view.seat,
        "gate": gate._asdict() if gate else None,
        "signIn": {
            "page": site.render("sign_in.html", is_wrong=False),
            "wrongPassword": site.render("sign_in.html", is_wrong=True),
            "policy": SIGN_IN_POLICY,
        },
        "signOutPath": _SIGN_OUT,
        "headers": site_headers(public=False),
        "pages": {"folder": f"/{HAND_MADE}", "policy": PAGE_POLICY},
        "notFound": not_found().decode().replace("</main>", f"{sign_out}</main>"),
        "files": sorted(_listed(path) for path in files if path not in _NEVER_SERVED),
    }
    text = json.dumps(settings, ensure_ascii=False, separators=(",", ":"))
    return _code() + f"export default teaparty.worker({text});\n".encode()


def _listed(path: str) -> str:
    return path.removesuffix("index.html") if f"/{path}".endswith("/index.html") else path


def _code() -> bytes:
    if not _CODE.is_file():
        raise TeaPartyError(
            "this installation lacks the gate's code\n  help: reinstall it, or run `make bundle`"
        )
    return _CODE.read_bytes()
