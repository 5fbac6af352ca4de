import json
import os
import re
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from cloudflare_mock import STAND_IN, TOKEN, Cloudflare, refusal
from support import SITE_YML, note, only, public
from wrangler_tools import NODE, WRANGLER

from teaparty_site.deploy import cloudflare, preflight, probe, publish, run
from teaparty_site.deploy.published import published_sites
from teaparty_site.starter import workflow

ACCESS = "{team: t, audiences: [a], emails: [k@example.org]}"
POLICY = (
    f"name: Town\nowner: k\nseats:\n  k: {{gate: {ACCESS}}}\n  home: {{gate: password}}\n  guest:\n"
)
NOTES = {
    "a.md": public("picnic"),
    "b.md": public("regret ![[p.png]]"),
    "p.png": b"portrait",
    "diary.md": only("k", "resign"),
}


@pytest.fixture(autouse=True)
def cloud(private_environment, tmp_path, monkeypatch):
    mock, stand_in = Cloudflare(), tmp_path / "wrangler"
    stand_in.write_text(f"#!{sys.executable} -S{STAND_IN}")
    stand_in.chmod(0o755)
    monkeypatch.setenv("CLOUDFLARE_API_BASE_URL", mock.base)
    monkeypatch.setenv("CLOUDFLARE_API_TOKEN", TOKEN)
    monkeypatch.setenv("CLOUDFLARE_ACCOUNT_ID", "a")
    monkeypatch.setenv("TEAPARTY_WRANGLER", str(stand_in))
    mock.waits, resolve = [], socket.getaddrinfo
    monkeypatch.setattr(cloudflare, "sleep", mock.waits.append)
    clock = SimpleNamespace(sleep=mock.waits.append, time=time.time)
    monkeypatch.setattr("urllib3.util.retry.time", clock)
    monkeypatch.setattr(probe, "sleep", lambda seconds: None)

    def loopback_only(host, *args, **options):
        assert host == "127.0.0.1"
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    yield mock
    mock.close()


@pytest.fixture
def w(town):
    return town(NOTES, policy=POLICY)


def deploy(w, *args, status=0):
    result = w.run("deploy", "--json", *args)
    assert result.exit_code == status, result.output
    assert TOKEN not in result.output
    report = json.loads(result.stdout)
    return "\n".join(report["problems"]) if status else report["sites"][0]


