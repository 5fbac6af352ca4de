"""A workspace to dispatch in, with stand-ins for the providers. No real one can be reached."""

import json
import subprocess
import sys

from support import note

from teaparty_site.protocols.dispatch.ledger import Ledger

PROTOCOL = "projects/amber/.teaparty/protocol.md"
ACCESS = "project: {id: amber, owner_seats: [k]}\naccess: {read: [k, work_k], write: [k]}"
FILES = {PROTOCOL: note(ACCESS, "# Amber"), "projects/amber/src/app.py": "old = 1\n"}
PLAN = "## Summary\nSteep.\n## Changed files\nNone.\n## implementation_plan\nBoil.\n## 风险\n烫"
TOKEN = "ghp_" + "Zq8Lm2Xv9Rt4" * 3
STAND_IN = """#!{python} -S
import json, os, signal, subprocess, sys, time
seen = dict(argv=sys.argv[1:], cwd=os.getcwd(), env=dict(os.environ), prompt=sys.stdin.read())
with open({log!r}, "a") as log:
    log.write(json.dumps(seen) + "\\n")
def write(path, text):
    with open(path, "w") as file:
        file.write(text)
report = {report!r}
{act}
if sys.argv[0].endswith("claude"):
    print(json.dumps(dict(type="result", subtype="success", is_error=False, result=report)))
else:
    print(json.dumps(dict(type="error", message="reconnecting")))
    print(json.dumps(dict(type="item.completed", item=dict(type="agent_message", text=report))))
    print(json.dumps(dict(type="turn.completed")))
"""


class Office:
    def __init__(self, town, programs):
        self.town, self.programs, self.log = town, programs, programs / "calls"

    def worker(self, report=PLAN, act=""):
        for name in ("claude", "codex"):
            text = STAND_IN.format(python=sys.executable, log=str(self.log), report=report, act=act)
            (self.programs / name).write_text(text)
            (self.programs / name).chmod(0o755)

    @property
    def calls(self):
        return list(map(json.loads, self.log.read_text().splitlines())) if self.log.exists() else []

    def do(self, *args, seat="k", **options):
        return self.town.run("dispatch", *args, "--seat", seat, **options)

    def new(self, *args, provider="claude-code", goal="Brew tea", seat="k"):
        asked = ("new", "amber", "--provider", provider, "--goal", goal, "--json", *args)
        made = self.do(*asked, seat=seat)
        assert made.exit_code == 0, made.output
        return json.loads(made.stdout)["id"]

    def approved(self, *args, mode="plan", **options):
        name = self.new("--mode", mode, *args, **options)
        done = self.do("approve", name, "--mode", mode, "--yes")
        assert done.exit_code == 0, done.output
        return name

    def ran(self, *args, mode="plan", status=0, **options):
        name = self.approved(*args, mode=mode, **options)
        done = self.do("run", name, "--mode", mode)
        assert done.exit_code == status, done.output
        return name

    def start(self, name):
        command = [sys.executable, "-c", "from teaparty_site.cli import main; main()", "dispatch"]
        command += ["run", name, "--mode", "plan", "--seat", "k", "-w", self.town.root]
        return subprocess.Popen(command)

    def file(self, name):
        return self.town.root / f".teaparty/dispatch/requests/{name}.md"

    def ledger(self, seat="k"):
        return Ledger(self.town.view(seat))

    @property
    def result(self):
        return (self.town.root / self.ledger().results[0].note.path).read_text()


def refused(done, reason):
    assert (done.exit_code, reason in done.output) == (1, True), done.output
