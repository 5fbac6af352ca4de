"""What Windows lacks: symbolic links, trusted stamps, long paths and some modules."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import THREE_SEATS, public

from teaparty_site.base import disk
from teaparty_site.workspace import digests
from teaparty_site.workspace.load import Reader


def commit(folder):
    git = ["git", "-C", folder, "-c", "user.name=k", "-c", "user.email=k@example.org"]
    for args in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]):
        subprocess.run([*git, *args], check=True, capture_output=True)


def refuse(*arguments, **options):
    raise OSError(errno.EINVAL, "A required privilege is not held by the client")


@pytest.mark.skipif(os.name != "posix", reason="it compares with a run that makes links")
def test_a_diff_needs_no_symbolic_links(town, monkeypatch):
    settings = THREE_SEATS + "projects: [../Amber]\n"
    workspace = town({"a.md": "tea", ".teaparty/site.yml": settings, "../Amber/x/plan.md": "plan"})
    (workspace.root / "link.md").symlink_to("a.md")
    commit(workspace.root)
    workspace.write({"a.md": public("tea")})
    with_links = json.loads(workspace.run("access", "diff", "--json").stdout)
    monkeypatch.setattr(Path, "symlink_to", refuse)
    assert json.loads(workspace.run("access", "diff", "--json").stdout) == with_links
    assert {change["path"] for change in with_links["changes"]} == {"a.md"}


def test_without_stamps_a_large_attachment_is_known_by_its_content(town, monkeypatch):
    monkeypatch.setattr(digests, "settled_before", lambda: 0)
    workspace = town({"film.mp4": bytes(2_000_000) + b"a"})
    first = Reader(workspace.root).fingerprint()
    assert Reader(workspace.root).fingerprint() == first
    workspace.write({"film.mp4": bytes(2_000_000) + b"b"})
    assert Reader(workspace.root).fingerprint() != first


def test_a_path_that_is_too_long_for_windows_gets_its_remedy(monkeypatch):
    monkeypatch.setattr(disk, "os", SimpleNamespace(name="nt", path=os.path))
    assert "LongPathsEnabled" in disk.long_path_remedy(FileNotFoundError(2, "", "/a" * 130))
    assert not disk.long_path_remedy(FileNotFoundError(2, "", "/a"))


def test_the_commands_load_without_posix_modules():
    absent = dict.fromkeys(("fcntl", "pwd", "grp", "resource", "termios", "tty", "pty"))
    program = (
        f"import sys; sys.modules.update({absent}); "
        "from teaparty_site.cli import build, check, recall; "
        "from teaparty_site.build import rendering, indexes; "
        "from teaparty_site.checks import run; from teaparty_site.recall import searching"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
