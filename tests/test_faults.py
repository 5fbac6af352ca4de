"""A site is replaced whole or not at all, whatever happens to the build."""

import errno
import os
import signal
import subprocess
import sys
from itertools import count

import pytest
from support import files_in, public

from teaparty_site.base.disk import locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.build import output
from teaparty_site.build.output import open_output

MARKER = {".teaparty-site": b""}
OLD = MARKER | {"index.html": b"old", "gone/index.html": b"old", "same.css": b"same"}
NEW = MARKER | {"index.html": b"new", "a/b/index.html": b"new", "same.css": b"same"}
STEPS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.link", "ctypes.dlopen"}


def publish(folder, site, seats=("k", "public")):
    with open_output(folder) as out:
        for seat in seats:
            out.stage(seat, [(path, lambda data=data: data) for path, data in site.items()])
        out.keep_only(seats)
        for seat in seats:
            out.publish(seat)


def publish_until(folder, step, fault):
    """In a child process, meet `fault` at the given call to the disk. False if it never came."""
    if (child := os.fork()) == 0:
        calls = count()

        def hook(event, _):
            if event in STEPS and next(calls) == step:
                if fault == "kill":
                    os._exit(1)
                raise OSError(errno.ENOSPC, "No space left on device")

        sys.addaudithook(hook)
        try:
            publish(folder, NEW)
        finally:
            os._exit(next(calls) > step)
    return os.waitpid(child, 0)[1] != 0


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("can_swap", [True, False])
@pytest.mark.parametrize("fault", ["kill", "full disk"])
def test_at_every_step_the_old_site_or_the_new_is_whole(tmp_path, monkeypatch, fault, can_swap):
    if not can_swap:
        monkeypatch.setattr(output, "_exchange", lambda a, b: False)
    outcomes = []
    for step in count():
        publish(tmp_path, OLD, ("k", "public", "gone"))
        if not publish_until(tmp_path, step, fault):
            break
        if not can_swap:  # between two renames a site is absent, until the next run puts it back
            with open_output(tmp_path):
                pass
        outcomes += [files_in(tmp_path / seat) for seat in ("k", "public")]
        assert outcomes[-2] in (OLD, NEW) and outcomes[-1] in (OLD, NEW)
        publish(tmp_path, NEW)
        assert {path.name for path in tmp_path.iterdir()} <= {"k", "public", ".teaparty-lock"}
    assert OLD in outcomes and NEW in outcomes


def test_two_builds_at_once_do_not_mix(town, tmp_path):
    workspaces = [town({f"{name}{n}.md": public(name) for n in range(150)}) for name in "ab"]
    command = [sys.executable, "-m", "teaparty_site", "build", "--no-index", "-o", tmp_path]
    builds = [subprocess.Popen([*command, "-w", workspace.root]) for workspace in workspaces]
    assert [build.wait() for build in builds] == [0, 0]
    sites = [files_in(tmp_path / seat) for seat in ("k", "public")]
    assert sites in [[workspace.site("k"), workspace.site("public")] for workspace in workspaces]


@pytest.mark.parametrize("failure", ["disk", "policy", "strict"])
def test_a_failed_build_says_that_the_old_site_stands(town, monkeypatch, failure):
    workspace = town({"a.md": public("revoked")})
    assert "old site" not in workspace.run("build", "--no-index").stderr
    workspace.write({"a.md": "revoked [[gone]]"})
    if failure == "policy":
        workspace.write({".teaparty/site.yml": "ownr: k"})
    elif failure == "disk":

        def full(*_):
            raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(output.Output, "stage", full)
    result = workspace.run("build", *["--strict"] * (failure == "strict"))
    assert result.exit_code != 0
    assert "old site still stands" in result.stderr and "revoked" in result.stderr
    assert b"revoked" in (workspace.root / "site/public/a/index.html").read_bytes()


# A build whose worker prints its process id as it starts to write, and then hangs.
WITH_A_STUCK_WORKER = """
import os, signal, time
from teaparty_site.cli import teaparty
from teaparty_site.build.output import Output

build, stage = os.getpid(), Output.stage

def staged(*arguments):
    if os.getpid() != build:
        print(os.getpid(), flush=True)
        time.sleep(100)
    return stage(*arguments)

Output.stage = staged
signal.signal(signal.SIGINT, signal.default_int_handler)
teaparty()
"""


def stuck_build(workspace, arguments):
    command = [sys.executable, "-c", WITH_A_STUCK_WORKER, *arguments, "-w", workspace.root]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        command, env=os.environ | {"TEAPARTY_JOBS": "2", "TEAPARTY_WORKERS": "fork"}, **pipes
    )


@pytest.mark.parametrize("fault", ["Ctrl-C", "dead worker"])
def test_an_interrupted_build_ends_at_once_and_leaves_nothing(town, tmp_path, fault):
    workspace = town({"a.md": public("tea")})
    with stuck_build(workspace, ["build", "--no-index", "-o", tmp_path]) as build:
        worker = int(build.stdout.readline())
        if fault == "Ctrl-C":
            os.kill(worker, signal.SIGINT)
            build.send_signal(signal.SIGINT)
        else:
            os.kill(worker, signal.SIGKILL)
        said = build.communicate(timeout=30)[1]
    assert build.returncode != 0 and "Traceback" not in said
    assert ("a worker process died" in said) == (fault == "dead worker")
    assert [path.name for path in tmp_path.iterdir()] == [".teaparty-lock"]


def test_a_killed_builds_worker_cannot_write_into_the_next_build(town, tmp_path):
    workspace = town({"a.md": public("old")})
    arguments = ["build", "--no-index", "-o", tmp_path]
    workspace.run(*arguments)
    old = files_in(tmp_path / "public")
    workspace.write({"b.md": public("soon revoked")})
    with stuck_build(workspace, arguments) as build:
        os.kill(worker := int(build.stdout.readline()), signal.SIGSTOP)
        try:
            build.kill()
            build.wait()
            assert files_in(tmp_path / "public") == old
            with pytest.raises(TeaPartyError, match="held"), locked(tmp_path / ".teaparty-lock", 0):
                pass
        finally:
            os.kill(worker, signal.SIGCONT)
    with locked(tmp_path / ".teaparty-lock", 30):  # the worker ends without finishing its task
        pass
    workspace.write({"b.md": "soon revoked"})
    assert workspace.run(*arguments).exit_code == 0
    for seat in ("k", "public"):
        assert files_in(tmp_path / seat) == workspace.site(seat)
    assert not (tmp_path / ".teaparty-work").exists()
