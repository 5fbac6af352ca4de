"""What a new team's files say. Each pair is English, then Chinese."""

import re
from collections.abc import Sequence

from teaparty_site.notes.escaping import as_cell
from teaparty_site.protocols.team import terms as t

POINTER = (
    "A team runs this project: read `team/TEAM.md` first.\n"
    "Your part's brief is in `team/parts/`, and its state in `team/STATUS.md`.\n"
    "Contracts between parts are in `docs/INTERFACES.md`.\n",
    "本项目由团队协作完成：请先读 `team/TEAM.md`。\n"
    "各部分的任务书在 `team/parts/`，进展在 `team/STATUS.md`。\n"
    "部分之间的约定见 `docs/INTERFACES.md`。\n",
)
_TEAM = (
    """# Team

## Facts

A brainstormer lays the project out, one coordinator runs it, and numbered parts build it.
Address them as `<proj> coordinator` and `<proj> part N`.

## Reading order

`SCOPE.md`, `PARTS.md`, your brief in `parts/`, `docs/INTERFACES.md`, `STATUS.md`.

## Rules

- Edit only the paths that your part owns. Ask for other changes with `teaparty team issue`.
- Change your row with `teaparty team set`. Never overwrite a shared file whole.
- Keep your log in `log/P<NN>.md`, and research in `research/NN_<topic>.md`.
- Send a message only when someone must act, and try it with `teaparty team lint` first.
""",
    """# 团队

## 基本情况

策划者规划项目，一位协调者负责推进，各个部分按编号分工。
称呼为 `<proj> coordinator` 和 `<proj> part N`。

## 阅读顺序

`SCOPE.md`、`PARTS.md`、`parts/` 中自己的任务书、`docs/INTERFACES.md`、`STATUS.md`。

## 规则

- 只改本部分负责的路径；别处的问题用 `teaparty team issue` 提出。
- 用 `teaparty team set` 更新自己的一行，不要整份覆盖共用的文件。
- 日志写在 `log/P<NN>.md`，调研写在 `research/NN_<topic>.md`。
- 只在需要对方行动时发消息，发之前用 `teaparty team lint` 检查。
""",
)
_SCOPE = (
    "# Scope\n\n## Goal\n\n## The user's decisions, by date\n\n## Defaults\n\n## Out of scope\n",
    "# 范围\n\n## 目标\n\n## 用户的决定（注明日期）\n\n## 默认做法\n\n## 不做的事\n",
)
_BRIEF = ("## Goal\n\n## Steps\n\n## Done when\n", "## 目标\n\n## 步骤\n\n## 完成标准\n")


def starter(zh: bool, names: Sequence[str] = ()) -> dict[str, str]:
    """Each file by its path in the project, with one part for each name."""

    def table(*columns: tuple[str, ...], rows: Sequence[str] = ()) -> str:
        lines = [" | ".join(column[zh] for column in columns), " | ".join(["---"] * len(columns))]
        return "".join(f"| {line} |\n" for line in (*lines, *rows))

    def title(*words: str) -> str:
        return f"# {words[zh]}\n\n"

    files, parts, steps, states = {}, [], [], []
    for number, name in enumerate(names, 1):
        part, slug = f"P{number:02}", re.sub(r"\W+", "-", name.lower())[:40].strip("-") or "part"
        brief = f"parts/{part}_{slug}.md"
        files[f"team/{brief}"] = f"# {part} {as_cell(name)}\n\n{_BRIEF[zh]}"
        files[f"team/log/{part}.md"] = title(f"{part} log", f"{part} 日志")
        parts.append(f"{part} | {as_cell(name)} | - | - | `{brief}`")
        steps.append(f"P{number}.1 | - | -")
        states.append(f"{part} | {t.STATES['waiting'][0] if zh else 'waiting'} | - | - | - | -")
    plan = (
        table(t.PART, t.NAME, t.OWNS, t.SIZE, t.BRIEF, rows=parts),
        table(t.STEP, t.NEEDS, t.UNBLOCKS, rows=steps),
        table(t.WAVE, t.PARTS, t.DATE),
    )
    status = table(t.PART, t.STATE, t.STEP, t.MERGE, t.NOTE, t.UPDATED, rows=states)
    return {
        "team/TEAM.md": _TEAM[zh],
        "team/SCOPE.md": _SCOPE[zh],
        "team/PARTS.md": title("Parts", "分工") + "\n".join(plan),
        "team/STATUS.md": title("Status", "状态")
        + f"Run: RUNNING\n\n{status}\n## {t.NEED_USER[zh]}\n\n## {t.MILESTONES[zh]}\n",
        "team/REQUESTS.md": title("Requests", "用户请求")
        + table(t.REQUEST, t.DATE, t.WORDS, t.OWNER, t.STATE, t.COMMIT),
        "team/ISSUES.md": title("Issues", "问题"),
        "team/DECISIONS.md": title("Decisions", "决定"),
        "docs/INTERFACES.md": title("Contracts between parts", "部分之间的约定"),
    } | files
