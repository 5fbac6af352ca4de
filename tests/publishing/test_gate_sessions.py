"""The password gate's cookie. In Node, because wrangler cannot move the clock or change a secret."""

import json
from subprocess import run

import pytest
from support import Town
from wrangler_tools import NODE

# Sends the requests in turn, with the cookies that earlier answers set.
_DRIVER = """
const start = Date.now(), RealDate = Date, jar = new Map(), seen = [];
for (const step of JSON.parse(process.argv[1])) {
  const now = start + 86400000 * (step.day ?? 0);
  globalThis.Date = class extends RealDate { constructor() { super(now); } };
  const { default: worker } = await import(`./${step.seat ?? "home"}.mjs`);
  const body = step.typed && `${new URLSearchParams({ password: step.typed })}`;
  const form = body && {
    "Content-Type": "application/x-www-form-urlencoded", "Content-Length": body.length };
  const headers = { Cookie: [...jar.values()].join("; "), ...form, ...step.headers };
  const url = `https://${step.host ?? "home.example"}${step.path ?? "/"}`;
  const reply = await worker.fetch(
    new Request(url, { method: body ? "POST" : "GET", headers, body }),
    { TEAPARTY_PASSWORD: step.secret ?? "茶 tea", ASSETS: { fetch: async () => new Response("") } });
  for (const cookie of reply.headers.getSetCookie()) {
    jar.set(cookie.split("=")[0], cookie.split(";")[0]);
  }
  seen.push({ status: reply.status, ...Object.fromEntries(reply.headers) });
}
console.log(JSON.stringify(seen));
"""
SIGN_IN = {"typed": "茶 tea"}
BASIC = {"headers": {"Authorization": "Basic azrojLYgdGVh"}}


@pytest.fixture(scope="module")
def send(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sessions")
    policy = "owner: k\nseats: {k: {gate: password}, home: {gate: password}}\n"
    town = Town(folder / "w", {"a.md": "Tea."}, policy)
    for seat in ("k", "home"):
        (folder / f"{seat}.mjs").write_bytes(town.site(seat)["_worker.js"])

    def replies(*steps):
        command = [NODE, "--input-type=module", "--eval", _DRIVER, json.dumps(steps)]
        return json.loads(run(command, cwd=folder, capture_output=True, check=True).stdout)

    return replies


def statuses(replies):
    return [reply["status"] for reply in replies]


def test_the_cookie_counts_for_one_site_and_password_for_thirty_days(send):
    ended = [{"day": 31}, {"secret": "new"}, {"host": "other.example"}, {"seat": "k"}]
    ended.append({"headers": {"Cookie": "__Host-teaparty=a.b.c"}})
    replies = send(SIGN_IN, {}, *ended, {"day": 29})
    assert statuses(replies) == [303, 200, 401, 401, 401, 401, 401, 200]
    cookie, *flags = replies[0]["set-cookie"].split("; ")
    assert cookie.startswith("__Host-teaparty=")
    assert flags == ["Max-Age=2592000", "Path=/", "HttpOnly", "SameSite=Lax", "Secure"]


def test_a_wrong_overlong_or_foreign_form_signs_nobody_in(send):
    foreign = SIGN_IN | {"headers": {"Sec-Fetch-Site": "cross-site"}}
    replies = send({"typed": "tea"}, {"typed": "茶 tea" + " " * 9000}, foreign, {})
    assert statuses(replies) == [401] * 4


def test_signing_in_returns_to_an_address_of_the_same_site(send):
    paths = ["/a/?q=1", "//other.example/", "/\\other.example/"]
    replies = send(*(SIGN_IN | {"path": path} for path in paths))
    assert [r["location"] for r in replies] == ["/a/?q=1", "/other.example/", "/other.example/"]


def test_only_a_visit_signs_out(send):
    out = {"path": "/-/sign-out"}
    picture = out | {"headers": {"Sec-Fetch-Dest": "image"}}
    assert statuses(send(SIGN_IN, picture, {}, out, {})) == [303, 404, 200, 303, 401]


def test_a_browser_that_remembers_a_basic_login_can_sign_out_and_in(send):
    replies = send(BASIC, BASIC | {"path": "/-/sign-out"}, BASIC, BASIC | SIGN_IN, BASIC)
    assert statuses(replies) == [200, 303, 401, 303, 200]


def test_scripts_get_a_basic_challenge_and_browsers_do_not(send):
    scripts = [{}, {"Accept": "text/html"}, {"User-Agent": "Mozilla/5.0 PowerShell/7"}]
    browsers = [{"Sec-Fetch-Dest": "empty"}, {"User-Agent": "Mozilla/5.0", "Accept-Language": "zh"}]
    replies = send(*({"headers": headers} for headers in scripts + browsers))
    assert [r["www-authenticate"].split()[0] for r in replies] == ["Basic"] * 3 + ["Cookie"] * 2
    assert all(reply["x-teaparty-gate"] == "closed" for reply in replies)
