"""The gate of a private site, under the real `wrangler pages dev`, with keys made here."""

import hmac
import json
import threading
import time
from base64 import b64encode, urlsafe_b64encode
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from subprocess import run
from typing import NamedTuple
from urllib.parse import quote

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from support import Town, public, shared
from wrangler_tools import NODE, pages_dev

from teaparty_site.preview.routes import route
from teaparty_site.site.headers import site_headers

POLICY = """\
name: Lantern House
owner: k
seats:
  k:
    gate:
      kind: access
      team: lantern
      audiences: [production, previews]
      emails: [K@example.com]
      service_tokens: [robot.access]
  home: {gate: password}
  work_k: {title: Work}
"""
NOTES = {
    "plan.md": shared("marmalade ![[pot.png]]"),
    "茶/乌龙.md": public("焙火"),
    "pot.png": b"a picture of a pot",
}
ISSUER = "https://lantern.cloudflareaccess.com"
PASSWORD = "茶:oolong 42"
KEYS = {name: rsa.generate_private_key(65537, 2048) for name in ("old", "new", "forger")}


def b64(data):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    return urlsafe_b64encode(data).rstrip(b"=").decode()


def jwk(name):
    modulus = KEYS[name].public_key().public_numbers().n.to_bytes(256)
    return {"kid": name, "kty": "RSA", "alg": "RS256", "use": "sig", "e": "AQAB", "n": b64(modulus)}


def token(key="old", head=None, **changes):
    """The header of a rightful reader, but for `changes`. Times count from now."""
    claims = {"iss": ISSUER, "aud": ["production"], "email": "k@example.com", "nbf": 0, "exp": 3600}
    claims = {name: value for name, value in (claims | changes).items() if value is not None}
    claims |= {name: claims[name] + int(time.time()) for name in ("nbf", "exp") if name in claims}
    head = {"alg": "RS256", "kid": key} | (head or {})
    signed, signature = f"{b64(head)}.{b64(claims)}".encode(), b""
    if head["alg"] == "RS256":
        signature = KEYS[key].sign(signed, padding.PKCS1v15(), hashes.SHA256())
    elif head["alg"] == "HS256":
        form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        signature = hmac.digest(KEYS[key].public_key().public_bytes(*form), signed, "sha256")
    return {"Cf-Access-Jwt-Assertion": f"{signed.decode()}.{b64(signature)}"}


def basic(login):
    return {"Authorization": f"Basic {b64encode(login.encode()).decode()}"}


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def refused(self):
        return self.status in (401, 403) and self.headers["x-teaparty-gate"] == "closed"


def ask(port, path="/plan/", headers=None, method="GET"):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, headers=headers or {})
        reply = connection.getresponse()
        found = {name.lower(): value for name, value in reply.getheaders() if name != "Date"}
        return Reply(reply.status, found, reply.read())


