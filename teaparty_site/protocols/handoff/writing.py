"""Start an artifact, write the call to an expert, and ask an author for a change."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold, folder_of, name_of, nfc, note_path, stem_of
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.locating import ProtocolLocator
from teaparty_site.memory.text_edits import with_line
from teaparty_site.notes.escaping import as_text, one_line
from teaparty_site.notes.header import with_header
from teaparty_site.protocols.handoff.agents import agents_for, remedy_for_agent
from teaparty_site.protocols.handoff.artifacts import (
    Handoff,
    author_of,
    handoffs,
    is_core,
    stage_and_version,
)
from teaparty_site.protocols.handoff.upstream import is_workspace, name_key, workspaces

_FILE_NAME = re.compile(r"\w[\w .-]{0,79}")
_CALLS = {
    "en": (
        *("Expert: ", "Read:", "Write:", "Goal:", "Constraints:"),
        "Give each claim a [source: …], or mark it [to check] or [unverified]. Write no other "
        "artifact. Answer with the path you wrote and at most three sentences.",
    ),
    "zh": (
        *("专家：", "读取：", "写入：", "本轮目标：", "约束："),
        "每条说法都要带 [来源: …]，否则标上 [待核] 或 [未证实]。不要改动其他 artifact。"
        "回复只写 artifact 的路径，外加至多三句话。",
    ),
}


def _has_artifacts(top: Path) -> bool:
    """Whether `workspace/` here is Handoff's. The name alone is too common to tell."""
    folder = top / "workspace"
    if folder == Path.cwd():
        return not (folder / ".claude").is_dir()
    return any(is_core(file.name) for file in folder.glob("*.md"))


HANDOFF = ProtocolLocator(
    "artifacts",
    "teaparty handoff new",
    lambda view: {folder_of(handoff.folder): handoff for handoff in handoffs(view)},
    _has_artifacts,
)


class ExpertCall(NamedTuple):
    agent: str
    read: list[str]
    write: str
    goal: str
    constraints: list[str]

    @property
    def text(self) -> str:
        """The call as a prompt, in the language of its goal."""
        expert, *titles, closing = _CALLS["zh" if re.search("[\u4e00-\u9fff]", self.goal) else "en"]
        parts = self.read, [self.write], [self.goal], self.constraints
        blocks = (
            "\n- ".join([title, *(item.replace("\n", "\n  ") for item in items)])
            for title, items in zip(titles, parts, strict=True)
        )
        return "\n\n".join([expert + self.agent, *blocks, closing])


class ArtifactWriter:
    """Writes in one `workspace/` folder as one seat, and reports all problems at once."""

    def __init__(self, actor: ActingSeat, project: str | None) -> None:
        self.actor, known = actor, workspaces(actor.view())
        home = HANDOFF.home(actor, project, or_only=True)
        spelt = (folder for folder in known if folder == home or folder_of(folder) == home)
        new = home if is_workspace(home) else note_path(f"{home}/workspace")
        self.folder = next(spelt, new)
        self.handoff = Handoff(self.folder, known.get(self.folder, {}))
        self._problems: list[str] = []

    def new(self, name: str, agent: str, upstream: Sequence[str], stage: str, now: datetime) -> str:
        path = self._target(name)
        usual_stage, version = stage_and_version(name_of(path))
        header = {
            "stage": stage.strip() or usual_stage,
            "author-agent": self._agent(agent),
            "version": version,
            "status": "draft",
            "upstream": [name_of(source) for source in self._inputs(upstream)],
            "updated": now.date(),
        }
        self._refuse_if_wrong()

        def start(text: str | None) -> str:
            if text is not None:
                raise TeaPartyError(f"{path} exists\n  help: edit it, or choose another name")
            return with_header(header, f"\n# {stem_of(path)}\n")

        self.actor.edit(path, start)
        return path

    def prompt(
        self, agent: str, read: Sequence[str], write: str, goal: str, constraints: Sequence[str]
    ) -> ExpertCall:
        rules = [rule.strip() for rule in constraints if rule.strip()]
        given = {"read": read, "write": write.strip(), "goal": goal.strip(), "constraint": rules}
        for option in (option for option, value in given.items() if not value):
            self._wrong(f"the call has no --{option}", "a call states all four of its parts")
        agent, inputs = self._agent(agent), self._inputs(read)
        path = self._target(write) if write.strip() else ""
        note = self.handoff.find(name_of(path))
        if note and (author := author_of(note)) and fold(author) != fold(agent):
            remedy = "an artifact has one author: ask for the change with `teaparty handoff review`"
            self._wrong(f"{path} belongs to {quoted(author)}", remedy)
        self._refuse_if_wrong()
        self.actor.require("write", path)
        *sources, target = (str(self.actor.place_of(p).absolute()) for p in (*inputs, path))
        return ExpertCall(agent, sources, target, goal.strip(), rules)

    def review(self, name: str, request: str, sender: str, now: datetime) -> str:
        found = self._inputs([name])
        sender = self._agent(sender) if sender else self.actor.seat
        if not request.strip():
            self._wrong("the request is empty", "say what should change")
        self._refuse_if_wrong()
        note, log = self.handoff.find(name_of(found[0])), self._target("review-log")
        route = " → ".join(filter(None, (sender, author_of(note) if note else "")))
        entry = as_text(
            one_line(f"{now:%Y-%m-%d %H:%M} · {route} · {name_of(found[0])}: {request}")
        )
        self.actor.edit(
            log, lambda text: with_line(log, text or "# review-log\n\n", f"- [ ] {entry}")
        )
        return log

    def _bare(self, typed: str) -> str:
        """A file's name, from that or from a path that ends in this folder."""
        folder, _, name = nfc(typed.strip()).replace("\\", "/").rpartition("/")
        if Path(folder).is_absolute():
            folder = self.actor.path_of(folder)
        inside = not folder or f"/{fold(self.folder)}".endswith(f"/{fold(note_path(folder))}")
        return name if inside else typed

    def _target(self, typed: str) -> str:
        name = self._bare(typed)
        if note := self.handoff.find(name):
            return note.path
        if not _FILE_NAME.fullmatch(name):
            self._wrong(f"{quoted(typed)} is no bare file name", "use one such as `draft-v2`")
        return f"{self.folder}/{stem_of(name)}.md"

    def _inputs(self, names: Sequence[str]) -> list[str]:
        found = []
        for name in {name_key(bare): bare for bare in map(self._bare, names)}.values():
            if note := self.handoff.find(name):
                found.append(str(note.path))
            else:
                remedy = "name a note of that folder, or start it with `teaparty handoff new`"
                self._wrong(f"{quoted(name)} is not in {self.folder}/", remedy)
        return found

    def _agent(self, typed: str) -> str:
        # The agents of a folder are told only to a seat that may work in it.
        self.actor.require("write", f"{self.folder}/")
        agents = agents_for(self.actor.decisions().workspace, self.folder)
        name = next((name for name in agents if fold(name) == fold(typed.strip())), None)
        if name is None:
            self._wrong(f"no agent is called {quoted(typed)}", remedy_for_agent(typed, agents))
        return name or typed

    def _wrong(self, problem: str, remedy: str) -> None:
        self._problems.append(f"{problem}\n  help: {remedy}")

    def _refuse_if_wrong(self) -> None:
        problems, self._problems = self._problems, []
        if problems:
            raise TeaPartyError("\nerror: ".join(problems))
