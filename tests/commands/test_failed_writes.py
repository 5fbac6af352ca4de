"""A command whose write fails names the file, and finishes when it is run again."""

import errno
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import files_in, jsonl, note, run

FILES = {
    "projects/amber/.teaparty/protocol.md": note("id: amber\nowner: k", "# Amber"),
    "projects/amber/.teaparty/memory/progress.md": "# Progress\n\n## Current focus\n\n- Old\n",
    "projects/amber/workspace/brief.md": "# Brief\n",
    "projects/amber/.claude/agents/critic.md": note("name: critic\ndescription: Reads", "Read."),
    "projects/amber/CLAUDE.md": "Brew gently.\n",
    "projects/jade/plan.md": "A plan\n",
    "vault/facts.jsonl": jsonl({"text": "Tea is hot"}),
}
END = "session end amber --done A --decided B --next C"
LANES = "lanes init --lanes brew --project amber --yes"
COMMANDS = [  # the last of each is the one that fails
    [END],
    ["project new jade"],
    ["project new onyx"],
    ["init"],
    ["init", "protocol sync"],
    ["protocol migrate --yes"],
    ["handoff new draft --agent critic --project amber"],
    [LANES],
    [LANES, "lanes add pour --project amber --yes"],
    ["team init --project amber"],
    ["access share projects/jade/plan.md --to home --yes"],
    ["remember Oolong"],
]


def teaparty(w, line):
    if line == "init":
        return run("init", w.root)
    return w.run(*shlex.split(line), "--seat", "k")


def contents(w):
    """Each file, without times and random ids."""
    varying = rb"\d\d:\d\d(:\d\d)?|f-[0-9a-f]{12}"
    return {path: re.sub(varying, b"", data) for path, data in files_in(w.root).items()}


def prepared(town, lines):
    w = town(FILES)
    for line in lines:
        assert teaparty(w, line).exit_code == 0
    return w


@pytest.mark.parametrize("lines", COMMANDS, ids=lambda lines: lines[-1])
def test_a_command_finishes_whichever_write_failed(town, monkeypatch, lines):
    *before, line = lines
    monkeypatch.setattr(os, "fsync", lambda _: None)
    whole = contents(prepared(town, lines))
    for nth in (1, 2, 3, 4, 5, 6, 10, 15):
        w, writes = prepared(town, before), []

        def fsync(handle, w=w, writes=writes, nth=nth):
            inode = os.fstat(handle).st_ino
            writes += [path for path in w.root.rglob("*") if path.stat().st_ino == inode]
            if len(writes) == nth:
                writes.append(None)
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as disk:
            disk.setattr(os, "fsync", fsync)
            failed = teaparty(w, line)
        if len(writes) < nth:
            break
        assert "No space left" in failed.output
        missing = dict(whole.items() - contents(w).items())
        assert any(Path(path).name in failed.output for path in missing), failed.output
        if failed.exit_code == 0:  # a project stands without its adapters, which sync adds
            assert line.startswith("project new") and "warning" in failed.output
            teaparty(w, "protocol sync")
            differing = dict(whole.items() - contents(w).items())
            assert not [path for path in differing if line.split()[-1] in path]
            continue
        again = teaparty(w, line)
        assert again.exit_code == 0, again.output
        assert contents(w) == whole
    assert nth > 1


def test_a_session_that_is_ended_twice_is_logged_once(town):
    assert contents(prepared(town, [END, END])) == contents(prepared(town, [END]))


def test_a_row_that_only_half_fits_is_taken_back(town):
    rows = jsonl({"text": "tea " * 50_000})
    w = town({"vault/facts.jsonl": rows})
    program = (
        "import resource; from teaparty_site.cli import main;"
        f"resource.setrlimit(resource.RLIMIT_FSIZE, ({len(rows) + 20},) * 2); main()"
    )
    command = [sys.executable, "-B", "-c", program, "remember", "Oolong", "--seat", "k"]
    done = subprocess.run([*command, "-w", w.root], capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "facts.jsonl" in done.stderr
    assert (w.root / "vault/facts.jsonl").read_text() == rows
