"""Upload a folder with wrangler, which gets no repository and no more environment than it needs."""

import json
import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.deploy.cloudflare import Cloudflare, Json
from teaparty_site.deploy.network import is_loopback, origin_of

# Only these are passed on: given an AI agent's variables, wrangler can publish a public Worker.
_SYSTEM = {"PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"}
_PROXIES = {"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"}
_SWITCHES = {
    "CI": "true",
    "NO_COLOR": "1",
    "WRANGLER_SEND_METRICS": "false",
    "WRANGLER_SEND_ERROR_REPORTS": "false",
    "WRANGLER_HIDE_BANNER": "true",
    "WRANGLER_WRITE_LOGS": "false",
    "CLOUDFLARE_CF_FETCH_ENABLED": "false",
}
_TIMEOUT = 3600
# Node loads this first. When it is about to run wrangler, it writes down both paths and stops.
_LOCATE = r"""
if (/[\\/]wrangler(\.[cm]?js)?$/.test(process.argv[1])) {
  const paths = JSON.stringify([process.execPath, process.argv[1]]);
  require("fs").writeFileSync(__dirname + "/paths.json", paths);
  process.exit(0);
}
"""

Wrangler = tuple[str, ...]  # the command that starts it


def find_wrangler() -> Wrangler:
    given = os.environ.get("TEAPARTY_WRANGLER", "").strip()
    if found := shutil.which(os.path.expanduser(given) or "wrangler"):
        return _behind_shims(os.path.abspath(found))
    raise UsageError(
        ("TEAPARTY_WRANGLER names no program" if given else "wrangler is not on PATH")
        + "\n  help: with Node 22, run `npm install --global wrangler@4`, or set TEAPARTY_WRANGLER"
    )


def _behind_shims(program: str) -> Wrangler:
    """The real node and script that `program` starts, or `program` itself if it starts none.

    The shims of asdf, mise and Volta choose a version by the user's home and working folder,
    which an upload does not get. So they are run once here, with both, and without the token.
    """
    with (
        TemporaryDirectory(prefix="teaparty-node-") as scratch,
        suppress(OSError, ValueError, subprocess.TimeoutExpired),
    ):
        locate = Path(scratch, "locate.cjs")
        locate.write_text(_LOCATE)
        users = {k: v for k, v in os.environ.items() if not k.startswith(("CLOUDFLARE_", "CF_"))}
        subprocess.run(
            [program, "--version"],
            env=users | _SWITCHES | {"NODE_OPTIONS": f'--require "{locate.as_posix()}"'},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )
        return tuple(json.loads(Path(scratch, "paths.json").read_bytes()))
    return (program,)


def upload(wrangler: Wrangler, api: Cloudflare, folder: Path, project: Json) -> tuple[str, str]:
    """The new production deployment's id and URL."""
    command = [*wrangler, "pages", "deploy", str(folder), "--project-name", project["name"]]
    command += ["--branch", project.get("production_branch") or "main", "--commit-dirty=false"]
    with TemporaryDirectory(prefix="teaparty-wrangler-") as scratch:
        home = Path(scratch)
        (home / "empty").mkdir()
        try:
            done = subprocess.run(
                command,
                cwd=home / "empty",
                env=_environment(api, home),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=_TIMEOUT,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise TeaPartyError(f"wrangler did not finish: {error}") from error
        result = _result(home / "output.jsonl")
    if done.returncode or not result:
        said = api.redact(done.stdout.decode(errors="replace")).strip().splitlines()[-15:]
        headline = f"wrangler reported no deployment (exit {done.returncode})"
        raise TeaPartyError("\n  ".join([headline, *filter(str.strip, said)]))
    return result


def _result(file: Path) -> tuple[str, str] | None:
    for line in file.read_bytes().splitlines() if file.exists() else ():
        try:
            entry = json.loads(line)
            if entry["type"] == "pages-deploy":
                return entry["deployment_id"], origin_of(entry["url"])
        except (ValueError, KeyError, TypeError):
            continue
    return None


def _environment(api: Cloudflare, home: Path) -> dict[str, str]:
    local = is_loopback(api.base)
    passed = _SYSTEM if local else _SYSTEM | _PROXIES
    places = "HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME", "TMPDIR", "TEMP", "TMP"
    return {
        **{name: value for name, value in os.environ.items() if name.upper() in passed},
        **dict.fromkeys(places, str(home)),
        **_SWITCHES,
        **({"npm_config_registry": api.base} if local else {}),  # after a crash it checks npm
        "GIT_CEILING_DIRECTORIES": str(home),  # the temporary folder may be inside a repository
        "WRANGLER_CACHE_DIR": str(home / "cache"),
        "WRANGLER_OUTPUT_FILE_PATH": str(home / "output.jsonl"),
        "CLOUDFLARE_API_BASE_URL": api.base,
        "CLOUDFLARE_ACCOUNT_ID": api.account,
        "CLOUDFLARE_API_TOKEN": api.token,
    }
