"""Small workspaces for tests, and their sites in memory."""

import json
import re
from pathlib import Path

from click.testing import CliRunner

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.checks.run import run_checks
from teaparty_site.cli import teaparty
from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files
from teaparty_site.workspace.load import load_workspace

EXAMPLE = Path(__file__).parent.parent / "examples" / "town"
SITE_YML = ".teaparty/site.yml"
THREE_SEATS = "owner: k\nseats: [k, work_k, home]\n"


def note(header, body=""):
    return f"---\n{header}\n---\n{body}\n"


def public(body=""):
    return note("visibility: public", body)


def shared(body=""):
    return note("visibility: shared", body)


def only(seat, body=""):
    return note(f"visibility: private\nowner: {seat}", body)


def jsonl(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def run(*args, **options):
    """Run `teaparty` in this process. A traceback fails the test."""
    return CliRunner().invoke(teaparty, [str(a) for a in args], catch_exceptions=False, **options)


class Built(dict):
    """A site: each file's path and bytes."""

    @property
    def text(self):
        """Every file's name and content, but for the theme's."""
        own = (path for path in self if not path.startswith("-/assets/"))
        return "\n".join(f"{path}\n{self[path].decode(errors='replace')}" for path in own)

    @property
    def graph(self):
        return json.loads(self["graph.json"])

    @property
    def edges(self):
        return {(edge["source"], edge["target"], edge["kind"]) for edge in self.graph["edges"]}

    def url(self, node):
        return next(found["url"] for found in self.graph["nodes"] if found["id"] == node)

    def page(self, node):
        return self[self.url(node).partition("#")[0] + "index.html"].decode()

    def body(self, path):
        """The HTML of a note's own text."""
        rest = self.page(path).partition('<div class="tp-body">')[2]
        depth = 1
        for tag in re.finditer(r"<(/?)div\b", rest):
            depth += -1 if tag[1] else 1
            if not depth:
                return rest[: tag.start()].strip()
        raise AssertionError(f"{path} has no whole body")


class Town:
    """A workspace with the seats k (its owner), work_k and home, unless `policy` says otherwise."""

    def __init__(self, root, files, policy=THREE_SEATS):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.write(({SITE_YML: policy} if policy else {}) | files)

    def write(self, files):
        for path, content in files.items():
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def views(self):
        return WorkspaceViews(load_workspace(self.root))

    def view(self, seat):
        return self.views().seen_by(seat).view

    def site(self, seat):
        return Built((path, make()) for path, make in site_files(Site(self.view(seat))).items())

    def readers(self, path):
        return set(self.views().decisions.notes[path].readers)

    def findings(self, *codes):
        return [f for f in run_checks(self.views()) if not codes or f.code in codes]

    def run(self, *args, **options):
        return run(*args, "-w", self.root, **options)
