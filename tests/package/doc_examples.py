"""Run the examples of a page of the docs, and compare what they print with what the page shows.

In a `console` block, a line that starts with `$ ` is a command and the lines under it are its
output. A line `…` stands for any lines, and `…` within a line for any text. A command with nothing
under it only has to succeed. A block whose info has `file=PATH` is written to that path.
"""

import os
import re
import shlex
import subprocess
from pathlib import Path
from textwrap import dedent
from unittest import mock

import click
from support import run

from teaparty_site.cli import teaparty

FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^\1\2$", re.DOTALL | re.MULTILINE)
SHOWS_AN_ERROR = re.compile(r"\berror\b|\brefused\b", re.IGNORECASE)
NEVER_RUN = {"serve", "deploy", "mcp"}  # they would wait forever, or publish
LOCAL_GIT = {"init", "add", "commit", "mv", "rm", "status"}


def has_examples(text):
    return any(info.strip() == "console" for _, _, info, _ in FENCE.findall(text))


def matches(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "…" else ".*".join(map(re.escape, line.split("…"))) + "\n"
        for line in _lines(shown)
    )
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in _lines(printed))))


def wrong_examples(text, sandbox):
    """Describe each example that is wrong. They start in the current folder, inside `sandbox`."""
    request = ""
    for _, _, info, body in FENCE.findall(text):
        if target := re.search(r"\bfile=(.+)", info):
            path = _inside(sandbox, target[1].strip().strip('"'))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(dedent(body))
        elif info.strip() == "console":
            for example in re.split(r"^\$ ", dedent(body), flags=re.MULTILINE)[1:]:
                line, _, shown = example.replace("\\\n", " ").partition("\n")
                words = shlex.split(line.replace("$ID", request), comments=True)
                status, printed = _execute(words, sandbox)
                if "dispatch new" in line and not status:
                    request = re.search(r"\d{8}-\d{6}-[\w-]+", printed)[0]
                failed = status and not SHOWS_AN_ERROR.search(shown)
                if failed or (
                    printed is not None and shown.strip() and not matches(shown, printed)
                ):
                    yield f"$ {line}\n{shown}--- but it exits with {status} and prints:\n{printed}"


def _lines(text):
    return [line.rstrip() for line in text.strip("\n").splitlines()]


def _inside(sandbox, name):
    path = Path(name).resolve()
    assert path.is_relative_to(sandbox.resolve()), f"{name} is outside the test's folder"
    return path


def _execute(words, sandbox):
    """The exit status and the output, which is None for a command that is only parsed."""
    match words:
        case [setting, *rest] if re.match(r"[A-Z_]+=", setting):
            with mock.patch.dict(os.environ, [setting.split("=", 1)]):
                return _execute(rest, sandbox)
        case ["teaparty", name, *rest] if name in NEVER_RUN and "--dry-run" not in rest:
            context = click.Context(teaparty)
            teaparty.get_command(context, name).make_context(name, rest, parent=context)
            return 0, None
        case ["teaparty", *arguments]:
            result = run(*arguments)
            return result.exit_code, result.output
        case ["mkdir", *names]:
            for name in set(names) - {"-p"}:
                _inside(sandbox, name).mkdir(parents=True, exist_ok=True)
            return 0, ""
        case ["cd", name]:
            os.chdir(_inside(sandbox, name))
            return 0, ""
        case ["cat", *names]:
            return 0, "".join(_inside(sandbox, name).read_text() for name in names)
        case ["git", action, *rest] if action in LOCAL_GIT:
            git = ["git", "-c", "user.name=K", "-c", "user.email=k@example.com", action, *rest]
            done = subprocess.run(git, capture_output=True, text=True, check=False)
            return done.returncode, done.stdout + done.stderr
    raise AssertionError(f"the test cannot run `{shlex.join(words)}`: put it in a `sh` block")