def test_the_real_wrangler_behind_a_shim_uploads_a_gated_site_and_no_commit(
    w, cloud, monkeypatch, tmp_path
):
    git = ["git", "-C", w.root, "-c", "user.name=k", "-c", "user.email=k@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run([*git, "commit", "-qm", "private words", "--allow-empty"], check=True)
    monkeypatch.chdir(w.root)
    monkeypatch.setenv("CLAUDECODE", "1")
    # As a version manager's shim does, this finds its node through the user's home.
    (tmp_path / "version").write_text(str(NODE))
    shim = tmp_path / "wrangler"
    shim.write_text(f'#!/bin/sh\nexec "$(cat "$HOME/version")" "{WRANGLER}" "$@"\n')
    monkeypatch.setenv("HOME", str(tmp_path))
    site = deploy(w, "--seat", "k")
    assert b"resign" in cloud.live("town-k")["/diary/index.html"]
    assert cloud.uploads[0]["branch"] == b"main"
    assert not {"commit_message", "commit_hash"} & cloud.uploads[0].keys()
    assert list(site["probes"].values()) == ["closed", "closed"]


def test_only_public_is_deployed_by_default_and_wrangler_sees_little(w, cloud, monkeypatch):
    monkeypatch.setenv("CODEX_THREAD_ID", "1")
    assert "at https://town-public-7x.pages.invalid, open to everyone" in w.run("deploy").output
    assert list(cloud.projects) == ["town-public"]
    assert [
        c["fail_open"] for c in cloud.projects["town-public"]["deployment_configs"].values()
    ] == [False, False]
    assert b"picnic" in cloud.get("town-public", "/a/")
    assert not any(b"resign" in data for data in cloud.live("town-public").values())
    (sent,) = cloud.uploads
    assert sent["cwd"] == [] and "--branch" in sent["argv"] and "CODEX_THREAD_ID" not in sent["env"]
    assert not os.path.exists(sent["argv"][2]) and not (w.root / "site").exists()


def test_a_dry_run_needs_nothing(w, cloud, monkeypatch):
    monkeypatch.delenv("CLOUDFLARE_API_TOKEN")
    monkeypatch.setenv("TEAPARTY_WRANGLER", str(w.root / "absent"))
    assert (
        "to the project town-k, behind its access gate"
        in w.run("deploy", "--dry-run", "--seat", "k").output
    )
    assert "CLOUDFLARE_API_TOKEN must be set" in w.run("deploy").output
    monkeypatch.setenv("CLOUDFLARE_API_TOKEN", TOKEN)
    assert "names no program" in w.run("deploy").output
    assert not cloud.calls


def test_each_seat_has_a_legal_project_that_no_other_seat_moves(town):
    seats = ["work_k", "家人", "同事", "x" * 60, "x" * 61]

    def names(seats):
        config = (
            town({}, policy=f"name: 茶会\nowner: work_k\nseats: [{', '.join(seats)}]\n")
            .views()
            .workspace.config
        )
        assert not list(run.name_problems(config, seats))
        return [run.project_name(config, seat) for seat in seats]

    assert len(set(names(seats))) == 5
    assert names(seats[:2]) == names(seats)[:2]


def test_all_problems_come_in_one_run_and_before_any_call(w, cloud, monkeypatch):
    w.write(
        {
            SITE_YML: POLICY
            + "  x: {pages_project: town-public}\n  y: {pages_project: Bad_Name}\n",
            "p.png": bytes(25 * 2**20 + 1),
        }
    )
    monkeypatch.setattr(preflight, "FREE_FILES", 5)
    said = deploy(w, "--seat", "x", "--seat", "y", status=1)
    for problem in (
        "x and public would share",
        "`Bad_Name` cannot",
        "no gate configured",
        "Pages takes 25",
        "Pages takes 5",
    ):
        assert problem in said
    assert not cloud.calls


def test_a_broken_link_or_a_leak_stops_the_deploy(w, cloud, monkeypatch):
    build = run.build

    def leaky(root, folder, *args, **options):
        report = build(root, folder, *args, **options)
        (folder / "public" / "extra.txt").write_text("resign")
        return report

    with monkeypatch.context() as patch:
        patch.setattr(run, "build", leaky)
        assert "site-leak" in deploy(w, status=1)
    w.write({"c.md": public("[[nowhere]]")})
    assert "has errors" in deploy(w, status=1)
    assert not cloud.calls


def test_one_unsafe_project_stops_every_upload(w, cloud):
    cloud.add_project("town-k", fail_open=True)
    cloud.add_project("town-home")
    said = deploy(w, "--seat", "public", "--seat", "k", "--seat", "home", status=1)
    assert "`fail_open` on" in said and "no secret TEAPARTY_PASSWORD" in said
    assert all(call.startswith("GET") for call in cloud.calls)
    cloud.add_project("town-home", password=True)
    assert deploy(w, "--seat", "home")["status"] == "published"


def test_a_private_site_never_lands_on_another_site(w, cloud):
    deploy(w)
    w.write({SITE_YML: f"owner: k\nseats:\n  k: {{gate: {ACCESS}, pages_project: town-public}}\n"})
    assert "holds the site of `public`" in deploy(w, "--seat", "k", status=1)
    cloud.projects["town-public"]["deployment_configs"]["production"]["env_vars"].clear()
    assert "did not deploy" in deploy(w, "--seat", "k", status=1)
    assert len(cloud.uploads) == 1


def test_a_private_site_that_answers_is_taken_down(w, cloud):
    cloud.runs_workers = False
    assert "ANSWERED A STRANGER" in deploy(w, "--seat", "k", "--seat", "public", status=1)
    assert len(cloud.deployments["town-k"]) == 1 and "/diary/index.html" not in cloud.live("town-k")
    assert not cloud.deployments["town-public"]


def test_custom_domains_are_probed_and_a_failed_take_down_is_told(w, cloud):
    cloud.add_project("town-k", domains=["notes.invalid"])
    cloud.hosts["notes.invalid"] = 200, {}, b"resign"
    cloud.faults += [("DELETE", refusal(400))] * 2
    said = deploy(w, "--seat", "k", status=1)
    assert "at https://notes.invalid" in said and "MAY STILL BE UP" in said
    assert {token for _, _, token in cloud.visits} == {None}


def test_an_error_page_is_no_proof_of_a_gate_but_a_login_is(w, cloud):
    host = cloud.add_project("town-k")["subdomain"]
    cloud.hosts[host] = 522, {}, b""
    assert "nothing shows that its gate is closed" in deploy(w, "--seat", "k", status=1)
    cloud.hosts[host] = 302, {"Location": "https://t.cloudflareaccess.com/login"}, b""
    assert deploy(w, "--seat", "k")["probes"][f"https://{host}"] == "closed"


@pytest.mark.parametrize("moves", [True, False], ids=["another machine", "the same machine"])
def test_withdrawn_urls_stay_covered_while_the_cache_lasts(w, cloud, monkeypatch, tmp_path, moves):
    deploy(w)
    if moves:
        monkeypatch.setenv("TEAPARTY_CACHE", str(tmp_path / "elsewhere"))
    picture = next(path for path in cloud.live("town-public") if path.endswith("-p.png"))
    assert (
        b"regret" in cloud.get("town-public", "/b/")
        and cloud.get("town-public", picture) == b"portrait"
    )
    w.write({"b.md": only("k", "regret")})
    assert {"/b/", picture} <= set(deploy(w, "--prune")["withdrawn"])
    assert deploy(w)["withdrawn"] == []
    assert (
        b"regret" not in cloud.get("town-public", "/b/")
        and cloud.get("town-public", picture) == b"\n"
    )
    monkeypatch.setattr(publish, "time", lambda: time.time() + 9 * 24 * 3600)
    deploy(w)
    assert not any(
        "/p.png" in path or b"/p.png" in data for path, data in cloud.live("town-public").items()
    )


def test_prune_reads_every_page_of_the_list_and_spares_the_harmless(w, cloud):
    deploy(w, "--seat", "k")
    unknown = [cloud.add_deployment("town-k", {"/_worker.js": b""})["id"] for _ in range(3)]
    w.write({"old.md": "Soon gone."})
    holding = deploy(w, "--seat", "k")
    assert "cannot tell which pages" in holding["warnings"][0]
    (w.root / "old.md").unlink()
    site = deploy(w, "--seat", "k", "--prune")
    assert site["withdrawn"] == ["/old/"]
    assert sorted(site["pruned"]) == sorted([*unknown, holding["deployment"]])
    assert len(deploy(w, "--seat", "k", "--prune-all")["pruned"]) == 2


def test_rate_limits_and_outages_are_waited_out(w, cloud):
    cloud.faults += [
        ("GET", refusal(429, headers={"Retry-After": "7"})),
        ("GET", (502, {}, b"<html>")),
    ]
    assert deploy(w)["status"] == "published" and cloud.waits == [7, 2]
    cloud.faults += [("GET", refusal(429))] * 5
    assert "deploy again later" in deploy(w, status=1)


def test_the_token_follows_no_redirect_and_reaches_no_output(w, cloud, monkeypatch):
    cloud.faults.append(("GET", (307, {"Location": cloud.base + "/elsewhere"}, b"")))
    assert "HTTP 307" in deploy(w, status=1) and len(cloud.calls) == 1
    cloud.faults.append(("stand-in", refusal(400)))
    assert "Bearer [token]" in deploy(w, status=1)
    monkeypatch.setenv("CLOUDFLARE_API_TOKEN", "mistaken")
    assert "Bearer [token]" in deploy(w, status=1)


def test_a_deployment_that_the_api_will_not_confirm_is_still_probed(w, cloud):
    cloud.runs_workers = False
    cloud.faults += [("/deployments/", refusal(500))] * 5
    assert "That deployment is deleted" in deploy(w, "--seat", "k", status=1)


def test_a_withdrawn_name_writes_nowhere_but_in_the_upload(w, cloud):
    deploy(w)
    ledger = next(path for path in cloud.live("town-public") if path.startswith("/-/ledger/"))
    held = {"files": ["../out", "functions/x.js", "a", "旧/index.html"], "covers": {}}
    cloud.add_deployment("town-public", {ledger: json.dumps(held).encode()})
    assert deploy(w)["withdrawn"] == ["/a", "/旧/"]
    assert cloud.live("town-public")["/_redirects"] == b"/a /404 302\n"
    assert b"picnic" in cloud.get("town-public", "/a/")


def test_a_deployment_that_wrangler_made_before_it_failed_is_still_probed(w, cloud):
    cloud.lost_answers = 1
    assert "all the same" in deploy(w, "--seat", "k", status=1) and cloud.visits
    cloud.lost_answers, cloud.runs_workers = 1, False
    assert "That deployment is deleted" in deploy(w, "--seat", "k", status=1)
    assert "/diary/index.html" not in cloud.live("town-k")


def test_a_project_goes_online_only_for_a_seat_that_may_deploy_it(w, monkeypatch):
    policy = "project: {owner_seats: [k]}\naccess: {read: [home, guest], deploy: [home]}"
    w.write({"projects/p/.teaparty/protocol.md": note(policy)})

    def refusal(*args):
        return w.run("deploy", "--dry-run", *args).stderr

    assert "projects/p, which k may not deploy" in refusal("--seat", "k")
    assert not refusal() and not refusal("--seat", "home")
    w.write({"projects/p/news.md": public("launch")})
    assert "`--as home`" in refusal() and not refusal("--as", "home")
    monkeypatch.setenv("TEAPARTY_SEAT", "guest")
    assert "guest may not deploy" in refusal("--seat", "home")


def test_the_users_workflow_leaves_withdrawn_text_in_no_deployment(w, cloud):
    flags = re.search(r'run: teaparty deploy --seat "\$SEAT"(.*)', workflow())[1].split()

    def held():
        return b"".join(
            data
            for made in cloud.deployments["town-public"]
            for data in cloud.contents[made["id"]].values()
        )

    deploy(w, *flags)
    assert b"picnic" in held()
    w.write({"a.md": public("outing")})
    deploy(w, *flags)
    assert b"picnic" not in held() and b"outing" in held()


def with_ben(settings=""):
    return {SITE_YML: POLICY + f"  ben: {{gate: {ACCESS}, {settings}}}\n"}


def ben_retired(more=""):
    return {SITE_YML: POLICY + more + "retired: [ben]\n"}


def test_a_retired_seat_is_recalled_until_its_site_is_down(w, cloud):
    w.write(with_ben())
    for _ in range(3):
        deploy(w, "--seat", "ben")
    (known,) = published_sites(w.root, w.views().workspace.config, "ben")
    assert known == ("town-ben", "https://town-ben-7x.pages.invalid", True)
    w.write(ben_retired())
    assert f"still up at {known.url}" in w.run("deploy").output
    assert "--take-down ben" in w.run("deploy", "--dry-run").output
    assert "ben" not in w.run("deploy", "--public-log").output
    cloud.calls.clear()
    assert "would close" in w.run("deploy", "--take-down", "ben", "--dry-run").output
    assert not cloud.calls and b"picnic" in cloud.live("town-ben")["/a/index.html"]
    cloud.projects["town-ben"]["deployment_configs"]["preview"]["fail_open"] = True
    cloud.faults.append(("DELETE", refusal(400)))
    assert "still stands" in deploy(w, "--take-down", "ben", status=1)
    assert "still up" in w.run("deploy").output
    site = deploy(w, "--take-down", "Ben")
    assert (site["status"], len(site["pruned"])) == ("closed", 1)
    assert len(cloud.deployments["town-ben"]) == 1 and "/a/index.html" not in cloud.live("town-ben")
    assert cloud.projects["town-ben"]["deployment_configs"]["preview"]["fail_open"] is False
    assert "retired" not in w.run("deploy").output + w.run("deploy", "--dry-run").output
    w.write(with_ben())
    deploy(w, "--seat", "ben")
    w.write(ben_retired())
    assert "still up" in w.run("deploy").output


def test_another_machine_finds_a_retired_seats_own_project(w, cloud, monkeypatch, tmp_path):
    w.write(with_ben("pages_project: notes"))
    deploy(w, "--seat", "ben")
    monkeypatch.setenv("TEAPARTY_CACHE", str(tmp_path / "elsewhere"))
    w.write(ben_retired())
    assert "`pages_project`" in w.run("deploy", "--take-down", "ben").output
    w.write(ben_retired("  ben: {pages_project: notes}\n"))
    assert deploy(w, "--take-down", "ben")["status"] == "closed"
    assert "/a/index.html" not in cloud.live("notes")


def test_a_take_down_touches_no_other_site(w, cloud):
    deploy(w, "--seat", "k")
    cloud.add_project("blog")
    cloud.add_deployment("blog", {"/index.html": b"mine"})
    cloud.calls.clear()
    for more, problem in {
        "  ben: {pages_project: town-k}\n": "k uses the project",
        "  ben: {pages_project: blog}\n": "did not deploy",
        "  ben: {pages_project: a/b}\n": "cannot name",
        "  public: {pages_project: town-ben}\n": "public uses the project",
    }.items():
        w.write(ben_retired(more))
        assert problem in deploy(w, "--take-down", "ben", status=1)
    w.write({SITE_YML: "seats:\n  ben: {pages_project: town-k}\nretired: [ben]\n"})
    assert "holds the site of `k`" in deploy(w, "--take-down", "ben", status=1)
    w.write(ben_retired())
    assert "seat remove k" in w.run("deploy", "--take-down", "k").output
    assert "no retired seat" in w.run("deploy", "--take-down", "public").output
    assert all(call.startswith("GET") for call in cloud.calls)