class KeyServer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps({"keys": [jwk(name) for name in self.server.names]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    town = Town(tmp_path_factory.mktemp("gate") / "w", NOTES, POLICY)
    return {seat: town.site(seat) for seat in ("k", "home", "work_k", "public")}


@pytest.fixture(scope="module")
def keys():
    with ThreadingHTTPServer(("127.0.0.1", 0), KeyServer) as server:
        server.status, server.names = 200, ["old"]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def served(tmp_path_factory, files, **bindings):
    folder = Town(tmp_path_factory.mktemp("site"), files, policy=None).root
    return pages_dev(folder, tmp_path_factory.mktemp("wrangler"), **bindings)


@pytest.fixture(scope="module")
def access(sites, keys, tmp_path_factory):
    # Pages can still serve a file that the build no longer has. This one stands in for it.
    files = sites["k"] | {"old/index.html": "withdrawn"}
    address = f"http://127.0.0.1:{keys.server_port}/certs"
    with served(tmp_path_factory, files, TEAPARTY_TEST_KEYS=address) as port:
        yield port


def test_every_site_but_the_public_one_has_a_gate_over_all_paths(sites):
    assert not {"_worker.js", "_routes.json"} & set(sites["public"])
    for seat in ("k", "home", "work_k"):
        routes = json.loads(sites[seat]["_routes.json"])
        assert routes == {"version": 1, "include": ["/*"], "exclude": []}
        assert [p for p, data in sites[seat].items() if b"Cf-Access" in data] == ["_worker.js"]
    assert "robot.access" in sites["k"].text and "robot.access" not in sites["home"].text


ADMITTED = {
    "person": {},
    "email in capitals": {"email": "K@Example.COM"},
    "second application": {"aud": ["other", "previews"]},
    "service token": {"email": None, "nbf": None, "common_name": "robot.access"},
}
REFUSED = {
    "forged": {"key": "forger", "head": {"kid": "old"}},
    "unknown key": {"key": "forger"},
    "brings its own key": {"key": "forger", "head": {"jwk": jwk("forger")}},
    "alg none": {"head": {"alg": "none"}},
    "HS256 with the public key": {"head": {"alg": "HS256"}},
    "expired": {"nbf": -900, "exp": -120},
    "never expires": {"exp": None},
    "not yet valid": {"nbf": 900},
    "wrong audience": {"aud": ["other"]},
    "no audience": {"aud": None},
    "wrong issuer": {"iss": f"{ISSUER}.example"},
    "wrong person": {"email": "jack@example.com"},
    "lookalike person": {"email": "\N{KELVIN SIGN}@example.com"},
    "nobody": {"email": None},
    "wrong service token": {"email": None, "common_name": "other.access"},
    "person named like a service": {"email": "j@example.com", "common_name": "robot.access"},
    "service named like a person": {"email": None, "common_name": "k@example.com"},
}


@pytest.mark.parametrize("case", ADMITTED)
def test_a_rightful_token_gets_the_page(access, case):
    assert b"marmalade" in ask(access, headers=token(**ADMITTED[case])).body


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_token_gets_what_a_stranger_gets(access, case):
    reply = ask(access, headers=token(**REFUSED[case]))
    assert reply.refused and reply == ask(access)


def test_a_stranger_learns_nothing_from_any_path_host_or_method(access, sites):
    refusal = ask(access)
    assert refusal.refused and "lantern" not in str(refusal).lower()
    assert "no-store" in refusal.headers["cache-control"]
    paths = ["/", "/plan", "/nope/", "//plan/", "/%70lan/", "/plan%2Findex.html", "/%ff", "/404"]
    paths += ["/graph.json", "/_worker.js", "/-/assets/core/main.js", quote("/茶/乌龙/")]
    assert [path for path in paths if ask(access, path) != refusal] == []
    for headers in (
        {"Host": "preview.site.example"},
        {"Cf-Access-Jwt-Assertion": "a.b.c"},
        {"Cf-Access-Authenticated-User-Email": "k@example.com"},
        basic(f"k:{PASSWORD}"),
    ):
        assert ask(access, headers=headers) == refusal
    assert all(ask(access, method=method).refused for method in ("HEAD", "POST", "OPTIONS"))
    assert b"marmalade" in ask(access, headers=token() | {"Host": "preview.site.example"}).body


def test_the_reader_gets_every_file_of_the_build(access, sites):
    site, reader = sites["k"], token()
    assert "茶/乌龙/index.html" in site
    for path in set(site) - {"_worker.js", "_routes.json", "_headers", ".teaparty-site"}:
        url = quote("/" + path.removesuffix("index.html").removesuffix(".html"))
        reply = ask(access, url, reader)
        assert (reply.status, reply.body) == (200, site[path]), path
    for path in ("/%70lan/", "//plan/", "/plan%2F", "/plan/?q=1"):
        assert b"marmalade" in ask(access, path, reader).body, path
    moved = ask(access, quote("/茶/乌龙") + "?q=1", reader)
    assert (moved.status, moved.headers["location"]) == (308, quote("/茶/乌龙/") + "?q=1")


def test_not_even_the_reader_gets_what_is_not_in_this_build(access, sites):
    paths = ["/old/", "/old", "/old/index.html", "/%6Fld/", "//old/", "/plan/..%2Fold/", "/%ff"]
    paths += ["/%2570lan/", "/Plan/", "/_worker.js", "/_headers", "/%5Froutes.json"]
    for path in [*paths, "/.teaparty-site"]:
        reply = ask(access, path, token())
        page = reply.body.replace(b'<p><a href="/-/sign-out">Sign out</a></p>', b"")
        assert (reply.status, page) == (404, sites["k"]["404.html"]), path


def test_every_answer_is_private_and_the_site_is_read_only(access):
    tag = ask(access, headers=token()).headers["etag"]
    replies = [ask(access, path, token()) for path in ("/plan/", "/plan", "/nope")]
    replies += [ask(access, headers=token(), method=method) for method in ("HEAD", "POST")]
    replies += [ask(access, headers=token() | {"If-None-Match": tag}), ask(access)]
    assert [reply.status for reply in replies] == [200, 308, 404, 200, 405, 304, 403]
    for reply in replies:
        assert "access-control-allow-origin" not in reply.headers
        assert reply.headers["cache-control"].startswith("private, no-")
        for name, value in site_headers(public=False).items():
            assert name == "Cache-Control" or reply.headers[name.lower()] == value


def test_signing_out_of_access_leads_to_its_own_sign_out(access):
    assert (
        'teaparty-gate;desc="/-/sign-out"' in ask(access, headers=token()).headers["server-timing"]
    )
    reply = ask(access, "/-/sign-out", token())
    assert (reply.status, reply.headers["location"]) == (303, "/cdn-cgi/access/logout")
    assert ask(access, "/-/sign-out") == ask(access)


def test_a_range_of_a_file_is_cut_out(access, sites):
    path, whole = "/" + next(p for p in sites["k"] if p.endswith("pot.png")), NOTES["pot.png"]
    tag = ask(access, path, token()).headers["etag"]

    def part(wanted, version=tag):
        reply = ask(access, path, token() | {"Range": f"bytes={wanted}", "If-Range": version})
        return reply.status, reply.headers.get("content-range"), reply.body

    assert part("0-1") == (206, "bytes 0-1/18", b"a ")
    assert part("15-") == part("-3") == part("15-99") == (206, "bytes 15-17/18", b"pot")
    assert part("0-") == part("-99") == (206, "bytes 0-17/18", whole)
    assert part("18-") == part("-0") == (416, "bytes */18", b"")
    assert part("5-2") == part("-") == part("0-1,4-5") == part("0-1", '"old"') == (200, None, whole)
    assert ask(access, path, {"Range": "bytes=0-1"}).refused


def test_a_new_key_counts_once_the_key_server_can_be_asked(access, keys):
    assert ask(access, headers=token()).status == 200
    keys.status, keys.names = 500, ["old", "new"]
    time.sleep(1.1)  # the gate asks for keys once a second at most
    assert ask(access, headers=token("new")).refused
    keys.status = 200
    assert [ask(access, headers=token(key)).status for key in ("new", "old")] == [200, 200]


def test_only_the_whole_password_opens_a_password_gate(sites, tmp_path_factory):
    with served(tmp_path_factory, sites["home"], TEAPARTY_PASSWORD=PASSWORD) as port:
        refusal = ask(port)
        assert refusal.refused and "lantern" not in str(refusal).lower()
        assert refusal.status == 401 and refusal.headers["www-authenticate"].startswith("Basic ")
        assert ask(port, "/nope") == refusal
        logins = ["k:", f"k:{PASSWORD[:-1]}", f"k:{PASSWORD}2", f"k:{PASSWORD.upper()}", PASSWORD]
        for headers in [*map(basic, logins), {"Authorization": "Basic !"}, token()]:
            assert ask(port, headers=headers) == refusal
        for user in ("", "anyone"):
            assert (
                "焙火" in ask(port, quote("/茶/乌龙/"), basic(f"{user}:{PASSWORD}")).body.decode()
            )


def test_the_preview_maps_urls_as_pages_does(sites, tmp_path_factory):
    files = sites["public"] | dict.fromkeys(["a.html", "x y%#.txt", "b.html", "b/index.html"])
    files = {path: data or path.encode() for path, data in files.items()}
    paths = ["/", "/index", "/index.html", "/a", "/a/", "/a.html", "/A", "/%61", "//a", "/a/?q=1"]
    paths += ["/b", "/b/", "/b.html", "/b/index", "/b%2Findex.html", "/404", "/nope/"]
    paths += ["/graph.json", "/%2561", "/%ff"]
    paths += map(quote, ["/x y%#.txt", "/茶/乌龙", "/茶/乌龙/", "/茶/乌龙/index.html"])
    real, ours = {}, {}
    with served(tmp_path_factory, files) as port:
        for path in paths:
            reply, (status, target) = ask(port, path), route(path, files)
            real[path] = reply.status, reply.headers.get("location", reply.body)
            ours[path] = status, target if status == 308 else files[target]
    assert ours == real


# Wrangler cannot move the clock or change a binding. Here nothing reaches a socket.
_DRIVER = """
import worker from "./worker.mjs";
const start = Date.now(), seen = [];
for (const step of JSON.parse(process.argv[1])) {
  const asked = [];
  Date.now = () => start + 1000 * (step.at ?? 0);
  globalThis.fetch = async (url) => {
    asked.push(url);
    if (!step.keys) throw new TypeError("unreachable");
    return Response.json({ keys: step.keys });
  };
  const env = { ...step.env, ASSETS: { fetch: async () => new Response("page") } };
  const request = new Request("http://127.0.0.1/plan/", { headers: step.headers });
  seen.push([(await worker.fetch(request, env)).status, ...asked]);
}
console.log(JSON.stringify(seen));
"""


def in_node(site, folder, *steps):
    """For each step, the status, then the addresses that the gate asked for keys."""
    (folder / "worker.mjs").write_bytes(site["_worker.js"])
    command = [NODE, "--input-type=module", "--eval", _DRIVER, json.dumps(steps)]
    return json.loads(run(command, cwd=folder, capture_output=True, check=True).stdout)


def test_a_gate_that_is_not_configured_refuses_everyone(sites, tmp_path):
    rightful = {"env": {"TEAPARTY_PASSWORD": "tea"}, "headers": basic("k:tea") | token()}
    assert in_node(sites["work_k"], tmp_path, rightful | {"keys": [jwk("old")]}) == [[403]]
    steps = [{"env": {"TEAPARTY_PASSWORD": p}, "headers": basic(f"k:{p}")} for p in ("", " ")]
    steps += [{"headers": basic("k:undefined")}, {"headers": basic("k:")}, rightful]
    assert in_node(sites["home"], tmp_path, *steps) == [[403]] * 4 + [[200]]


def test_keys_are_trusted_for_ten_minutes_and_no_longer(sites, tmp_path):
    certs = f"{ISSUER}/cdn-cgi/access/certs"
    steps = [{}, {"keys": [jwk("old")]}, {"at": 590}, {"at": 610}]
    steps.append({"at": 620, "keys": [jwk("new")]})
    seen = in_node(sites["k"], tmp_path, *(step | {"headers": token()} for step in steps))
    assert seen == [[403, certs], [200, certs], [200], [403, certs], [403, certs]]


@pytest.mark.parametrize(
    "address",
    ["https://keys.example/", "http://127.0.0.1.example:1/", "http://127.0.0.1:1@keys.example/"],
)
def test_keys_come_from_the_team_unless_the_binding_is_loopback(sites, tmp_path, address):
    step = {"env": {"TEAPARTY_TEST_KEYS": address}, "headers": token(), "keys": [jwk("old")]}
    assert in_node(sites["k"], tmp_path, step) == [[200, f"{ISSUER}/cdn-cgi/access/certs"]]
