"""Cloudflare on loopback: the Pages API, and by `Host` the sites themselves, with their cache."""

import base64
import json
import threading
import uuid
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN = "made-up-token-for-the-mock"
UPLOAD_TOKEN = "eyJhbGciOiJub25lIn0." + base64.b64encode(b'{"exp":99999999999}').decode() + ".x"

# Takes wrangler's place: posts the folder to the mock in one call, with how it was run.
STAND_IN = """
import base64, json, os, pathlib, sys, urllib.request
folder, env = pathlib.Path(sys.argv[3]), dict(os.environ)
files = {"/" + p.relative_to(folder).as_posix(): base64.b64encode(p.read_bytes()[:200_000]).decode() for p in folder.rglob("*") if p.is_file()}
body = {"files": files, "env": env, "argv": sys.argv[1:], "cwd": os.listdir()}
url = f"{env['CLOUDFLARE_API_BASE_URL']}/accounts/a/pages/projects/{sys.argv[5]}/stand-in"
request = urllib.request.Request(url, json.dumps(body).encode(), {"Authorization": "Bearer " + env["CLOUDFLARE_API_TOKEN"]})
try:
    made = json.load(urllib.request.urlopen(request))["result"]
except OSError:
    sys.exit(f"upload refused: {request.headers}")
pathlib.Path(env["WRANGLER_OUTPUT_FILE_PATH"]).write_text(json.dumps({"type": "pages-deploy", "deployment_id": made["id"], "url": made["url"]}))
"""


def ok(result, **more):
    return 200, {}, json.dumps({"success": True, "errors": [], "result": result, **more}).encode()


def refusal(status, code=1000, message="refused", headers=None):
    body = {"success": False, "errors": [{"code": code, "message": message}], "result": None}
    return status, headers or {}, json.dumps(body).encode()


