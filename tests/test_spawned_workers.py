"""Workers that are not forks, as on macOS and Windows."""

import os
import subprocess
import sys
import time
import traceback
from functools import partial
from pathlib import Path

import pytest
from support import THREE_SEATS, files_in, jsonl, public

from teaparty_site.base import parallel, spawning
from teaparty_site.base.disk import locked
from teaparty_site.base.errors import TeaPartyError

TASK_SIZES = (
    *("workspace.parsed_files._FILES_PER_TASK", "checks.query_places._QUERIES_PER_TASK"),
    *("build.documents._TEXTS_PER_TASK", "build.documents._WORTH_FORKING"),
    *("recall.sharing._ENTRIES_PER_TASK", "recall.sharing._WORTH_FORKING"),
)


@pytest.fixture(autouse=True)
def spawned(monkeypatch):
    monkeypatch.setenv("TEAPARTY_WORKERS", "spawn")
    monkeypatch.setattr(parallel, "workers", lambda: 2)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def shared_out(monkeypatch):
    """Leaves every task but the first to the worker. Lists the modules that had tasks run so."""
    modules, run = set(), spawning.run_spawned

    def run_in_worker(tasks, orders, advance):
        callers = (frame.filename for frame in traceback.extract_stack())
        modules.update(Path(file).stem for file in callers)
        return run(tasks, [[], *orders[1:]], advance)

    monkeypatch.setattr(spawning, "run_spawned", run_in_worker)
    monkeypatch.setattr(parallel, "_TASKS_WORTH_SPAWNING", 1)
    return modules


def test_tasks_run_in_another_process_and_come_back_in_order(shared_out):
    here, there, *rest = parallel.run_tasks([os.getpid, os.getpid, partial(str, 1), list])
    assert here == os.getpid() != there and rest == ["1", []]


def test_a_workers_failure_or_death_is_the_callers(shared_out):
    with pytest.raises(ZeroDivisionError):
        parallel.run_tasks([int, partial(divmod, 1, 0)])
    with pytest.raises(OSError, match="died"):
        parallel.run_tasks([int, partial(os._exit, 9)])


def test_the_callers_failure_ends_a_busy_worker(shared_out, tmp_path):
    def fail():
        wait_for((tmp_path / "busy").exists)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        parallel.run_tasks([fail, partial(time.sleep, 3600), (tmp_path / "busy").touch])


def test_sites_findings_and_recall_are_those_of_one_process(town, tmp_path, monkeypatch, request):
    query = "```dataview\nLIST WHERE file.name = this.file.name\n```"
    files = {
        f"n{n}.md": public(f"茶 tea{n} [[n{n + 1}]] [[secret]] ![[p.png]]\n\n{query}")
        for n in range(6)
    }
    facts = jsonl(*({"id": f"f{n}", "text": "green tea"} for n in range(3)))
    others = {"secret.md": "oolong", "p.png": "", "vault/facts.jsonl": facts, "drafts/x.md": ""}
    workspace = town(files | others | {".teaparty/site.yml": THREE_SEATS + "exclude: [drafts]\n"})
    for size in TASK_SIZES:
        monkeypatch.setattr(f"teaparty_site.{size}", 3)

    def results(name):
        monkeypatch.setenv("TEAPARTY_CACHE", str(tmp_path / f"{name}-cache"))
        findings = workspace.run("check").output
        assert workspace.run("build", "-o", tmp_path / name).exit_code == 0
        hits = workspace.run("recall", "oolong", "--seat", "k").output
        return findings, hits, {seat: files_in(tmp_path / name / seat) for seat in ("k", "public")}

    monkeypatch.setattr(parallel, "workers", lambda: 1)
    alone = results("alone")
    monkeypatch.setattr(parallel, "workers", lambda: 2)
    shared_out = request.getfixturevalue("shared_out")
    assert results("shared") == alone and "secret" in alone[1]
    assert {"parsed_files", "documents", "query_places", "sharing"} <= shared_out


def test_a_worker_renders_what_the_build_read(town, tmp_path, monkeypatch, shared_out):
    workspace, start = town({"a.md": public("as first read")}), spawning._start

    def edit_and_start():
        workspace.write({"a.md": "private by now"})
        return start()

    monkeypatch.setattr(spawning, "_start", edit_and_start)
    assert workspace.run("build", "--no-index", "-o", tmp_path).exit_code == 0
    site = b"".join(files_in(tmp_path / "public").values())
    assert shared_out and b"as first read" in site and b"private by now" not in site


# It has no `__main__` guard. Its worker writes its process id into a file, and hangs.
SCRIPT = """
import time
from functools import partial
from pathlib import Path
from teaparty_site.base.disk import locked
from teaparty_site.base.spawning import run_spawned

print("begun", flush=True)
hang = "import os, time; os.mkdir(f'worker-{os.getpid()}'); time.sleep(100)"
with locked(Path("lock")):
    run_spawned([partial(time.sleep, 100), partial(exec, hang)], [[], [1]], int)
"""


@pytest.mark.skipif(os.name != "posix", reason="only there can a worker be stopped")
def test_a_script_runs_once_and_its_lock_lasts_until_its_workers_end(tmp_path):
    from signal import SIGCONT, SIGSTOP

    (tmp_path / "script.py").write_text(SCRIPT)
    paths = os.pathsep.join(map(os.path.abspath, sys.path))
    options = {
        "cwd": tmp_path,
        "stdout": subprocess.PIPE,
        "env": os.environ | {"PYTHONPATH": paths},
    }
    with subprocess.Popen([sys.executable, "script.py"], **options) as script:
        try:
            wait_for(lambda: any(tmp_path.glob("worker-*")))
            os.kill(worker := int(next(tmp_path.glob("worker-*")).name[7:]), SIGSTOP)
            time.sleep(0.2)  # for the signal to reach each of its threads
        finally:
            script.kill()
        try:
            assert script.communicate()[0] == b"begun\n"
            with pytest.raises(TeaPartyError, match="held"), locked(tmp_path / "lock", 0):
                pass
        finally:
            os.kill(worker, SIGCONT)
    with locked(tmp_path / "lock", 30):
        pass