class Cloudflare:
    def __init__(self):
        self.projects, self.deployments, self.contents = {}, {}, {}
        self.assets, self.cache = {}, {}
        self.calls, self.visits, self.uploads = [], [], []
        self.faults = []  # (part of "METHOD path", reply), each used once
        self.hosts = {}  # a host's fixed reply
        self.runs_workers = True
        self.lost_answers = 0  # uploads that are taken, and then answered with an error
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, data = mock.answer(self.command, self.path, self.headers, body)
                self.send_response(status)
                for name, value in {"Content-Length": len(data), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = do_PATCH = do_DELETE = answer

            def log_message(self, *args):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.base = f"http://127.0.0.1:{self.server.server_port}/client/v4"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def add_project(self, name, fail_open=False, password=False, domains=()):
        secret = {"TEAPARTY_PASSWORD": {"type": "secret_text", "value": ""}} if password else {}
        subdomain = f"{name}-7x.pages.invalid"
        self.deployments[name] = []
        self.projects[name] = {
            "id": str(uuid.uuid4()),
            "name": name,
            "subdomain": subdomain,
            "domains": [subdomain, *domains],
            "production_branch": "main",
            "canonical_deployment": None,
            "deployment_configs": {
                e: {"fail_open": fail_open, "env_vars": dict(secret)}
                for e in ("production", "preview")
            },
        }
        return self.projects[name]

    def add_deployment(self, name, files):
        id, project = str(uuid.uuid4()), self.projects[name]
        made = {
            "id": id,
            "url": f"https://{id[:8]}.{project['subdomain']}",
            "project_name": name,
            "environment": "production",
            "latest_stage": {"name": "deploy", "status": "success"},
        }
        self.deployments[name].insert(0, made)
        self.contents[id], project["canonical_deployment"] = files, made
        return made

    def live(self, name):
        return self.contents[self.projects[name]["canonical_deployment"]["id"]]

    def get(self, name, path):
        return self.serve(self.projects[name]["subdomain"], path)[2]

    def serve(self, host, path):
        if host in self.hosts:
            return self.hosts[host]
        found = [
            self.live(n)
            for n, p in self.projects.items()
            if host in p["domains"] and self.deployments[n]
        ]
        found += [
            self.contents[d["id"]]
            for all in self.deployments.values()
            for d in all
            if d["url"] == f"https://{host}"
        ]
        if not found:
            return 404, {}, b""
        if "/_worker.js" in found[0] and self.runs_workers:
            return 401, {"X-TeaParty-Gate": "closed"}, b""
        path = unquote(path) + "index.html" * path.endswith("/")
        if path in found[0]:
            self.cache[host, path] = found[0][path]
        return (200, {}, self.cache[host, path]) if (host, path) in self.cache else (404, {}, b"")

    def answer(self, method, target, headers, body):
        if not target.startswith("/client/v4/"):
            self.visits.append((headers["Host"], target, headers["Authorization"]))
            return self.serve(headers["Host"], target)
        self.calls.append(call := f"{method} {target}")
        for fault in self.faults:
            if fault[0] in call:
                self.faults.remove(fault)
                return fault[1]
        url = urlsplit(target)
        kind, *rest = url.path.partition("/pages/")[2].split("/")
        if headers["Authorization"] != f"Bearer {UPLOAD_TOKEN if kind == 'assets' else TOKEN}":
            return refusal(403, 10000, f"Authentication error: {headers['Authorization']}")
        if kind == "assets":
            if rest == ["upload"]:
                self.assets.update(
                    (a["key"], base64.b64decode(a["value"])) for a in json.loads(body)
                )
            return ok(json.loads(body)["hashes"] if rest == ["check-missing"] else None)
        if not rest:
            rest = [self.add_project(json.loads(body)["name"], fail_open=True)["name"]]
        if rest[0] not in self.projects:
            return refusal(404, 8000007, "Project not found")
        return self.in_project(method, rest[0], rest[1:], parse_qs(url.query), headers, body)

    def in_project(self, method, name, rest, query, headers, body):
        project, deployments = self.projects[name], self.deployments[name]
        match method, rest:
            case _, []:
                configs = json.loads(body)["deployment_configs"] if body else {}
                sent = {configs.get(e, {}).get("fail_open") for e in ("production", "preview")}
                if configs and sent not in ({True}, {False}):
                    return refusal(400, 8000066, "fail_open must be equal in both environments")
                for environment, given in configs.items():
                    settings = project["deployment_configs"][environment]
                    settings["env_vars"].update(given.pop("env_vars", {}))
                    settings.update(given)
                return ok(project)
            case "GET", ["upload-token"]:
                return ok({"jwt": UPLOAD_TOKEN})
            case "POST", ["stand-in"]:
                self.uploads.append(sent := json.loads(body))
                files = {path: base64.b64decode(data) for path, data in sent["files"].items()}
                made = self.add_deployment(name, files)
                self.lost_answers -= 1
                return refusal(500) if self.lost_answers >= 0 else ok(made)
            case "POST", ["deployments"]:
                form = message_from_bytes(
                    f"Content-Type: {headers['Content-Type']}\r\n\r\n".encode() + body,
                    policy=policy.HTTP,
                )
                sent = {
                    p.get_param("name", header="content-disposition"): p.get_payload(decode=True)
                    for p in form.iter_parts()
                }
                self.uploads.append(sent)
                files = {
                    path: self.assets[key] for path, key in json.loads(sent["manifest"]).items()
                }
                return ok(
                    self.add_deployment(
                        name, files | ({"/_worker.js": b""} if "_worker.bundle" in sent else {})
                    )
                )
            case "GET", ["deployments"]:
                page = int(query["page"][0])
                return ok(
                    deployments[page * 2 - 2 : page * 2],
                    result_info={"total_pages": (len(deployments) + 1) // 2},
                )
            case _, ["deployments", id]:
                found = next(d for d in deployments if d["id"] == id)
                if method == "GET":
                    return ok(found)
                if found is project["canonical_deployment"]:
                    return refusal(
                        400, 8000034, "You cannot delete the active production deployment"
                    )
                deployments.remove(found)
                return ok(None)
        return refusal(404)
